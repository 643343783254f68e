/* Hive's HyperLogLog, from which it estimates a column's distinct values. While that is sparse, it
 * lists a rank for each 25 low bits of a hash that it has seen. Past KERNEL_MOST_SPARSE of those it
 * is dense, and has a rank for each 10 low bits. The two forms estimate differently, so this turns
 * dense just where Hive's does.
 *
 * A sketch lists its first entries in itself. It then takes a page, which holds the longer list
 * with an index, and later the dense ranks. So a partition of few rows takes little memory.
 * ballast.task.statistics.Summaries reads all this. */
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
        uint8_t index[256]; /* by a hash's low bits: 1 + the place of its entry, or 0 */
    } sparse;
    uint8_t ranks[KERNEL_REGISTERS];
} KernelPage;

typedef struct {
    uint32_t entries; /* over KERNEL_MOST_SPARSE once it is dense */
    uint32_t page;    /* 1 + its place, or 0. It may keep one while it has few entries */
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

/* One more than the zeros that follow the low 10 bits. */
static inline uint8_t kernel_sketch_rank(uint64_t hash)
{
    uint64_t above = hash / KERNEL_REGISTERS;
    return (uint8_t)((above ? __builtin_ctzll(above) : 64) + 1);
}

/* Has the processor fetch what adding `hash` will read first. */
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
