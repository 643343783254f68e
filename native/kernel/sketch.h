/* A HyperLogLog sketch that matches Hive's, from which Hive estimates a column's distinct values.
 * The "rank" of a value's hash is one more than its count of trailing zeros, after the low 10 bits.
 *
 * A sketch begins sparse: it lists the highest rank for each pattern of 25 low bits that it has
 * seen. Past KERNEL_MOST_SPARSE such entries it turns dense, and keeps the highest rank for each
 * pattern of 10 low bits. The two forms estimate differently, so this one turns just where Hive's
 * does.
 *
 * The first few entries are kept in the KernelSketch itself, so a partition of few rows takes
 * little memory. After that the sketch takes a 1 KB "page" from a pool. The page holds the longer
 * list with an index, and later the dense ranks. ballast.task.statistics.Summaries reads these
 * structures from Java. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define KERNEL_REGISTERS 1024
#define KERNEL_MOST_SPARSE 153
#define KERNEL_FIRST_ENTRIES 12

typedef union {
    struct {
        uint32_t entries[KERNEL_MOST_SPARSE + 1];
        uint8_t index[256]; /* a hash table: 1 + an index into `entries`, or 0 for a free slot */
    } sparse;
    uint8_t ranks[KERNEL_REGISTERS];
} KernelPage;

typedef struct {
    uint32_t entries; /* how many it lists; over KERNEL_MOST_SPARSE once it is dense */
    /* 1 + the index of its page, or 0. It may keep a page while it has few entries. */
    uint32_t page;
    uint32_t first[KERNEL_FIRST_ENTRIES]; /* 25 bits of a hash and 6 of rank, in the order seen */
} KernelSketch;

typedef struct {
    KernelPage *pages;
    size_t count;
    size_t used;
} KernelPages;

/* Returns false, with nothing changed, if it needs a page and there is none. */
bool kernel_sketch_add_sparse(KernelSketch *self, KernelPages *pages, uint64_t hash);

static inline bool kernel_sketch_is_sound(const KernelSketch *self, const KernelPages *pages)
{
    return self->page <= pages->count && (self->page > 0 || self->entries <= KERNEL_FIRST_ENTRIES);
}

/* The rank of `hash`: one more than the count of zeros just above its low 10 bits. */
static inline uint8_t kernel_sketch_rank(uint64_t hash)
{
    uint64_t above = hash / KERNEL_REGISTERS;
    return (uint8_t)((above ? __builtin_ctzll(above) : 64) + 1);
}

/* Prefetches the memory that kernel_sketch_add() will read first for `hash`. */
static inline void kernel_sketch_fetch(const KernelSketch *self, const KernelPages *pages,
                                       uint64_t hash)
{
    if (self->entries > KERNEL_MOST_SPARSE) {
        __builtin_prefetch(&pages->pages[self->page - 1].ranks[hash % KERNEL_REGISTERS]);
    } else if (self->entries > KERNEL_FIRST_ENTRIES) {
        __builtin_prefetch(&pages->pages[self->page - 1].sparse.index[(uint8_t)hash]);
        __builtin_prefetch(pages->pages[self->page - 1].sparse.entries);
    }
}

static inline bool kernel_sketch_add(KernelSketch *self, KernelPages *pages, uint64_t hash)
{
    if (self->entries <= KERNEL_MOST_SPARSE)
        return kernel_sketch_add_sparse(self, pages, hash);
    uint8_t *held = &pages->pages[self->page - 1].ranks[hash % KERNEL_REGISTERS];
    uint8_t rank = kernel_sketch_rank(hash);
    *held = rank > *held ? rank : *held;
    return true;
}
