/* Converts the eight kinds of column statistics in Hive's Thrift union to one struct. */
#pragma once

#include "hms_metastore_types.h"
#include "metastore/metastore.h"

/* For a kind that a later Hive may add, the result has every figure as "not known". */
BallastColumnStats *ballast_column_stats_new(const HmsColumnStats *source);

void ballast_column_stats_free(BallastColumnStats *stats);
