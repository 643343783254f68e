#include "span.h"

#include <string.h>

/* Where a column's words and its bits for NULL are, in the first row that is written. */
typedef struct {
    uint64_t *word;
    uint64_t *nulls;
    uint64_t bit;
    size_t stride;
} Target;

static inline void store(const Target *to, size_t row, bool null, uint64_t value)
{
    uint64_t *nulls = to->nulls + row * to->stride;
    to->word[row * to->stride] = null ? 0 : value;
    *nulls = null ? *nulls | to->bit : *nulls & ~to->bit;
}

/* Stores integers, cut to `bits` with their sign. A vector holds every integer type in 64 bits, and
 * a vectorized cast to a narrower type leaves the high bits there. */
static void put_whole(const Target *to, const KernelColumn *from, unsigned bits)
{
    const uint64_t *values = from->values;
    uint64_t sign = UINT64_C(1) << (bits - 1);
    for (size_t row = 0; row < from->rows; row++) {
        size_t place = (size_t)from->places[row];
        uint64_t low = values[place] & (sign | (sign - 1));
        store(to, row, kernel_column_is_null(from, place), (low ^ sign) - sign);
    }
}

static void put_booleans(const Target *to, const KernelColumn *from)
{
    const int64_t *values = from->values;
    for (size_t row = 0; row < from->rows; row++) {
        size_t place = (size_t)from->places[row];
        store(to, row, kernel_column_is_null(from, place), values[place] != 0);
    }
}

static void put_doubles(const Target *to, const KernelColumn *from)
{
    const double *values = from->values;
    for (size_t row = 0; row < from->rows; row++) {
        size_t place = (size_t)from->places[row];
        double value = from->kind == KERNEL_FLOAT ? (double)(float)values[place] : values[place];
        store(to, row, kernel_column_is_null(from, place), kernel_double_bits(value));
    }
}

/* A decimal with more digits than its precision allows becomes NULL. */
static void put_decimals(const Target *to, const KernelColumn *from)
{
    const int64_t *values = from->values;
    int64_t limit = kernel_power_of_ten(from->precision);
    for (size_t row = 0; row < from->rows; row++) {
        size_t place = (size_t)from->places[row];
        int64_t value = values[place];
        store(to, row, kernel_column_is_null(from, place) || value <= -limit || value >= limit,
              (uint64_t)value);
    }
}

static int64_t put_texts(const Target *to, const KernelColumn *from, const KernelSpan *span,
                         size_t used)
{
    for (size_t row = 0; row < from->rows; row++) {
        size_t place = (size_t)from->places[row];
        bool null = kernel_column_is_null(from, place);
        size_t length = null ? 0 : (size_t)from->lengths[place];
        if (length > span->text_size - used)
            return KERNEL_REFUSED;
        if (length > 0)
            memcpy(span->text + used, kernel_column_text(from, place), length);
        store(to, row, null, (uint64_t)used << 32 | length);
        used += length;
    }
    return (int64_t)used;
}

int64_t kernel_span_put(const KernelSpan *self, size_t column, size_t first, size_t text_used,
                        const KernelColumn *values)
{
    if (column >= self->columns || first > self->rows || values->rows > self->rows - first ||
        text_used > self->text_size || !kernel_column_is_sound(values))
        return KERNEL_REFUSED;
    if (values->rows == 0)
        return (int64_t)text_used;
    uint64_t *columns = kernel_span_row(self, first) + KERNEL_FIRST_COLUMN_WORD;
    Target to = {columns + column, columns + self->columns + column / 64,
                 UINT64_C(1) << column % 64, kernel_span_stride(self->columns)};
    if (values->kind == KERNEL_TEXT)
        return put_texts(&to, values, self, text_used);
    if (values->kind == KERNEL_DECIMAL)
        put_decimals(&to, values);
    else if (values->kind == KERNEL_FLOAT || values->kind == KERNEL_DOUBLE)
        put_doubles(&to, values);
    else if (values->kind == KERNEL_BOOLEAN)
        put_booleans(&to, values);
    else
        put_whole(&to, values, 8U << (values->kind - KERNEL_TINYINT));
    return (int64_t)text_used;
}
