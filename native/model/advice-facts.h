/* What the advice rules know of a statement, beyond what the planner knows. read/advice/ gathers
 * it, and judges nothing.
 *
 * What could not be found out is 0, FALSE or empty. Lists are never NULL, and neither are texts
 * unless a comment says so. The facts own their lists and their `text`, and borrow all other texts
 * from the request. */
#pragma once

#include <glib.h>

#define BALLAST_DYNAMIC "hive.exec.dynamic.partition"
#define BALLAST_DYNAMIC_MODE "hive.exec.dynamic.partition.mode"
#define BALLAST_PARALLEL "hive.exec.parallel"
#define BALLAST_COLUMN_STATISTICS "hive.stats.column.autogather"
#define BALLAST_MAP_JOINS "hive.auto.convert.join"
#define BALLAST_BUCKET_MAP_JOINS "hive.convert.join.bucket.mapjoin.tez"
#define BALLAST_MAP_JOIN_BYTES "hive.auto.convert.join.noconditionaltask.size"

/* The Hive settings that rules read. Each flag stands for the value that a rule acts on, so a
 * setting that this Hive lacks sets off no advice. */
typedef struct {
    gboolean on_tez;
    gboolean on_mapreduce;
    gboolean combines_splits;    /* input goes through CombineHiveInputFormat */
    gboolean forbids_dynamic;    /* dynamic partitions are turned off */
    gboolean strict;             /* an insert must give its first partition key a value */
    gboolean serial;             /* MapReduce jobs run one at a time */
    gboolean gathers;            /* an insert gathers column statistics as it writes */
    gboolean no_map_joins;       /* a map join holds the smaller side in each task's memory */
    gboolean no_bucket_joins;    /* a bucket map join holds only the matching bucket of that side */
    gboolean distrusts_external; /* Hive does not rely on the buckets of external tables */
    gdouble map_join_bytes;      /* the most that such a side, or bucket, may have */
} BallastSession;

/* Records one of Hive's settings. Any that BallastSession has no member for is ignored. */
void ballast_session_set(BallastSession *self, const gchar *name, const gchar *value);

/* A part of the statement that a rule may rewrite: bytes of `text`, from `start` to before `end`.
 * It is empty where there is no such part, or where Hive's parser made it up. */
typedef struct {
    gsize start;
    gsize end;
} BallastTextSpan;

typedef struct {
    const gchar *name; /* its alias or its bare column, or "" */
    BallastTextSpan span;
    gboolean starred; /* one of the columns that `*` stands for, so it has no span */
} BallastListItem;

/* A list with commas: the items of a SELECT, or the columns of a CREATE TABLE. */
typedef struct {
    BallastTextSpan span;
    GArray *items; /* BallastListItem */
} BallastTextList;

/* Where the statement names a table, if it does so just once and with no more than an alias. */
typedef struct {
    const gchar *alias;   /* or else the table's own name */
    BallastTextSpan span; /* db.events e */
    BallastTextSpan name; /* db.events */
    gboolean has_where;   /* the table is alone in its FROM, and a WHERE follows */
    BallastTextSpan where;
    BallastTextSpan condition; /* the WHERE clause without its keyword */
} BallastReference;

/* A filter `column = constant`, or `column IN (constants)`. */
typedef struct {
    const gchar *column;
    const gchar *type;
    gdouble values; /* how many constants */
} BallastEquality;

/* A table that the statement reads. If it is read twice, this describes the first scan. */
typedef struct {
    const gchar *label; /* db.name */
    const gchar *db;
    const gchar *name;
    const gchar *alias; /* in the plan; or NULL */
    gboolean direct;    /* it is plain files, and the statement names it, not a view of it */
    gboolean repeated;  /* it is read more than once */
    gboolean temporary;
    gboolean external;
    gboolean columnar; /* ORC or Parquet */

    gdouble bytes; /* of the partitions that are read */
    gdouble rows;
    gdouble partitions;   /* how many are read */
    gdouble column_share; /* the share of the table's columns that are read */
    gboolean stops_early; /* its rows meet a LIMIT before anything that needs them all */

    gboolean partitioned;
    const gchar *key; /* the first partition key */
    const gchar *key_type;
    gdouble buckets;
    GPtrArray *bucket_columns; /* names */
    gdouble bucketing_version; /* which hash function fills the buckets */

    gboolean filtered;     /* by the user, and not just by what Hive adds for a join */
    gboolean filters_keys; /* a filter or a join chooses among its partitions */
    GArray *equalities;    /* BallastEquality */
    BallastReference reference;
} BallastScan;

typedef enum {
    BALLAST_JOIN_SHUFFLE,   /* both sides are sent to reducers */
    BALLAST_JOIN_BROADCAST, /* all of one side is sent to every task of the other */
    BALLAST_JOIN_BUCKETED,  /* each bucket meets only its counterpart */
} BallastJoinKind;

typedef struct {
    const BallastScan *scan;
    GPtrArray *keys; /* the table's columns that are compared; "" for any other expression */
    gboolean cast;   /* one of the keys is cast to another type */
    gdouble bytes;   /* these two are Hive's guess at what reaches the join */
    gdouble rows;
} BallastJoinSide;

/* A join on Tez of two tables, each behind nothing but selects and filters. */
typedef struct {
    BallastJoinKind kind;
    gboolean keeps_smaller; /* it is an outer join that keeps every row of the smaller side */
    BallastJoinSide sides[2];
} BallastJoin;

/* The one table that an insert writes. */
typedef struct {
    gboolean present;
    gboolean copies; /* every row that is read is written */
    gboolean columnar;
    GPtrArray *columns; /* names, without the partition keys */
} BallastWritten;

/* An insert's select list, if all its items are known and Hive matches them by position. */
typedef struct {
    BallastTextList list;
    gboolean sorted;           /* an ORDER BY, a HAVING or the like may name its items */
    gboolean positional;       /* a clause numbers them, as ORDER BY 2 does, so none may move */
    BallastTextSpan partition; /* PARTITION (...) */
    BallastTextSpan table;     /* the target's name, if there is no such clause */
} BallastSelect;

/* A DISTRIBUTE BY or CLUSTER BY that draws random values. Both lists are empty unless a hash of the
 * row could take their place. */
typedef struct {
    BallastTextSpan span;
    GArray *calls;      /* BallastTextSpan, of each rand() */
    GPtrArray *columns; /* the names of those to hash */
} BallastRandomClause;

/* A statement that returns its rows to the client. */
typedef struct {
    gboolean present;
    gdouble limit;
    gboolean any_rows;      /* it returns many rows, in no particular order */
    gboolean random_order;  /* ORDER BY rand() */
    gboolean random_filter; /* WHERE rand() < 0.01 */
    gboolean sampled;       /* it has a TABLESAMPLE already */
} BallastQuery;

/* The partition keys of an insert that the session's settings will make Hive refuse. */
typedef struct {
    gboolean present;
    gboolean written;    /* the statement has PARTITION (...), which may be left out */
    gdouble static_keys; /* those that have a value there */
} BallastPartitionSpec;

/* A CREATE TABLE that Hive will refuse. */
typedef struct {
    BallastTextList list; /* its columns, and its constraints, whose name is "" */
    GPtrArray *keys;      /* the names in PARTITIONED BY */
    GPtrArray *used;      /* the names in its constraints, CLUSTERED BY and SKEWED BY */
} BallastCreate;

typedef struct {
    /* On one line, without comments or EXPLAIN. NULL if it must be kept out of the log. */
    gchar *text;
    BallastSession session;
    gdouble split_bytes;             /* the most that one mapper reads of a file */
    GPtrArray *scans;                /* BallastScan */
    GPtrArray *joins;                /* BallastJoin */
    gdouble independent_stages;      /* the most MapReduce jobs that are ready at once */
    GPtrArray *random_distributions; /* BallastRandomClause */
    BallastQuery query;

    /* These four are filled in for an insert. */
    BallastWritten target;
    BallastSelect select;
    GPtrArray *constant_keys; /* the values of the leading dynamic keys that are constants */
    gboolean appends;         /* INSERT INTO, and not OVERWRITE */

    /*
     * These two are filled in for a statement that Hive is about to refuse. Such a statement has no
     * plan, so no scans or joins either.
     */
    BallastPartitionSpec partition_spec;
    BallastCreate create;
} BallastAdviceFacts;

/* Facts that say nothing yet. */
BallastAdviceFacts *ballast_advice_facts_new(void);
void ballast_advice_facts_free(BallastAdviceFacts *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastAdviceFacts, ballast_advice_facts_free)

/*
 * Each of these appends an empty item to its list in the facts, and returns it. The facts own the
 * item.
 */
BallastScan *ballast_advice_facts_add_scan(BallastAdviceFacts *self);
BallastJoin *ballast_advice_facts_add_join(BallastAdviceFacts *self);
BallastRandomClause *ballast_advice_facts_add_random(BallastAdviceFacts *self);

/* The place of `name` in one of the lists of names, or -1. */
gint ballast_names_find(const GPtrArray *names, const gchar *name);

#define ballast_list_item(list, i) (&g_array_index((list)->items, BallastListItem, i))
#define ballast_scan_equality(scan, i) (&g_array_index((scan)->equalities, BallastEquality, i))
