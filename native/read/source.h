/* Describes a table scan that feeds an insert, as model/request.h's BallastSource. */
#pragma once

#include "origin.h"

/* Fills in an empty source, which then borrows from the graph. */
void ballast_source_describe(BallastSource *self, const BallastOrigin *origin,
                             const BallastGraph *graph);

/* The counts of distinct values and of NULLs in a column that an operator puts out. Both are 0 if
 * the plan has no more than Hive's guess. */
typedef struct {
    gdouble distinct;
    gdouble nulls;
} BallastValues;

BallastValues ballast_source_values(const BallastOperator *op, const gchar *column);
