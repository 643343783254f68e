/* A statement as Hive's parser takes it apart, for a split plan to put together again. Texts are
 * never NULL unless a comment says so. */
#pragma once

#include <glib.h>

typedef struct {
    const gchar *column; /* for an insert: the query's column that holds the key, or NULL */
    const gchar *name;   /* the name and the type are for a DELETE or an UPDATE */
    const gchar *type;
    GStrv made_from; /* the types in its expression, or NULL if they are not known */
} BallastKeyPiece;

/* A term of an ORDER, CLUSTER, DISTRIBUTE or SORT BY. */
typedef struct {
    const gchar *clause; /* "SORT BY" or the like for a clause's first term; else NULL */
    const gchar *column; /* a column of the query; or NULL, and `text` has the term */
    const gchar *text;
    const gchar *order; /* "DESC NULLS LAST", or "" */
} BallastTerm;

/*
 * What is needed to work out how many Tez counters a split plan's job uses: see split/counters.h.
 */
typedef struct {
    gdouble spare;       /* how many more counters the statement's own plan could have */
    gdouble copies;      /* how many vertices of a union repeat what follows it, or 1 */
    gdouble per_edge;    /* the counters that a shuffle adds, beyond its operators' own */
    gboolean statistics; /* each branch gathers column statistics */
} BallastCounters;

typedef struct {
    const gchar *obstacle; /* why no split plan is safe, or NULL */
    GArray *keys;          /* BallastKeyPiece: the dynamic keys; all for DELETE or UPDATE */
    gboolean prunes;       /* a table that is read has partitions */
    gboolean bucketed;     /* the table that is written */
    gboolean makes_text;   /* a task may compute a text for the rows on their way there */
    BallastCounters counters;

    /* These are filled in for an insert. */
    const gchar *with;      /* its CTEs */
    const gchar *insert;    /* the INSERT clause, up to its column list */
    const gchar *query;     /* the rest of the statement without `tail`, as a subquery */
    GStrv columns;          /* the names of the query's columns, all different */
    GArray *tail;           /* BallastTerm */
    gboolean needs_cbo;     /* the query may differ without the cost-based planner */
    gboolean always_sorts;  /* Hive gives every insert the sorted shuffle */
    gboolean batches_only;  /* on this Hive a multi-insert is unsafe; only batches are */
    gboolean reads_default; /* a text partition key may be read as the default partition's name */

    /* These are filled in for a DELETE or an UPDATE. */
    const gchar *change; /* the statement up to its WHERE */
    const gchar *where;
    GPtrArray *partitions; /* the names of those that are left after pruning */

    GStringChunk *texts; /* private */
} BallastPieces;

BallastPieces *ballast_pieces_new(void);
void ballast_pieces_free(BallastPieces *self);

/* Frees `text`, and returns a copy that lasts as long as the pieces. */
const gchar *ballast_pieces_keep(BallastPieces *self, gchar *text);

#define ballast_pieces_key(self, i) (&g_array_index((self)->keys, BallastKeyPiece, i))
