/* What Hive's column statistics ask of one column in one partition. */
#pragma once

#include "column.h"
#include "sketch.h"

typedef union {
    int64_t whole;
    double real;
} KernelNumber;

/* Of a text, `least`, `most` and `sum` are of its length in characters. */
typedef struct {
    int64_t values; /* that are not NULL */
    int64_t nulls;
    KernelNumber least;
    KernelNumber most;
    int64_t sum;
    KernelSketch sketch;
} KernelSummary;

/* Adds each row of `column` to the summary that `groups` names for it. With no `pages`, it leaves
 * the sketches alone. Returns how many rows it added: fewer than all if it needs more pages. */
int64_t kernel_summaries_add(KernelSummary *summaries, size_t count, KernelPages *pages,
                             const int32_t *groups, const KernelColumn *column);
