/* What of an insert may differ when a task is run again. Reducers may take their rows from
 * different attempts of one feeder, so a row whose key is rand() can reach two of them, or none.
 *
 * The proof follows every column from the scans to the file sink. An operator that it does not know
 * spoils them all. */
#pragma once

#include "graph.h"

/* Each is a reason that the graph keeps, or NULL where the plan proves that nothing differs. */
typedef struct {
    const gchar *keys;   /* the partition or the bucket of a row */
    const gchar *rows;   /* which rows a feeder has */
    const gchar *values; /* any column */
    /* What ties one row to others: which are kept in place of others, as by LIMIT, or how a window
     * numbers rows of several partitions. Each attempt is right by itself, and a mixture is not. */
    const gchar *choice;
} BallastVariation;

/* `cells` has the places (gint, -1 if unknown), among the columns that the file `sinks` get, of
 * those that choose a row's partition and bucket. */
BallastVariation ballast_variation_find(const BallastGraph *graph, const GPtrArray *sinks,
                                        const GArray *cells);
