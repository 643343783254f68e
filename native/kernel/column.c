#include "column.h"

static bool has_text_within(const KernelColumn *self, size_t place)
{
    int64_t start = self->starts[place];
    int64_t length = self->lengths[place];
    return length == 0 || (start >= 0 && length > 0 && (size_t)(start + length) <= self->text_size);
}

bool kernel_column_is_sound(const KernelColumn *self)
{
    if (self->kind >= KERNEL_KINDS || self->precision > KERNEL_DECIMAL_DIGITS ||
        self->scale > KERNEL_DECIMAL_DIGITS)
        return false;
    bool outside = false;
    for (size_t row = 0; row < self->rows; row++)
        outside |= (uint32_t)self->places[row] >= self->capacity;
    for (size_t row = 0; self->kind == KERNEL_TEXT && !outside && row < self->rows; row++) {
        size_t place = (size_t)self->places[row];
        outside = !kernel_column_is_null(self, place) && !has_text_within(self, place);
    }
    return !outside;
}

int64_t kernel_power_of_ten(unsigned power)
{
    int64_t value = 1;
    while (power-- > 0)
        value *= 10;
    return value;
}
