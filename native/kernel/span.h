/* A span is the rows that a feeder holds in memory at one time. Each row is a fixed number of
 * 64-bit words:
 *
 *   its hash and its weight | its key | the rest | a word for each column | a bit for each NULL
 *
 * The hash chooses the reducer, and the weight is at least the row's size in a block. The key is
 * the one that Hive's reduce sink made, and sorts by its bytes. "The rest" is the columns that the
 * kernel does not pack, as Hive has serialized them.
 *
 * The bytes of the key, of the rest and of every text are in the span's `text`. Their word has the
 * start in its high half and the length in its low half. Java writes the first three words. */
#pragma once

#include "column.h"

enum { KERNEL_HASH_WORD, KERNEL_KEY_WORD, KERNEL_REST_WORD, KERNEL_FIRST_COLUMN_WORD };

typedef struct {
    uint64_t *words;
    size_t rows; /* how many `words` has room for; for sort.h and block.h, how many are in use */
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

/* Stores `values` in one column of the span, from the row `first` on. Each value is changed as
 * Hive's own shuffle would change it, for example cut to its type's width. Texts are copied to the
 * span's `text` at `text_used`. Returns the new `text_used`. */
int64_t kernel_span_put(const KernelSpan *self, size_t column, size_t first, size_t text_used,
                        const KernelColumn *values);
