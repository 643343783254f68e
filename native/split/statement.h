/* The text of a plan's statements, from the pieces that the bridge took from Hive's parser.
 *
 * The request's `split` section has, for an insert:
 *   with, insert, query  the CTEs; INSERT up to its column list; and the rest, as a subquery
 *   columns              the names of the query's columns, all different
 *   keys                 for each dynamic key, its `column` by place, and the `types` it comes from
 *   tail                 ORDER BY and the like, which are not in `query`: {clause, terms}, where
 *                        a term has a `column` by place or a `text`, and an `order`
 *   needs_cbo            the query may differ without the cost-based planner
 *   always_sorts         Hive gives every insert the sorted shuffle
 *   batches_only         this Hive cannot be trusted with a multi-insert
 *   reads_default        a source has a partition key that is text, so its default may be read
 *
 * For a DELETE or an UPDATE it has `change` (all before WHERE) and `where`. Either may have
 * `prunes`: a table that is read has partitions; and `counters`, which counters.h gives.
 */
#pragma once

#include "base/json.h"
#include "ranges.h"

typedef struct {
    json_object *pieces;
    const GArray *keys; /* BallastSplitKey */
    const BallastRanges *ranges;
    gboolean bucketed;
} BallastStatement;

/* The name of the column that `item` has the place of, or NULL. */
const gchar *ballast_statement_column(json_object *pieces, json_object *item);

/* Whether each branch of the multi-insert is written so that it gets reducers of its own. */
gboolean ballast_statement_shuffles(const BallastStatement *self);

/* Whether it has a clause for that, such as DISTRIBUTE BY. */
gboolean ballast_statement_has_own_shuffle(const BallastStatement *self);

gchar *ballast_statement_multi_insert(const BallastStatement *self, GStrv conditions);
gchar *ballast_statement_batch(const BallastStatement *self, GStrv conditions, guint range);
