/* What advice reads of the tables that a plan scans, and of their joins. */
#pragma once

#include "read/reading.h"

/* What the metastore has for the table or its partitions, or else what Hive guesses. */
gdouble ballast_scan_recorded_bytes(const BallastOperator *scan);

/* Adds an entry to the list `scans` for each table. */
void ballast_scans_describe(json_object *scans, const BallastGraph *graph);

/* The place in that list of the table that an operator scans, or -1. */
gint ballast_scans_find(json_object *scans, const BallastOperator *op);

/* Adds an entry to the list `joins` for each join on Tez whose two sides are tables, behind nothing
 * but selects and filters. */
void ballast_joins_describe(json_object *joins, const BallastGraph *graph, json_object *scans);
