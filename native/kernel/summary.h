/* Gathers what Hive's column statistics need of one column in one partition: counts, the least and
 * the greatest value, and a sketch of the distinct values. */
#pragma once

#include "column.h"
#include "sketch.h"

typedef union {
    int64_t whole;
    double real;
} KernelNumber;

/* For a column of texts, `least`, `most` and `sum` describe their lengths in characters. */
typedef struct {
    int64_t values; /* how many are not NULL */
    int64_t nulls;
    KernelNumber least;
    KernelNumber most;
    int64_t sum;
    KernelSketch sketch;
} KernelSummary;

/* Adds row i of `column` to summaries[groups[i]]. If `pages` is NULL, it leaves the sketches alone.
 * Returns how many rows it added, which is fewer than all if the sketches need more pages. */
int64_t kernel_summaries_add(KernelSummary *summaries, size_t count, KernelPages *pages,
                             const int32_t *groups, const KernelColumn *column);
