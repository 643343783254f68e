/* The kernel does the work that a task repeats for every value. It works in its caller's memory,
 * allocates none, keeps no state, and needs only libc. Its entry points check every index and
 * length that they are given, and answer KERNEL_REFUSED to one that is out of bounds.
 *
 * This file has the kernel's view of one of Hive's column vectors. A "place" is an index into the
 * vector's arrays. As with a batch's `selected`, the rows may be at only some of the places. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define KERNEL_REFUSED (-1)

/* How a vector holds its values. ballast.task.kernel.Kind has the same list. */
typedef enum {
    KERNEL_BOOLEAN,
    KERNEL_TINYINT,
    KERNEL_SMALLINT,
    KERNEL_INT, /* or a date */
    KERNEL_BIGINT,
    KERNEL_FLOAT, /* held in a double */
    KERNEL_DOUBLE,
    KERNEL_DECIMAL, /* of up to 18 digits, unscaled: 1.50 in a decimal(9,2) is 150 */
    KERNEL_TEXT,    /* or binary */
    KERNEL_KINDS,
} KernelKind;

#define KERNEL_DECIMAL_DIGITS 18

typedef struct {
    KernelKind kind;
    unsigned precision; /* precision and scale matter only for a decimal */
    unsigned scale;
    size_t capacity;      /* how many places `nulls`, `values`, `starts` and `lengths` have */
    const uint8_t *nulls; /* Hive's isNull, or NULL if no value is NULL */
    /* 8 bytes for each place; for texts, the buffer that `starts` refers to. */
    const void *values;
    size_t text_size;
    const int32_t *starts;
    const int32_t *lengths;
    const int32_t *places; /* the place of each row, in the rows' order */
    size_t rows;
} KernelColumn;

/* Whether the type is valid, and every place and every text lies within its array. */
bool kernel_column_is_sound(const KernelColumn *self);

/* Ten to a power of at most KERNEL_DECIMAL_DIGITS. */
int64_t kernel_power_of_ten(unsigned power);

/* The bits of a double, as Java's Double.doubleToLongBits() gives them: all NaNs have the same. */
static inline uint64_t kernel_double_bits(double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return value != value ? UINT64_C(0x7ff8000000000000) : bits;
}

static inline bool kernel_column_is_null(const KernelColumn *self, size_t place)
{
    return self->nulls && self->nulls[place];
}

/* The bytes of the text at `place`. An empty text may have any start, and `values` may then be
 * NULL, so it gets a pointer of its own. */
static inline const uint8_t *kernel_column_text(const KernelColumn *self, size_t place)
{
    return self->lengths[place] > 0 ? (const uint8_t *)self->values + self->starts[place]
                                    : (const uint8_t *)"";
}
