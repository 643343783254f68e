/* The 64-bit hash that Hive's HyperLogLog sketches use. It is a variant of MurmurHash3 that keeps
 * one 64-bit word of state in place of two and has Hive's seed, so no library provides it. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define KERNEL_HASH_SEED 104729

static inline uint64_t kernel_rotate(uint64_t word, unsigned bits)
{
    return word << bits | word >> (64 - bits);
}

static inline uint64_t kernel_hash_scramble(uint64_t word)
{
    return kernel_rotate(word * UINT64_C(0x87c37b91114253d5), 31) * UINT64_C(0x4cf5ad432745937f);
}

static inline uint64_t kernel_hash_step(uint64_t hash, uint64_t word)
{
    return kernel_rotate(hash ^ kernel_hash_scramble(word), 27) * 5 + 0x52dce729;
}

static inline uint64_t kernel_hash_finish(uint64_t hash, size_t length)
{
    hash ^= length;
    hash = (hash ^ hash >> 33) * UINT64_C(0xff51afd7ed558ccd);
    hash = (hash ^ hash >> 33) * UINT64_C(0xc4ceb9fe1a85ec53);
    return hash ^ hash >> 33;
}

/* The hash of a number is the hash of its eight bytes, most significant first. */
static inline uint64_t kernel_hash_number(uint64_t number)
{
    return kernel_hash_finish(kernel_hash_step(KERNEL_HASH_SEED, __builtin_bswap64(number)),
                              sizeof number);
}

static inline uint64_t kernel_hash_bytes(const uint8_t *bytes, size_t length)
{
    uint64_t hash = KERNEL_HASH_SEED;
    uint64_t word;
    size_t done = 0;
    for (; length - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        hash = kernel_hash_step(hash, word);
    }
    word = 0;
    for (size_t i = length; i > done; i--)
        word = word << 8 | bytes[i - 1];
    return kernel_hash_finish(hash ^ kernel_hash_scramble(word), length);
}
