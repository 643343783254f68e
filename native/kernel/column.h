/* The kernel does what a task does once for each value. It works in its caller's memory, allocates
 * none, keeps no state, and needs only libc. Each function checks every place and length that it is
 * given, and answers KERNEL_REFUSED to one that is out of bounds.
 *
 * This is its view of one of Hive's column vectors. */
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
    KERNEL_FLOAT, /* in a double */
    KERNEL_DOUBLE,
    KERNEL_DECIMAL, /* of up to 18 digits, times ten to its scale */
    KERNEL_TEXT,    /* or binary */
    KERNEL_KINDS,
} KernelKind;

#define KERNEL_DECIMAL_DIGITS 18

typedef struct {
    KernelKind kind;
    unsigned precision; /* these two are of a decimal */
    unsigned scale;
    size_t capacity;      /* of each array that has an entry for a place */
    const uint8_t *nulls; /* NULL if there are none */
    const void *values;   /* 8 bytes for each place; or the bytes that texts are cut from */
    size_t text_size;
    const int32_t *starts;
    const int32_t *lengths;
    const int32_t *places; /* of the rows, in their order */
    size_t rows;
} KernelColumn;

bool kernel_column_is_sound(const KernelColumn *self);

/* Ten to a power of at most KERNEL_DECIMAL_DIGITS. */
int64_t kernel_power_of_ten(unsigned power);

/* The bits of a double. Java gives every NaN the same ones. */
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

/* An empty text may have any start, and no bytes to be cut from. */
static inline const uint8_t *kernel_column_text(const KernelColumn *self, size_t place)
{
    return self->lengths[place] > 0 ? (const uint8_t *)self->values + self->starts[place]
                                    : (const uint8_t *)"";
}
