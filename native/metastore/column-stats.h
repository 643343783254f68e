/* Hive's eight kinds of column statistics, brought to one shape. */
#pragma once

#include "hms_metastore_types.h"
#include "metastore/metastore.h"

/* Of a kind that a later Hive may add, everything is "not known". */
BallastColumnStats *ballast_column_stats_new(const HmsColumnStats *source);

void ballast_column_stats_free(BallastColumnStats *stats);
