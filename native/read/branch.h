/* One dynamic-partition insert of a statement, as reading.c has found it in the plan. It is called
 * a "branch" because a multi-insert has several. */
#pragma once

#include "definition.h"
#include "origin.h"

#define BALLAST_COMPACTS                                                                           \
    "it overwrites the table that it reads, so its files stay those of Hive's plan"

/* One INSERT of a statement that writes dynamic partitions. */
typedef struct {
    json_object *json;
    guint place; /* its index among the statement's branches */
    json_object *table;
    const gchar *label; /* db.name */
    guint buckets;
    guint keys; /* how many of its partition keys are dynamic */
    gboolean sorted;
    gboolean sorts_files; /* its sorted shuffle also orders the rows within each partition */

    /* What kind of table it writes. */
    gboolean transactional;
    gboolean full_acid;
    gboolean temporary;
    gboolean list_bucketed;

    GPtrArray *sinks; /* its file sinks: after a union with no shuffle, one in each vertex */
    const BallastWork *writer;
    GPtrArray *senders;  /* the reduce sinks that feed `writer` */
    GPtrArray *upstream; /* every operator whose rows may reach the table */
    GPtrArray *origins;  /* BallastOrigin */

    BallastPlan plan;
    /* NULL, or why its files must stay the ones that Hive's own plan writes. */
    const gchar *fixed;
    const gchar *no_shuffle; /* NULL, or why no shuffle may be added, or be given other keys */
    const gchar *garbled;    /* NULL, or why adding or removing a shuffle may change a value */
    gboolean keys_vary;      /* a row may get another key in another run, as from rand() */
    gboolean varies;         /* its rows or their keys may differ when a task is run again */
    gboolean reads_target;
    gboolean overwrites; /* this insert, or another of the statement, is an INSERT OVERWRITE */
    /* It overwrites a table that it reads, which is how people merge small files. */
    gboolean compacts;
    /* If other tasks write its files than in Hive's plan, the files must get the writer number 0:
     * see ballast_hive_minds_numbers(). */
    gboolean renumbers;
} BallastBranch;

/* The first type among its shuffle's partition keys that the regular expression does not match, or
 * NULL if all match. */
const gchar *ballast_branch_find_key_type_outside(const BallastBranch *self, const gchar *pattern);

/* Whether its rows pass an earlier shuffle that has several reducers and no partitioning columns,
 * as under a subquery's SORT BY. Which reducer gets a row then depends on the order in which the
 * rows were sent. */
gboolean ballast_branch_deals_rows_blindly(const BallastBranch *self, const BallastGraph *graph);

/* Whether the tasks that write the table also compute a column, and do not only copy columns. */
gboolean ballast_branch_writers_compute(const BallastBranch *self);

/* The [name, type] of its dynamic partition key number `key`, from the table's definition. */
json_object *ballast_branch_key(const BallastBranch *self, guint key);

/* The end of its reduce sink's "order" or "null_order", as `field` says: one letter for each of the
 * last `columns` columns of the shuffle's key. */
const gchar *ballast_branch_order(const BallastBranch *self, const gchar *field, gdouble columns);
/* Whether two plans agree in both of those orders, for the last `columns` columns of the key. */
gboolean ballast_branch_ends_alike(const BallastBranch *self, const BallastBranch *other,
                                   gdouble columns);

/* Whether two plans sort the table's files in the same directions, with NULLs in the same place. */
gboolean ballast_branch_sorts_alike(const BallastBranch *self, const BallastBranch *other);

#define ballast_branch_origin(self, i)                                                             \
    ((const BallastOrigin *)g_ptr_array_index((self)->origins, i))
