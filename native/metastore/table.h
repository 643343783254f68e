/* Converts a table's definition from Thrift's struct to a BallastTable. */
#pragma once

#include "hms_metastore_types.h"
#include "metastore/metastore.h"

BallastTable *ballast_table_new(const HmsTable *source, GError **error);
