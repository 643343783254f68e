/* An insert's dynamic keys and filters, in terms of the columns of an operator upstream: in the
 * end, of a table scan. They hold only listed functions, so that no user's function is ever run for
 * an estimate. */
#pragma once

#include "graph.h"
#include "model/request.h"

typedef struct {
    json_object *keys;    /* with null for a key that cannot be computed from these columns */
    json_object *filters; /* conditions that a row must meet */
    json_object *groups;  /* NULL, or the GROUP BY whose groups are the rows; as `keys` */
    gdouble most_rows;    /* by a LIMIT on what is written; or 0 */
    gboolean multiplied;  /* a join or a lateral view stands between */
    BallastRelation relation;
    gboolean other_filters;      /* there are some besides, which cannot be computed */
    const BallastOperator *scan; /* NULL until it is reached */
} BallastOrigin;

BallastOrigin *ballast_origin_new(json_object *keys);
void ballast_origin_free(BallastOrigin *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastOrigin, ballast_origin_free)

/* A copy whose columns are replaced by their namesakes in the object `columns`, and whose rows are
 * related no more closely than `relation`. */
BallastOrigin *ballast_origin_through(const BallastOrigin *self, json_object *columns,
                                      BallastRelation relation);
BallastOrigin *ballast_origin_copy(const BallastOrigin *self, BallastRelation relation);

/* Adds the conditions of a predicate. */
void ballast_origin_filter(BallastOrigin *self, json_object *predicate);

/* From here on, the rows are the groups that these expressions make. */
void ballast_origin_group(BallastOrigin *self, json_object *expressions);

/* Whether its `groups` can be computed. */
gboolean ballast_origin_has_groups(const BallastOrigin *self);
gboolean ballast_origin_has_all_keys(const BallastOrigin *self);

/* A new list of the columns that the keys read, and perhaps the filters and groups too. */
json_object *ballast_origin_columns(const BallastOrigin *self, gboolean with_filters);
