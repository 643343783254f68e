#include "rows.h"

#include <string.h>

Rows *rows_new(size_t count, size_t columns, size_t text_size)
{
    Rows *self = g_new0(Rows, 1);
    self->span = (KernelSpan){g_new0(uint64_t, count * kernel_span_stride(columns)), count, columns,
                              g_malloc(MAX(text_size, 1)), text_size};
    self->entries = g_new(KernelEntry, 2 * count);
    return self;
}

void rows_free(Rows *self)
{
    g_free(self->span.words);
    g_free(self->span.text);
    g_free(self->entries);
    g_free(self);
}

void rows_set_key(Rows *self, size_t row, uint32_t hash, const void *key, size_t length)
{
    uint64_t *words = kernel_span_row(&self->span, row);
    words[KERNEL_HASH_WORD] = (uint64_t)hash << 32 | 1;
    words[KERNEL_KEY_WORD] = (uint64_t)self->text_used << 32 | length;
    memcpy(self->span.text + self->text_used, key, length);
    self->text_used += length;
}

KernelColumn rows_column(KernelKind kind, const void *values, size_t count)
{
    static int32_t places[4 * KERNEL_BLOCK_ROWS];
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        places[i] = (int32_t)i;
    return (KernelColumn){kind, .capacity = count, .values = values, .places = places,
                          .rows = count};
}
