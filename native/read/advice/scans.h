/* What advice reads of the tables that a plan scans, and of their joins. */
#pragma once

#include "model/advice-facts.h"
#include "read/reading.h"

/* What the metastore has for the table or its partitions, or else what Hive guesses. */
gdouble ballast_scan_recorded_bytes(const BallastOperator *scan);

/* Adds a scan for each table that is read. */
void ballast_scans_describe(BallastAdviceFacts *facts, const BallastGraph *graph);

/* The one of those whose table an operator scans, or NULL. */
BallastScan *ballast_scans_find(const BallastAdviceFacts *facts, const BallastOperator *op);

/* Adds the joins. The facts have their scans already. */
void ballast_joins_describe(BallastAdviceFacts *facts, const BallastGraph *graph);
