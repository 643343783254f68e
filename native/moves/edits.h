/* The edits that the bridge is to make. protocol/reply.json explains each kind and its fields. An
 * edit borrows from the decision that it is made for. */
#pragma once

#include "model/profile.h"
#include "model/split-plan.h"
#include "route/route.h"

typedef enum {
    /* These change the whole statement. */
    BALLAST_EDIT_SET,
    BALLAST_EDIT_DROP_CLAUSE,
    BALLAST_EDIT_SORT_BY_KEYS,
    BALLAST_EDIT_REWRITE,
    BALLAST_EDIT_JOIN_BRANCHES,
    /* These change some of its file sinks. */
    BALLAST_EDIT_STATISTICS,
    BALLAST_EDIT_BATCH,
    /* These change one insert. */
    BALLAST_EDIT_LIMIT_PARTITIONS,
    BALLAST_EDIT_RENUMBER,
    BALLAST_EDIT_SURVIVE_RESTART,
    BALLAST_EDIT_KEEP_ROW_COUNTS,
    BALLAST_EDIT_TALLY,
    BALLAST_EDIT_ROUTE,
    BALLAST_EDIT_LANES,
    BALLAST_EDIT_BLOCKS,
    BALLAST_EDIT_LOAD,
} BallastEditKind;

typedef struct {
    const gchar *name;
    const gchar *text; /* or NULL, and the value is then the number */
    gdouble number;
} BallastSetEdit;

/*
 * Points at a clause in the parse tree. Each number is a node's place among its parent's children.
 */
typedef struct {
    guint branch;
    guint clause;
    guint keys;    /* the rest is for BALLAST_EDIT_SORT_BY_KEYS */
    GArray *terms; /* guint; owned by the edit */
    const gchar *nulls;
} BallastClauseEdit;

/* Where the rows of one partition go. */
typedef struct {
    GStrv values;
    const BallastPiece *pieces;
    guint count;
    gboolean spread; /* the pieces are shares, not buckets; only then are the next two set */
    gdouble rows;
    gdouble enough_feeders;
} BallastDirection;

typedef struct {
    guint reducers;
    /*
     * BallastDirection, owned by the edit. With NULL nothing is routed, and tasks only fold the
     * keys that share a folder.
     */
    GArray *directions;
    guint32 any_value;
    gboolean cuts; /* a feeder may cut its rows; only then are the next two used */
    gdouble slack;
    gdouble most_rows;
} BallastRouteEdit;

/* The limits on a feeder's lanes, if the task has at least `heap` bytes of heap. */
typedef struct {
    gdouble heap;
    gdouble most_open;
    gdouble buffered_bytes;
} BallastLaneLimit;

#define BALLAST_HEAP_STEPS 32

typedef struct {
    const BallastProfile *profile; /* or NULL */
    guint expected;                /* how many of its largest partitions should get lanes */
    gdouble least_share;
    gdouble least_bytes;
    gdouble span_bytes;
    gdouble most_writer;
    gdouble writer_bytes;
    BallastLaneLimit limits[BALLAST_HEAP_STEPS + 1]; /* from the promised heap down to none */
    gboolean removes_earlier;
    gboolean batches;
} BallastLanesEdit;

typedef struct {
    gdouble span_bytes;
    gdouble heap_share;
    gdouble block_bytes;
} BallastBlocksEdit;

typedef struct {
    /*
     * Which calls to the metastore are made for many partitions at once. Those that fetch
     * partitions always are.
     */
    gboolean alters;
    gboolean adds;
    gboolean announces;
    gboolean counts;
    gdouble patience_millis;
    gboolean hands_over;
    gdouble loaders; /* 0 leaves a pool as it is */
    gdouble movers;
} BallastLoadEdit;

typedef struct {
    BallastEditKind kind;
    guint insert;
    union {
        BallastSetEdit set;
        BallastClauseEdit clause;
        const gchar *text;   /* REWRITE */
        gdouble most;        /* JOIN_BRANCHES, LIMIT_PARTITIONS */
        const GArray *sinks; /* STATISTICS, BATCH */
        BallastRouteEdit route;
        BallastLanesEdit lanes;
        BallastBlocksEdit blocks;
        BallastLoadEdit load;
    };
} BallastEdit;

/* A new, empty list of BallastEdit. */
GPtrArray *ballast_edit_list_new(void);

/* The edits for one insert. */
typedef struct {
    guint insert;   /* its place among the statement's inserts */
    GPtrArray *now; /* to be made by the hook that sent the request */
    /* The analyzer hook also has edits for the compiled plan. If they fail, the bridge compiles the
     * statement again as it was written. */
    GPtrArray *after;
} BallastEdits;

void ballast_edits_init(BallastEdits *self, guint insert);
void ballast_edits_clear(BallastEdits *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastEdits, ballast_edits_clear)

/* Appends an empty edit to `list`, which is `now` or `after`, and returns it. The list owns it. */
BallastEdit *ballast_edits_add(const BallastEdits *self, GPtrArray *list, BallastEditKind kind);

/* Sets one of Hive's settings for the statement. */
void ballast_edits_set(GPtrArray *list, const gchar *name, const gchar *value);
void ballast_edits_set_number(GPtrArray *list, const gchar *name, gdouble value);

/* Adds one insert's edits to the statement's. Of two numbers for one setting, the higher stands:
 * the inserts of a statement share its limits. */
void ballast_edits_join(GPtrArray *statement, const GPtrArray *insert);
