/* The facts of one insert, as read/describe.c gathers them from the bridge's request. Texts are
 * lent by that, and are never NULL unless a comment says so. A number that is unknown is 0. */
#pragma once

#include "pieces.h"
#include "recollection.h"
#include "settings.h"
#include "split-plan.h"

#define BALLAST_FILE_COLUMN "INPUT__FILE__NAME" /* which every source has */
#define BALLAST_MAX_KEYS 32                     /* dynamic ones: sets of keys are bit masks */
#define BALLAST_MAX_COLUMNS 64                  /* of a source, that its keys need */
#define BALLAST_MOST_BUCKETS (1 << 20)

/* How rows reach the table's writers. */
typedef enum {
    BALLAST_SHAPE_SORTED,        /* Hive's sorted dynamic-partition shuffle: the one to route */
    BALLAST_SHAPE_MAP_ONLY,      /* mappers write */
    BALLAST_SHAPE_BUCKET_LOCKED, /* a reducer's number is its bucket's file name */
    BALLAST_SHAPE_DISTRIBUTED,   /* the statement distributes by the partition key itself */
    BALLAST_SHAPE_FUSED,         /* the reducers of a join, an aggregation or a sort write */
} BallastShape;

const gchar *ballast_shape_name(BallastShape shape);

/* How a source's rows relate to the rows that are written. Closest first. */
typedef enum {
    BALLAST_RELATION_SAME,
    BALLAST_RELATION_JOINED,   /* it is the large side of a join */
    BALLAST_RELATION_EXPLODED, /* through a lateral view */
    BALLAST_RELATION_GROUPED,  /* through an aggregation */
    BALLAST_RELATION_LOOKUP,   /* it is the small side of a join: its row counts mean nothing */
} BallastRelation;

typedef struct {
    const gchar *name;
    const gchar *type;
    const gchar *value; /* of a static key; NULL for a dynamic one */
} BallastKey;

typedef struct {
    const gchar *name;
    const gchar *type;
    gint partition; /* its place among the source's partition keys, or -1 */
    gdouble values; /* distinct ones, with NULL, by the statistics in the plan; or 0 */
} BallastColumn;

/* One dynamic key, as an expression over one source's columns. */
typedef struct {
    gboolean traced; /* if not, the rest is empty */
    gboolean plain;  /* it is one column, perhaps cast without loss */
    guint64 columns; /* a mask over the source's `columns`; 0 for a constant */
    gdouble step;    /* if it is one column over a constant, rounded to a whole: that constant */
} BallastTrace;

/* The columns of varying length that a scan reads, and their bytes in one row. */
typedef struct {
    gdouble count;
    gdouble bytes;
} BallastTexts;

/* How much work an insert's input is, in bytes of plain text, and how it lies in files. */
typedef struct {
    gdouble written; /* for each byte on disk, if every row that is read were written */
    gdouble parsed;  /* for each byte on disk, of the formats that are read row by row */
    gdouble columns; /* of the target */
    gdouble texts;   /* those of them, and of its keys, of varying length */
    gdouble least_row_bytes;
    gdouble files;       /* of the sources */
    gdouble split_bytes; /* that the largest source's files are cut by; 0 if they are not */
    gboolean columnar;   /* that source is */
} BallastBulk;

/* Of a written row, whose source has so many bytes in the columns of varying length. */
gdouble ballast_bulk_row_bytes(const BallastBulk *self, gdouble text_bytes);

/* A key that is computed from a source's columns at these places. */
BallastTrace ballast_trace_new(const GArray *places, guint columns, gboolean plain, gdouble step);

/* A table scan that feeds the insert. A union has several. */
typedef struct {
    guint index;
    const gchar *db;
    const gchar *table;
    gboolean temporary; /* the metastore does not know it */
    gboolean partitioned;
    GPtrArray *partitions;  /* the names of those that are read */
    gdouble bytes;          /* on disk, of what is read */
    gdouble analyzed_bytes; /* when the statistics in the plan were gathered; or 0 */
    gdouble rows;           /* Hive's guess */
    BallastTexts texts;
    BallastRelation relation;
    gboolean filtered;     /* by more than the compiler's partition pruning */
    gboolean pruned_later; /* by a join, while the job runs */
    gdouble most_rows;     /* that a LIMIT lets it give */
    const gchar *doubt; /* NULL, or why not even all of its rows would show how many are written */
    GArray *columns;    /* the BallastColumn that the keys need */
    BallastTrace traces[BALLAST_MAX_KEYS];
} BallastSource;

typedef struct {
    const gchar *name;
    gdouble value;
    gboolean users; /* the session set it, so it is never raised */
} BallastLimit;

#define BALLAST_MAX_PARTITIONS "hive.exec.max.dynamic.partitions"
#define BALLAST_MAX_PER_NODE "hive.exec.max.dynamic.partitions.pernode"
#define BALLAST_MAX_FILES "hive.exec.max.created.files"
/* The last members of a BallastHive, where no HiveServer2 is there to ask. */
#define BALLAST_DEFAULT_LIMITS                                                                     \
    .partitions = {BALLAST_MAX_PARTITIONS, 1000, FALSE},                                           \
    .partitions_per_node = {BALLAST_MAX_PER_NODE, 100, FALSE},                                     \
    .files = {BALLAST_MAX_FILES, 100000, FALSE}

typedef struct {
    gdouble slots;       /* tasks that can run at once */
    gdouble split_slots; /* for which Tez groups splits, if not for those */
    gdouble max_reducers;
    gdouble user_reducers; /* mapreduce.job.reduces */
    gdouble bytes_per_reducer;
    gdouble split_bytes; /* the least that a mapper reads */
    gdouble most_split_bytes;
    gdouble task_memory;
    gdouble sort_bytes;         /* the buffer that each reduce sink asks for */
    gboolean keeps_larger_file; /* of two attempts of a task, and not the later one's */
    gboolean regroups;          /* a master that restarts may give the feeders other input */
    gboolean containers;        /* tasks run in containers of YARN's, which Tez uses again */
    gdouble load_threads;
    gdouble move_threads;
    gboolean loads_singly; /* it adds or alters each partition with a call of its own */
    gboolean copies_twice; /* it is known to rename a job's folder twice, on a store too */
    gboolean naps;         /* HDFS's client has its default waits for a block to be reported */
    gboolean dml_events;
    gboolean reliable_statistics; /* a failure to store them fails the statement */
    gdouble merge_under; /* the mean size below which Hive's merge joins a partition's files */
    const gchar *default_partition;
    BallastLimit partitions;
    BallastLimit partitions_per_node;
    BallastLimit files;
} BallastHive;

typedef struct {
    BallastShape shape;
    gdouble reducers;      /* 0 for mappers */
    gdouble most_reducers; /* that Tez may keep, where it chooses while the job runs; or 0 */
    gdouble feeders;       /* the tasks that feed its sorted shuffle, or would; 0 for mappers */
    /* Each is NULL, or says why not. */
    const gchar *no_route;
    const gchar *no_spread; /* a partition over several reducers */
    const gchar *no_cut;    /* nor even what one feeder has of it */
    const gchar *no_lanes;
    const gchar *no_blocks;
} BallastPlan;

typedef struct {

    BallastSettings settings;
    BallastHive hive;
    const gchar *query_id;
    gboolean compiling;  /* the plan is a trial, and its shape may change */
    gboolean unsettled;  /* any move may still be chosen, as while compiling */
    gboolean authorized; /* to run the statement, so its sources may be sampled */
    gboolean explain;
    gboolean tabulates; /* the lines show every candidate */
    gdouble millis_left;
    gboolean private_values; /* no partition value may be shown or saved */
    BallastRecollection history;
    BallastFactors costs; /* as they fit the cluster */

    gchar *db;
    gchar *table;
    gchar *label; /* db.table */
    const gchar *location;
    gboolean temporary;     /* the metastore does not know it, or not yet */
    gboolean closed;        /* the user may not read it, so neither may Ballast */
    gboolean remote;        /* it is on an object store */
    gboolean staged_on_s3a; /* it is there already, on S3A, and its files are renamed into it */
    gboolean overwrites;
    gboolean in_place;    /* its files are not renamed into it */
    gboolean renumbers;   /* its files must not keep the numbers of other writers than Hive's */
    gboolean keys_vary;   /* a row may get another key in another run, as from rand() */
    gboolean varies;      /* its rows or their keys may not repeat */
    gboolean sorts_files; /* its sorted shuffle also orders the rows of each partition */
    gboolean distributes; /* it has a DISTRIBUTE BY that the move `sort` would replace */
    guint buckets;
    GArray *sinks;           /* guint: the places of its file sinks in the plan */
    gdouble inserts;         /* in the statement, this one too */
    gdouble deleters;        /* the tasks that delete the old versions of its rows meanwhile */
    gdouble writer_memory;   /* the most that one open file buffers */
    gdouble orc_columns;     /* with nested ones; 0 for another format */
    gdouble orc_texts;       /* those of them that are text */
    gdouble parquet_columns; /* the same two, for Parquet */
    gdouble parquet_texts;
    gdouble hash_tables;        /* the memory of its map joins, which open files must leave */
    gboolean merges;            /* a job follows to merge its small files, and no other table's */
    gboolean may_merge;         /* one follows for some dynamic insert of the statement */
    const gchar *no_more_files; /* NULL, or why a partition must not get more than Hive gives it */
    GArray *static_keys;        /* BallastKey */
    GArray *keys;               /* the dynamic BallastKey; none for any other statement */
    GArray *sources;            /* BallastSource */
    gdouble input_bytes;        /* on disk, of every table that feeds it */
    BallastBulk bulk;
    gboolean gathers;      /* column statistics */
    gdouble rows;          /* Hive's guess at what is written */
    gdouble written_bytes; /* the same in bytes, for a static insert */

    gdouble senders_beside; /* the reduce sinks that share a feeder's heap, its own among them */
    const gchar *sorter;    /* NULL, or the setting by which its shuffle can be kept in order */
    const gchar *no_change; /* NULL, or why Ballast only advises */
    BallastPieces *pieces;  /* NULL where no split plan is wanted */

    BallastPlan stock;        /* Hive's own */
    BallastRefusals refusals; /* what stands against each move */
    BallastMoveSet made;      /* that the analyzer hook settled on */
    gboolean reshaped;        /* and made, so that the statement is compiled with them */
    BallastPlan shaped;       /* the plan after those */
    guint branch;             /* from 1, if they made several inserts of the user's one; or 0 */
    BallastSplitPlan *split;  /* that did so; NULL without a `branch` */
} BallastRequest;

/* One with no keys, sources or sinks yet. It copies all three. */
BallastRequest *ballast_request_new(const BallastSettings *settings, const gchar *db,
                                    const gchar *table);
void ballast_request_free(BallastRequest *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastRequest, ballast_request_free)

/* Adds an empty source, and lends it until the next is added. */
BallastSource *ballast_request_add_source(BallastRequest *self);

/* Takes `split`. */
void ballast_request_set_branch(BallastRequest *self, guint branch, BallastSplitPlan *split);

/* The count of reducers that the user has chosen, in either way; or 0. */
gdouble ballast_request_fixed_reducers(const BallastRequest *self);

/* The bytes of rows that earn a partition one more file. */
gdouble ballast_request_least_file_bytes(const BallastRequest *self);

/* That its LIMITs let it write, or INFINITY. The sources of a union may share one LIMIT. */
gdouble ballast_request_most_rows(const BallastRequest *self);

/* Whether it reads or writes too little for any move to gain what the evidence would cost. */
gboolean ballast_request_is_small(const BallastRequest *self);
/* Whether it is too small even for the moves that keep the files to win back their own start. */
gboolean ballast_request_is_tiny(const BallastRequest *self);

#define ballast_request_key(self, i) (&g_array_index((self)->keys, BallastKey, i))
#define ballast_request_source(self, i) (&g_array_index((self)->sources, BallastSource, i))
#define ballast_source_column(self, i) (&g_array_index((self)->columns, BallastColumn, i))
