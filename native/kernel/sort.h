/* Puts a span's rows in order: those with one hash together, and among them by the bytes of their
 * keys. Rows with equal keys stay in the order in which they came. */
#pragma once

#include "span.h"

typedef struct {
    uint64_t digits; /* the value that the current pass sorts by */
    uint64_t row;
} KernelEntry;

/* `entries` must have room for twice the span's rows. Its first half gets the rows in order, and
 * the second is scratch space. Returns 0 or KERNEL_REFUSED. */
int kernel_span_sort(const KernelSpan *span, KernelEntry *entries);
