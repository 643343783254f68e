/* A table's definition, from Thrift's struct. */
#pragma once

#include "hms_metastore_types.h"
#include "metastore/metastore.h"

BallastTable *ballast_table_new(const HmsTable *source, GError **error);
