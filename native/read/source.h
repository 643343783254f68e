/* Describes a table scan that feeds an insert, as model/request.h's BallastSource. */
#pragma once

#include "origin.h"

void ballast_source_describe(json_object *json, const BallastOrigin *origin);

/* Of a column that an operator puts out. Both are 0 if the plan has no more than Hive's guess. */
typedef struct {
    gdouble distinct;
    gdouble nulls;
} BallastValues;

BallastValues ballast_source_values(const BallastOperator *op, const gchar *column);
