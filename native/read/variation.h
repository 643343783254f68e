/* Finds what about an insert's rows may differ when a task is run again. That matters because
 * reducers may take their rows from different attempts of one feeder: a row whose key is rand() can
 * reach two of them, or none.
 *
 * The proof follows every column from the scans to the file sink. An operator that it does not know
 * puts every column in doubt. */
#pragma once

#include "graph.h"

/* Each field is a reason why that thing may differ, or NULL where the plan proves that it does not.
 * The graph owns the texts. */
typedef struct {
    const gchar *keys;   /* the partition or the bucket of a row */
    const gchar *rows;   /* which rows a feeder has */
    const gchar *values; /* any column */
    /* A choice among rows: which ones are kept in place of others, as by LIMIT, or how a window
     * numbers rows that go to several partitions. Each attempt's choice is right by itself, but a
     * mixture of two is not. */
    const gchar *choice;
} BallastVariation;

/* `cells` lists the columns that choose a row's partition and bucket. Each is a gint: its index
 * among the columns that the file `sinks` get, or -1 if that is unknown. */
BallastVariation ballast_variation_find(const BallastGraph *graph, const GPtrArray *sinks,
                                        const GArray *cells);
