#include "block.h"

#include <string.h>

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "blocks are little-endian"
#endif

/* A base is written 7 bits to a byte. This bit says that another byte follows. */
#define MORE 0x80

typedef struct {
    const KernelSpan *span;
    const uint64_t *rows[KERNEL_BLOCK_ROWS];
    size_t count;
    uint64_t numbers[KERNEL_BLOCK_ROWS]; /* of the column that is being written */
    uint32_t starts[KERNEL_BLOCK_ROWS];
    uint8_t *next;
    size_t room;
    bool failed;
} Packing;

/* Returns the next `size` bytes of the output. If there is no room, it marks the block as failed
 * and returns NULL. */
static uint8_t *reserve(Packing *self, size_t size)
{
    self->failed |= size > self->room;
    if (self->failed)
        return NULL;
    self->room -= size;
    self->next += size;
    return self->next - size;
}

static void write_bytes(Packing *self, const void *bytes, size_t size)
{
    uint8_t *to = reserve(self, size);
    if (to && size > 0)
        memcpy(to, bytes, size);
}

/* A constant width lets the compiler make each copy one move. */
static inline void write_narrowed(uint8_t *to, const uint64_t *numbers, size_t count, uint64_t base,
                                  size_t width)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t above = numbers[i] - base;
        memcpy(to + i * width, &above, width);
    }
}

static void write_base(Packing *self, int64_t base)
{
    uint64_t zigzag = base < 0 ? ~((uint64_t)base << 1) : (uint64_t)base << 1;
    for (; zigzag >= MORE; zigzag /= MORE)
        write_bytes(self, &(uint8_t){(uint8_t)(zigzag | MORE)}, 1);
    write_bytes(self, &(uint8_t){(uint8_t)zigzag}, 1);
}

/* Writes "numbers" as block.h describes them. `nulls` has a bit for each of the block's rows, or is
 * NULL if no row is. `numbers` has the values of only the rows that are not NULL. */
static void write_numbers(Packing *self, const uint64_t *numbers, size_t count,
                          const uint8_t *nulls)
{
    int64_t least = count > 0 ? INT64_MAX : 0;
    int64_t most = count > 0 ? INT64_MIN : 0;
    for (size_t i = 0; i < count; i++) {
        int64_t number = (int64_t)numbers[i];
        least = number < least ? number : least;
        most = number > most ? number : most;
    }
    uint64_t base = (uint64_t)least;
    uint64_t range = (uint64_t)most - base;
    uint8_t width = range == 0            ? 0
                    : range <= UINT8_MAX  ? 1
                    : range <= UINT16_MAX ? 2
                    : range <= UINT32_MAX ? 4
                                          : 8;
    write_bytes(self, &(uint8_t){width | (nulls ? KERNEL_HAS_NULLS : 0)}, 1);
    write_base(self, least);
    write_bytes(self, nulls, nulls ? (self->count + 7) / 8 : 0);
    uint8_t *to = reserve(self, count * width);
    if (to && width == 1)
        write_narrowed(to, numbers, count, base, 1);
    else if (to && width == 2)
        write_narrowed(to, numbers, count, base, 2);
    else if (to && width == 4)
        write_narrowed(to, numbers, count, base, 4);
    else if (to && width == 8)
        write_narrowed(to, numbers, count, base, 8);
}

/* Writes `count` texts. On entry, `self->numbers` has a word for each, with its start and
 * length. */
static void write_texts(Packing *self, size_t count, const uint8_t *nulls)
{
    uint64_t *lengths = self->numbers;
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        self->failed |= !kernel_span_has_text(self->span, lengths[i]);
        self->starts[i] = kernel_high(lengths[i]);
        lengths[i] = kernel_low(lengths[i]);
        total += lengths[i];
    }
    write_numbers(self, lengths, count, nulls);
    uint8_t *to = reserve(self, total);
    for (size_t i = 0; to && total > 0 && i < count; i++) {
        memcpy(to, self->span->text + self->starts[i], lengths[i]);
        to += lengths[i];
    }
}

/* Writes bytes that Hive has serialized: the rows' keys, or their "rest" (see span.h), as `word`
 * says. Neither is ever NULL. */
static void write_serialized(Packing *self, size_t word, size_t count)
{
    for (size_t i = 0; i < count; i++)
        self->numbers[i] = self->rows[i][word];
    write_texts(self, count, NULL);
}

static void write_column(Packing *self, size_t column, KernelKind kind)
{
    size_t word = KERNEL_FIRST_COLUMN_WORD + column;
    size_t null_word = KERNEL_FIRST_COLUMN_WORD + self->span->columns + column / 64;
    uint8_t nulls[KERNEL_BLOCK_ROWS / 8] = {0};
    size_t count = 0;
    for (size_t i = 0; i < self->count; i++) {
        if (self->rows[i][null_word] >> column % 64 & 1)
            nulls[i / 8] |= 1U << i % 8;
        else
            self->numbers[count++] = self->rows[i][word];
    }
    if (kind == KERNEL_TEXT)
        write_texts(self, count, count < self->count ? nulls : NULL);
    else
        write_numbers(self, self->numbers, count, count < self->count ? nulls : NULL);
}

static bool have_one_key(const KernelSpan *span, const uint64_t *one, const uint64_t *other)
{
    uint64_t a = one[KERNEL_KEY_WORD];
    uint64_t b = other[KERNEL_KEY_WORD];
    return kernel_low(a) == kernel_low(b) &&
           memcmp(span->text + kernel_high(a), span->text + kernel_high(b), kernel_low(a)) == 0;
}

/* Fills `self->rows` with the rows of the next block. Returns whether they all have the same
 * key. */
static bool choose_rows(Packing *self, const KernelLayout *layout, const KernelEntry *entries,
                        size_t count)
{
    bool one_key = true;
    size_t weight = 0;
    for (; self->count < count && self->count < KERNEL_BLOCK_ROWS; self->count++) {
        self->failed = entries[self->count].row >= self->span->rows;
        if (self->failed)
            break;
        const uint64_t *row = kernel_span_row(self->span, entries[self->count].row);
        self->rows[self->count] = row;
        weight += kernel_low(row[KERNEL_HASH_WORD]);
        self->failed = !kernel_span_has_text(self->span, row[KERNEL_KEY_WORD]);
        if (self->failed || (self->count > 0 && weight > layout->most_weight) ||
            kernel_high(row[KERNEL_HASH_WORD]) != kernel_high(self->rows[0][KERNEL_HASH_WORD]))
            break;
        bool same = one_key && have_one_key(self->span, self->rows[0], row);
        if (!same && layout->one_key)
            break;
        one_key = same;
    }
    return one_key;
}

int64_t kernel_block_pack(const KernelSpan *span, const KernelLayout *layout,
                          const KernelEntry *entries, size_t count, uint8_t *out, size_t room,
                          size_t *rows)
{
    Packing self;
    self.span = span;
    self.count = 0;
    self.next = out;
    self.room = room;
    self.failed = false;
    bool one_key = choose_rows(&self, layout, entries, count);
    if (self.failed || self.count == 0)
        return KERNEL_REFUSED;
    uint32_t counts[] = {(uint32_t)self.count, one_key ? 1 : (uint32_t)self.count};
    write_bytes(&self, counts, sizeof counts);
    write_serialized(&self, KERNEL_KEY_WORD, counts[1]);
    write_serialized(&self, KERNEL_REST_WORD, self.count);
    for (size_t column = 0; column < span->columns; column++)
        write_column(&self, column, layout->kinds[column]);
    *rows = self.count;
    return self.failed ? KERNEL_REFUSED : self.next - out;
}
