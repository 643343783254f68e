/* An "origin" has an insert's dynamic partition keys and its filters, as expressions over the
 * columns of an operator upstream. trace.c moves it up the plan until that operator is a table
 * scan. The expressions call only functions that functions.c lists, so no user's function is ever
 * run for an estimate. */
#pragma once

#include "graph.h"
#include "model/request.h"

typedef struct {
    json_object *keys;    /* a list of expressions, with null for a key that cannot be computed */
    json_object *filters; /* conditions that a row must meet */
    json_object *groups;  /* NULL, or like `keys`: the GROUP BY whose groups become the rows */
    gdouble most_rows;    /* the LIMIT on the rows that are written, or 0 */
    gboolean multiplied;  /* a join or a lateral view stands between here and the file sink */
    BallastRelation relation;
    gboolean other_filters;      /* there are more filters, which cannot be computed */
    const BallastOperator *scan; /* NULL until a table scan is reached */
} BallastOrigin;

BallastOrigin *ballast_origin_new(json_object *keys);
void ballast_origin_free(BallastOrigin *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastOrigin, ballast_origin_free)

/* A copy in which each column is replaced by the expression that the object `columns` has under its
 * name. The copy's relation is the looser of its own and `relation`. */
BallastOrigin *ballast_origin_through(const BallastOrigin *self, json_object *columns,
                                      BallastRelation relation);
BallastOrigin *ballast_origin_copy(const BallastOrigin *self, BallastRelation relation);

/* Adds the conditions of a predicate. */
void ballast_origin_filter(BallastOrigin *self, json_object *predicate);

/* Notes that the insert's rows are the groups of a GROUP BY on `expressions`. */
void ballast_origin_group(BallastOrigin *self, json_object *expressions);

/* Whether its `groups` can be computed. */
gboolean ballast_origin_has_groups(const BallastOrigin *self);
gboolean ballast_origin_has_all_keys(const BallastOrigin *self);

/* A new list of the columns that the keys read, and perhaps the filters and groups too. */
json_object *ballast_origin_columns(const BallastOrigin *self, gboolean with_filters);
