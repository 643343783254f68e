/* What advice reads of the tables that a plan scans, and of their joins. */
#pragma once

#include "model/advice-facts.h"
#include "read/reading.h"

/*
 * The bytes that the metastore has for the scanned table or its partitions, or else Hive's guess.
 */
gdouble ballast_scan_recorded_bytes(const BallastOperator *scan);

/* Adds a scan for each table that is read. */
void ballast_scans_describe(BallastAdviceFacts *facts, const BallastGraph *graph);

/* The facts' scan of the table that this operator reads, or NULL. */
BallastScan *ballast_scans_find(const BallastAdviceFacts *facts, const BallastOperator *op);

/* Adds the joins. Call ballast_scans_describe() first. */
void ballast_joins_describe(BallastAdviceFacts *facts, const BallastGraph *graph);
