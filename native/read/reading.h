/* A request's statement and plan, read for what may be done with them.
 *
 *   syntax.c                 the parse tree
 *   graph.c                  the operators
 *   variation.c, trace.c     what may differ in a second attempt; where the keys come from
 *   describe.c               all of it as the facts in model/request.h
 *
 * Reasons are NULL where the thing may be done, and last as long as the reading.
 */
#pragma once

#include "definition.h"
#include "hive.h"
#include "origin.h"
#include "syntax.h"

#define BALLAST_COMPACTS                                                                           \
    "it overwrites the table that it reads, so its files stay those of Hive's plan"

/* One INSERT of a statement that writes dynamic partitions. */
typedef struct {
    json_object *json;
    guint place; /* among the statement's */
    json_object *table;
    const gchar *label; /* db.name */
    guint buckets;
    guint keys; /* dynamic ones */
    gboolean sorted;

    GPtrArray *sinks; /* a union that is not shuffled has a copy in each of its vertices */
    const BallastWork *writer;
    GPtrArray *senders;  /* the reduce sinks that feed that */
    GPtrArray *upstream; /* every operator whose rows may reach the table */
    GPtrArray *origins;  /* BallastOrigin */

    BallastPlan plan;
    const gchar *fixed;      /* why later statements depend on which task writes which file */
    const gchar *no_shuffle; /* why none may be added, or keyed on something else */
    const gchar *garbled;    /* why a value may differ with a shuffle and without */
    gboolean varies;         /* its rows or their keys may not repeat */
    gboolean reads_target;
    gboolean overwrites; /* it, or another insert of the statement */
    gboolean compacts;   /* it overwrites a table that it reads, which is how people join files */
    gboolean renumbers;  /* the files of other writers than Hive's must get the number 0 */
} BallastBranch;

typedef struct {
    json_object *request;
    json_object *hive;
    BallastSyntax *syntax; /* NULL if it could not be read, and `no_syntax` then says why */
    const gchar *no_syntax;
    const gchar *no_text; /* why it has no tokens either, or only its tree */
    BallastGraph *graph;
    gboolean compiled;  /* there is a plan; without, the graph is empty */
    gboolean optimized; /* by the cost-based planner: see planners.h */
    GPtrArray *branches;
} BallastReading;

/* Borrows both. `compiled` has the `plan`: it is the request itself, or its `trial`. */
BallastReading *ballast_reading_new(json_object *request, json_object *compiled);
void ballast_reading_free(BallastReading *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastReading, ballast_reading_free)

gboolean ballast_reading_explains(const BallastReading *self);

/* NULL past the last. */
const BallastBranch *ballast_reading_branch(const BallastReading *self, guint place);

/* A new list of the tables and views that the statement reads, as JSON objects. */
json_object *ballast_reading_inputs(const BallastReading *self);

/* Of a statement with no branches: a new list of the file sinks that write to a table that exists.
 */
GPtrArray *ballast_reading_static_sinks(const BallastReading *self);

/* NULL, or why its tasks cannot run a part of Ballast's code, as the request's `lacks` names them.
 */
const gchar *ballast_reading_lacks(const BallastReading *self, const gchar *part);

/* The first file sink that deletes or updates rows, or NULL. */
const BallastOperator *ballast_reading_find_change(const BallastReading *self);

/* The number of jobs that Hive runs if it finds the written files small; or of those of them that
 * are for dynamic partitions. */
guint ballast_reading_count_merges(const BallastReading *self, gboolean dynamic);

/* One of its dynamic partition keys, as a field of the table. */
json_object *ballast_branch_key(const BallastBranch *self, guint key);

/* The letters of its shuffle's "order" or "null_order" for the last columns of the key. */
const gchar *ballast_branch_order(const BallastBranch *self, const gchar *field, gdouble columns);
/* Whether two plans agree in both. */
gboolean ballast_branch_ends_alike(const BallastBranch *self, const BallastBranch *other,
                                   gdouble columns);

/* Whether two plans sort the table's files in the same directions, with NULLs in the same place. */
gboolean ballast_branch_sorts_alike(const BallastBranch *self, const BallastBranch *other);

#define ballast_branch_origin(self, i)                                                             \
    ((const BallastOrigin *)g_ptr_array_index((self)->origins, i))
