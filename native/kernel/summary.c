#include "summary.h"

#include "hash.h"

_Static_assert(sizeof(KernelSummary) == 12 * sizeof(int64_t), "Java reads it by words");

/* Hashes are worked out for this many rows at a time, so that their sketches can be prefetched. */
#define AHEAD 256
/* Such a function is inlined with a constant `kind`, so each kind of column gets a loop of its
 * own. */
#define SPECIALIZED static inline __attribute__((always_inline))

/* The double that is nearest to number / divisor, as Java's BigDecimal gives it. */
static double convert_decimal(int64_t number, int64_t divisor)
{
    const int64_t exact = INT64_C(1) << 53;
    if (number > -exact && number < exact)
        return (double)number / (double)divisor;
    __extension__ typedef unsigned __int128 Wide;
    Wide size = (Wide)(number < 0 ? 0 - (uint64_t)number : (uint64_t)number) << 64;
    Wide quotient = size / (Wide)divisor | (size % (Wide)divisor != 0);
    return (number < 0 ? -0x1p-64 : 0x1p-64) * (double)quotient;
}

/* Counts characters as Hive does: every byte that is not a continuation byte, also in broken
 * UTF-8. */
static int64_t count_characters(const uint8_t *bytes, size_t length)
{
    const uint64_t lowest = UINT64_C(0x0101010101010101);
    size_t continuing = 0;
    size_t done = 0;
    for (uint64_t word; length - done >= sizeof word; done += sizeof word) {
        memcpy(&word, bytes + done, sizeof word);
        continuing += (word >> 7 & ~(word >> 6) & lowest) * lowest >> 56;
    }
    for (; done < length; done++)
        continuing += (bytes[done] & 0xc0) == 0x80;
    return (int64_t)(length - continuing);
}

static inline void add_whole(KernelSummary *to, int64_t number)
{
    to->least.whole = to->values == 0 || number < to->least.whole ? number : to->least.whole;
    to->most.whole = to->values == 0 || number > to->most.whole ? number : to->most.whole;
    to->values++;
}

/* As in Hive, a NaN stays the least and the most if it comes first, and is otherwise passed over.
 */
static inline void add_real(KernelSummary *to, double number)
{
    to->least.real = to->values == 0 || number < to->least.real ? number : to->least.real;
    to->most.real = to->values == 0 || number > to->most.real ? number : to->most.real;
    to->values++;
}

SPECIALIZED void add_value(KernelSummary *to, const KernelColumn *column, size_t place)
{
    if (column->kind == KERNEL_TEXT) {
        int64_t length =
            count_characters(kernel_column_text(column, place), (size_t)column->lengths[place]);
        to->sum += length;
        add_whole(to, length);
    } else if (column->kind == KERNEL_FLOAT || column->kind == KERNEL_DOUBLE) {
        add_real(to, ((const double *)column->values)[place]);
    } else {
        add_whole(to, ((const int64_t *)column->values)[place]);
    }
}

/* Hive hashes a number as its vector holds it, in 64 bits. */
SPECIALIZED uint64_t hash_value(const KernelColumn *column, size_t place, int64_t divisor)
{
    if (column->kind == KERNEL_TEXT)
        return kernel_hash_bytes(kernel_column_text(column, place), (size_t)column->lengths[place]);
    if (column->kind == KERNEL_FLOAT || column->kind == KERNEL_DOUBLE)
        return kernel_hash_number(kernel_double_bits(((const double *)column->values)[place]));
    int64_t number = ((const int64_t *)column->values)[place];
    return kernel_hash_number(column->kind == KERNEL_DECIMAL
                                  ? kernel_double_bits(convert_decimal(number, divisor))
                                  : (uint64_t)number);
}

SPECIALIZED void hash_ahead(uint64_t *hashes, const KernelSummary *summaries,
                            const KernelPages *pages, const int32_t *groups,
                            const KernelColumn *column, size_t from, size_t end)
{
    int64_t divisor = kernel_power_of_ten(column->scale);
    for (size_t row = from; row < end; row++) {
        size_t place = (size_t)column->places[row];
        uint64_t hash =
            kernel_column_is_null(column, place) ? 0 : hash_value(column, place, divisor);
        hashes[row - from] = hash;
        kernel_sketch_fetch(&summaries[groups[row]].sketch, pages, hash);
    }
}

SPECIALIZED int64_t add_rows(KernelSummary *summaries, KernelPages *pages, const int32_t *groups,
                             KernelColumn column, KernelKind kind)
{
    uint64_t hashes[AHEAD];
    column.kind = kind;
    for (size_t from = 0; from < column.rows; from += AHEAD) {
        size_t end = column.rows - from < AHEAD ? column.rows : from + AHEAD;
        if (pages)
            hash_ahead(hashes, summaries, pages, groups, &column, from, end);
        for (size_t row = from; row < end; row++) {
            KernelSummary *summary = &summaries[groups[row]];
            size_t place = (size_t)column.places[row];
            if (kernel_column_is_null(&column, place))
                summary->nulls++;
            else if (pages && !kernel_sketch_add(&summary->sketch, pages, hashes[row - from]))
                return (int64_t)row;
            else
                add_value(summary, &column, place);
        }
    }
    return (int64_t)column.rows;
}

int64_t kernel_summaries_add(KernelSummary *summaries, size_t count, KernelPages *pages,
                             const int32_t *groups, const KernelColumn *column)
{
    if (!kernel_column_is_sound(column) || (pages && pages->used > pages->count))
        return KERNEL_REFUSED;
    for (size_t row = 0; row < column->rows; row++) {
        if ((uint32_t)groups[row] >= count ||
            (pages && !kernel_sketch_is_sound(&summaries[groups[row]].sketch, pages)))
            return KERNEL_REFUSED;
    }
    switch (column->kind) {
    case KERNEL_TEXT:
        return add_rows(summaries, pages, groups, *column, KERNEL_TEXT);
    case KERNEL_FLOAT:
    case KERNEL_DOUBLE:
        return add_rows(summaries, pages, groups, *column, KERNEL_DOUBLE);
    case KERNEL_DECIMAL:
        return add_rows(summaries, pages, groups, *column, KERNEL_DECIMAL);
    default:
        return add_rows(summaries, pages, groups, *column, KERNEL_BIGINT);
    }
}
