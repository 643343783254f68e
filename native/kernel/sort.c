/* A radix sort: first by hash, then by seven bytes of the keys at a time. It skips the bytes that
 * all keys of a group have in common. So the rows of an unsorted partition, whose keys are equal,
 * take one pass and are not moved, and those of a sorted bucket are sorted by its sort columns
 * alone. */
#include "sort.h"

#include <string.h>

#define DIGIT_BYTES 7
/* Up to this many entries are quicker to sort by insertion. */
#define FEW 48

static void sort_by_insertion(KernelEntry *entries, size_t count)
{
    for (size_t next = 1; next < count; next++) {
        KernelEntry entry = entries[next];
        size_t at = next;
        for (; at > 0 && entries[at - 1].digits > entry.digits; at--)
            entries[at] = entries[at - 1];
        entries[at] = entry;
    }
}

static void deal(const KernelEntry *from, KernelEntry *to, size_t count, unsigned shift)
{
    uint32_t starts[256 + 1] = {0};
    for (size_t i = 0; i < count; i++)
        starts[(from[i].digits >> shift & 255) + 1]++;
    for (size_t byte = 1; byte < 256; byte++)
        starts[byte] += starts[byte - 1];
    for (size_t i = 0; i < count; i++)
        to[starts[from[i].digits >> shift & 255]++] = from[i];
}

static void sort_by_digits(KernelEntry *entries, KernelEntry *spare, size_t count)
{
    if (count <= FEW) {
        sort_by_insertion(entries, count);
        return;
    }
    uint64_t differ = 0;
    for (size_t i = 1; i < count; i++)
        differ |= entries[i].digits ^ entries[0].digits;
    bool in_spare = false;
    for (unsigned shift = 0; shift < 64; shift += 8) {
        if ((differ >> shift & 255) == 0)
            continue;
        deal(in_spare ? spare : entries, in_spare ? entries : spare, count, shift);
        in_spare = !in_spare;
    }
    if (in_spare)
        memcpy(entries, spare, count * sizeof *entries);
}

typedef struct {
    const uint8_t *bytes;
    size_t length;
} Key;

static inline Key get_key(const KernelSpan *span, const KernelEntry *entry)
{
    uint64_t word = kernel_span_row(span, entry->row)[KERNEL_KEY_WORD];
    return (Key){span->text + kernel_high(word), kernel_low(word)};
}

/* Returns the length of the prefix that all the entries' keys share, or SIZE_MAX if the keys are
 * equal. The first `depth` bytes are already known to be shared. */
static size_t find_common(const KernelSpan *span, const KernelEntry *entries, size_t count,
                          size_t depth)
{
    Key first = get_key(span, entries);
    size_t common = first.length;
    bool equal = true;
    for (size_t i = 1; i < count; i++) {
        Key key = get_key(span, entries + i);
        size_t most = key.length < common ? key.length : common;
        common = most;
        if (memcmp(first.bytes + depth, key.bytes + depth, most - depth) != 0) {
            for (common = depth; first.bytes[common] == key.bytes[common];)
                common++;
        }
        equal &= common == first.length && key.length == first.length;
    }
    return equal ? SIZE_MAX : common;
}

/* The next seven bytes of the key, as a number to sort by. Its lowest byte says how many bytes were
 * left, so that a key which ends comes before one which goes on. */
static uint64_t read_digits(Key key, size_t depth)
{
    size_t left = key.length - depth;
    uint64_t digits = 0;
    for (size_t i = 0; i < DIGIT_BYTES; i++)
        digits = digits << 8 | (i < left ? key.bytes[depth + i] : 0);
    return digits << 8 | (left > DIGIT_BYTES ? DIGIT_BYTES + 1 : left);
}

static size_t count_ties(const KernelEntry *entries, size_t count)
{
    size_t ties = 1;
    while (ties < count && entries[ties].digits == entries[0].digits)
        ties++;
    return ties;
}

/* Sorts rows of one hash by their keys. It recurses only into groups of at most half the rows, and
 * loops for a larger one, which keeps the stack short. */
static void sort_by_keys(const KernelSpan *span, KernelEntry *entries, KernelEntry *spare,
                         size_t count, size_t depth)
{
    while (count > 1 && (depth = find_common(span, entries, count, depth)) != SIZE_MAX) {
        for (size_t i = 0; i < count; i++)
            entries[i].digits = read_digits(get_key(span, entries + i), depth);
        sort_by_digits(entries, spare, count);
        KernelEntry *most = entries;
        size_t most_count = 0;
        for (size_t i = 0, ties; i < count; i += ties) {
            ties = count_ties(entries + i, count - i);
            if (ties > count / 2) {
                most = entries + i;
                most_count = ties;
            } else if (ties > 1) {
                sort_by_keys(span, entries + i, spare, ties, depth);
            }
        }
        entries = most;
        count = most_count;
    }
}

int kernel_span_sort(const KernelSpan *span, KernelEntry *entries)
{
    KernelEntry *spare = entries + span->rows;
    for (size_t row = 0; row < span->rows; row++) {
        const uint64_t *words = kernel_span_row(span, row);
        if (!kernel_span_has_text(span, words[KERNEL_KEY_WORD]))
            return KERNEL_REFUSED;
        entries[row] = (KernelEntry){kernel_high(words[KERNEL_HASH_WORD]), row};
    }
    sort_by_digits(entries, spare, span->rows);
    for (size_t i = 0, ties; i < span->rows; i += ties) {
        ties = count_ties(entries + i, span->rows - i);
        sort_by_keys(span, entries + i, spare, ties, 0);
    }
    return 0;
}
