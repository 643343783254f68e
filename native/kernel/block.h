/* A block is some rows of a span that go to one reducer, column by column. Numbers are
 * little-endian. ballast.task.blocks.Block reads it.
 *
 *   block    rows (4 bytes), keys (4), texts for the keys, texts for the rest, then each column
 *   numbers  width (1), with KERNEL_HAS_NULLS; their least, zigzagged, in groups of 7 bits; a bit
 *            for each row if it has NULLs; and for each other row, its number less the least, in
 *            `width` bytes: 0, 1, 2, 4 or 8
 *   texts    numbers for their lengths, and then their bytes
 *
 * There is a key for each row, or one for all. */
#pragma once

#include "sort.h"

#define KERNEL_BLOCK_ROWS 1024
#define KERNEL_HAS_NULLS 0x80

typedef struct {
    const uint8_t *kinds; /* of the span's columns */
    bool one_key;         /* a block ends where the key changes, and not only the hash */
    size_t most_weight;   /* of its rows together, unless it has only one */
} KernelLayout;

/* Writes the first of `count` rows of a sorted span, as many as make one block. Returns the size of
 * that, and sets `rows`. */
int64_t kernel_block_pack(const KernelSpan *span, const KernelLayout *layout,
                          const KernelEntry *entries, size_t count, uint8_t *out, size_t room,
                          size_t *rows);
