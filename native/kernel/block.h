/* Packs the rows of a sorted span (span.h) into blocks. A block has some rows that go to one
 * reducer, stored column by column. ballast.task.blocks.Block reads it. Numbers are
 * little-endian.
 *
 *   block    the count of rows (4 bytes); the count of keys (4 bytes), which is one for each row or
 *            one for all; the keys, as texts; each row's "rest", as texts; then each column, as
 *            numbers or as texts
 *   numbers  a byte with the width, plus KERNEL_HAS_NULLS if there are NULLs; the base, which is
 *            the least number, as a zigzag varint; a bit for each row, if there are NULLs; and for
 *            each row that is not NULL, its number minus the base, in 0, 1, 2, 4 or 8 bytes, as the
 *            width says
 *   texts    their lengths, as numbers; then their bytes
 */
#pragma once

#include "sort.h"

#define KERNEL_BLOCK_ROWS 1024
#define KERNEL_HAS_NULLS 0x80

typedef struct {
    const uint8_t *kinds; /* the KernelKind of each of the span's columns */
    bool one_key;         /* end a block where the key changes, not only where the hash does */
    size_t most_weight;   /* limit on the sum of its rows' weights; one row alone may pass it */
} KernelLayout;

/* Writes one block to `out`, from as many of the first `count` `entries` as belong together.
 * Returns the block's size in bytes, and sets `rows` to the number of rows in it. */
int64_t kernel_block_pack(const KernelSpan *span, const KernelLayout *layout,
                          const KernelEntry *entries, size_t count, uint8_t *out, size_t room,
                          size_t *rows);
