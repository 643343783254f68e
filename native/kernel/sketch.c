#include "sketch.h"

#include <string.h>

#define KEY_BITS 25
#define RANK_BITS 6
#define RANK_MASK ((1U << RANK_BITS) - 1)

_Static_assert(sizeof(KernelPage) == KERNEL_REGISTERS, "Java counts pages by this size");

static bool have_one_key(uint32_t one, uint32_t other)
{
    return (one ^ other) <= RANK_MASK;
}

/* The slot of the page's index that has the key of `entry`, or else the free slot for that key. */
static uint8_t *find(KernelPage *page, size_t count, uint32_t entry)
{
    uint8_t at = (uint8_t)(entry >> RANK_BITS);
    for (size_t tries = 0; tries < count; tries++, at++) {
        size_t listed = page->sparse.index[at];
        if (listed == 0 || listed > count || have_one_key(page->sparse.entries[listed - 1], entry))
            break;
    }
    return &page->sparse.index[at];
}

static void make_dense(KernelPage *page)
{
    KernelPage dense = {.ranks = {0}};
    for (size_t i = 0; i <= KERNEL_MOST_SPARSE; i++) {
        uint32_t entry = page->sparse.entries[i];
        uint8_t *held = &dense.ranks[(entry >> RANK_BITS) % KERNEL_REGISTERS];
        *held = (entry & RANK_MASK) > *held ? entry & RANK_MASK : *held;
    }
    *page = dense;
}

/* Returns the page's new count of entries. */
static uint32_t add_to_page(KernelPage *page, uint32_t count, uint32_t entry)
{
    uint8_t *listed = find(page, count, entry);
    if (*listed > 0 && *listed <= count) {
        uint32_t *held = &page->sparse.entries[*listed - 1];
        *held = entry > *held ? entry : *held;
        return count;
    }
    page->sparse.entries[count++] = entry;
    *listed = (uint8_t)count;
    if (count > KERNEL_MOST_SPARSE)
        make_dense(page);
    return count;
}

static bool move_to_page(KernelSketch *self, KernelPages *pages)
{
    if (self->page == 0 && pages->used >= pages->count)
        return false;
    if (self->page == 0)
        self->page = (uint32_t)++pages->used;
    KernelPage *page = &pages->pages[self->page - 1];
    memset(page->sparse.index, 0, sizeof page->sparse.index);
    for (uint32_t i = 0; i < KERNEL_FIRST_ENTRIES; i++)
        add_to_page(page, i, self->first[i]);
    return true;
}

bool kernel_sketch_add_sparse(KernelSketch *self, KernelPages *pages, uint64_t hash)
{
    uint32_t key = (uint32_t)hash & ((1U << KEY_BITS) - 1);
    uint32_t entry = key << RANK_BITS | (kernel_sketch_rank(hash) & RANK_MASK);
    if (self->entries <= KERNEL_FIRST_ENTRIES) {
        for (size_t i = 0; i < self->entries; i++) {
            if (have_one_key(self->first[i], entry)) {
                self->first[i] = entry > self->first[i] ? entry : self->first[i];
                return true;
            }
        }
        if (self->entries < KERNEL_FIRST_ENTRIES) {
            self->first[self->entries++] = entry;
            return true;
        }
        if (!move_to_page(self, pages))
            return false;
    }
    self->entries = add_to_page(&pages->pages[self->page - 1], self->entries, entry);
    return true;
}
