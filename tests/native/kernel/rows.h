/* A span for tests. Its arrays have no room to spare, so that the sanitizers see any overrun. */
#pragma once

#include <glib.h>

#include "kernel/block.h"

typedef struct {
    KernelSpan span;
    size_t text_used;
    KernelEntry *entries;
} Rows;

Rows *rows_new(size_t count, size_t columns, size_t text_size);
void rows_free(Rows *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rows, rows_free)

/* With a weight of 1, and no rest. */
void rows_set_key(Rows *self, size_t row, uint32_t hash, const void *key, size_t length);

/* A column without NULLs, of the first `count` places. */
KernelColumn rows_column(KernelKind kind, const void *values, size_t count);
