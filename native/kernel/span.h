/* A span is the rows that a feeder holds in memory at one time. Each row is as many 64-bit words:
 *
 *   its hash and its weight | its key | the rest | a word for each column | a bit for each NULL
 *
 * The hash chooses the reducer, and the weight is at least the row's size in a block. The key is
 * Hive's own, and sorts by its bytes. "The rest" is the columns that Hive has serialized. Those two
 * and every text are words of a start and a length, in the span's `text`. Java writes the first
 * three words. */
#pragma once

#include "column.h"

enum { KERNEL_HASH_WORD, KERNEL_KEY_WORD, KERNEL_REST_WORD, KERNEL_FIRST_COLUMN_WORD };

typedef struct {
    uint64_t *words;
    size_t rows; /* that `words` has room for, or in sort.h and block.h, that it holds */
    size_t columns;
    uint8_t *text;
    size_t text_size;
} KernelSpan;

static inline size_t kernel_span_stride(size_t columns)
{
    return KERNEL_FIRST_COLUMN_WORD + columns + (columns + 63) / 64;
}

static inline uint64_t *kernel_span_row(const KernelSpan *self, size_t row)
{
    return self->words + row * kernel_span_stride(self->columns);
}

static inline uint32_t kernel_high(uint64_t word)
{
    return (uint32_t)(word >> 32);
}

static inline uint32_t kernel_low(uint64_t word)
{
    return (uint32_t)word;
}

static inline bool kernel_span_has_text(const KernelSpan *self, uint64_t word)
{
    return (size_t)kernel_high(word) + kernel_low(word) <= self->text_size;
}

/* Stores the rows of `values` in one column, from the row `first` on, as they would come out of
 * Hive's own shuffle. Their texts go at `text_used`. Returns the text that is used then. */
int64_t kernel_span_put(const KernelSpan *self, size_t column, size_t first, size_t text_used,
                        const KernelColumn *values);
