/* Puts a span's rows in order: those with one hash together, and among them by the bytes of their
 * keys. Rows with equal keys stay in the order in which they came. */
#pragma once

#include "span.h"

typedef struct {
    uint64_t digits; /* what the rows are being sorted by */
    uint64_t row;
} KernelEntry;

/* `entries` has room for twice the span's rows, and gets the order in its first half. */
int kernel_span_sort(const KernelSpan *span, KernelEntry *entries);
