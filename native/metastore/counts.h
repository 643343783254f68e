/* Hive's basic statistics, which it keeps as text among a table's or a partition's parameters. */
#pragma once

#include "metastore/metastore.h"

/* `parameters` maps strings to strings. A count that is absent, negative or junk is -1. */
BallastCounts ballast_counts_parse(GHashTable *parameters);
