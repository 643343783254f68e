/* The operators of a compiled statement, joined up across its vertices. protocol/request.json has
 * the fields of each one's `json`. Lists here hold `const BallastOperator *`. */
#pragma once

#include "base/opaque.h"

/* A vertex of a job, or one side of a vertex that is a merge join. */
typedef struct {
    json_object *json;
    const gchar *name;
    json_object *job;
    GPtrArray *senders; /* the reduce sinks that send it rows, by shuffle or by broadcast */
} BallastWork;

typedef struct {
    json_object *json;
    guint place;
    json_object *table; /* of a scan or a file sink; or NULL */
    const BallastWork *vertex;
    const BallastWork *work;
    GPtrArray *parents; /* parents and children are those within the same vertex */
    GPtrArray *children;
} BallastOperator;

typedef struct {
    json_object *json;
    GPtrArray *operators;
    GPtrArray *works;
    GStringChunk *reasons; /* private */
} BallastGraph;

/* Borrows the plan, and the request's tables. A plan that is not sound is read as far as it can be:
 * a reference to a missing operator is dropped, and the list of operators ends before the first
 * whose vertex or work is missing. */
BallastGraph *ballast_graph_new(json_object *plan, json_object *tables);
void ballast_graph_free(BallastGraph *self);

/* Formats a text that the graph owns, and that lasts as long as the graph. */
const gchar *ballast_graph_keep(const BallastGraph *self, const gchar *format, ...)
    G_GNUC_PRINTF(2, 3);

/* A new list of the operators whose indexes are in the JSON list `places`. */
GPtrArray *ballast_graph_pick(const BallastGraph *self, json_object *places);

/* A new list of these operators, and of every one whose rows may reach them. */
GPtrArray *ballast_graph_upstream(const BallastGraph *self, const GPtrArray *last);

/* A new list of the reduce sinks whose shuffle feeds `root`, the first operator of a reducer. Those
 * that broadcast to a map join are left out. */
GPtrArray *ballast_graph_shuffled(const BallastGraph *self, const BallastOperator *root);
gboolean ballast_graph_feeds_hash_table(const BallastGraph *self, const BallastOperator *root,
                                        const BallastOperator *sender);

/* Whether its descriptor's class is one of `kinds`, such as "SelectDesc FilterDesc". */
gboolean ballast_operator_is(const BallastOperator *self, const gchar *kinds);
gboolean ballast_operator_joins(const BallastOperator *self);
/* Whether it is a join whose small sides are sent to every task. */
gboolean ballast_operator_broadcasts(const BallastOperator *self);
/* Whether it has an aggregate function whose name begins with `prefix`. */
gboolean ballast_operator_aggregates(const BallastOperator *self, const gchar *prefix);

/* Whether Hive's counters count the rows of any of these operators twice or more. A task reports an
 * operator's rows once for each path that leads to it, and a lateral view makes two paths. */
gboolean ballast_graph_overcounts(const BallastGraph *self, const GPtrArray *operators);

/* The list of the names of the columns that it puts out; or NULL. */
json_object *ballast_operator_outputs(const BallastOperator *self);

#define ballast_operator_get(self, key) ballast_json_get((self)->json, key)
#define ballast_work_is(self, kind) ballast_json_is((self)->json, "kind", kind)
#define ballast_operator_at(list, i) ((const BallastOperator *)g_ptr_array_index(list, i))

/* A loop over a list of operators. */
#define BALLAST_OPERATORS(item, list)                                                              \
    for (guint item##_place = 0; item##_place < (list)->len; item##_place++)                       \
        for (const BallastOperator *(item) = ballast_operator_at(list, item##_place); (item);      \
             (item) = NULL)
