/*
 * Parses a KLL sketch. Its layout is little-endian:
 *
 * - Every sketch begins with u8 preamble words, u8 version, u8 family, u8 flags, u16 k, u8 m and u8
 *   unused.
 * - A sketch of a single item then has that f32.
 * - A full sketch then has u64 rows, u16 least k, u8 levels, u8 unused, the u32 start of each
 *   level, f32 minimum, f32 maximum and the f32 items.
 *
 * An item of level i stands for 2^i rows. Starts are positions in the writer's buffer, whose free
 * front is not stored, so they count from the first start. The top level runs to the end.
 */
#include "estimate/kll.h"

#include "base/error.h"

#include <math.h>

enum { AT_WORDS = 0, AT_VERSION = 1, AT_FAMILY = 2, AT_FLAGS = 3, SHORT_HEADER = 8 };
enum { AT_ROWS = 8, AT_LEVELS = 18, FULL_HEADER = 20 };
enum { FLAG_EMPTY = 1, FLAG_SORTED = 2, FLAG_SINGLE = 4 };
enum { FAMILY_KLL = 15, SHORT_WORDS = 2, FULL_WORDS = 5, MAX_LEVELS = 61 };
static const gsize WORD = 4;

static guint32 word_at(const guint8 *data)
{
    guint32 word;
    memcpy(&word, data, sizeof word);
    return GUINT32_FROM_LE(word);
}

static gdouble float_at(const guint8 *data)
{
    guint32 word = word_at(data);
    gfloat value;
    memcpy(&value, &word, sizeof value);
    return value;
}

static gboolean read_single(const guint8 *data, gsize size, GArray *items)
{
    if (size != SHORT_HEADER + WORD)
        return FALSE;
    BallastKllItem item = {float_at(data + SHORT_HEADER), 1};
    g_array_append_val(items, item);
    return !isnan(item.value);
}

static gboolean read_full(const guint8 *data, gsize size, GArray *items)
{
    if (size < FULL_HEADER || size % WORD != 0)
        return FALSE;
    guint levels = data[AT_LEVELS];
    gsize at_items = FULL_HEADER + (levels + 2) * WORD;
    if (levels == 0 || levels > MAX_LEVELS || size <= at_items)
        return FALSE;

    const guint8 *starts = data + FULL_HEADER;
    gsize count = (size - at_items) / WORD;
    gdouble minimum = float_at(data + at_items - 2 * WORD);
    gdouble maximum = float_at(data + at_items - WORD);
    guint64 rows_left = word_at(data + AT_ROWS) | (guint64)word_at(data + AT_ROWS + WORD) << 32;
    for (guint level = 0; level < levels; level++) {
        gsize end =
            level + 1 < levels ? word_at(starts + (level + 1) * WORD) - word_at(starts) : count;
        if (end < items->len || end > count)
            return FALSE;
        while (items->len < end) {
            BallastKllItem item = {float_at(data + at_items + items->len * WORD),
                                   G_GUINT64_CONSTANT(1) << level};
            if (!(item.value >= minimum && item.value <= maximum) || item.weight > rows_left)
                return FALSE;
            rows_left -= item.weight;
            g_array_append_val(items, item);
        }
    }
    /* The sketch does not state its length: this is what shows that none of it is missing. */
    return rows_left == 0;
}

static gboolean read_items(const guint8 *data, gsize size, GArray *items)
{
    if (size < SHORT_HEADER || data[AT_FAMILY] != FAMILY_KLL || data[AT_VERSION] < 1 ||
        data[AT_VERSION] > 2)
        return FALSE;
    switch (data[AT_FLAGS] & ~FLAG_SORTED) {
    case FLAG_EMPTY:
        return data[AT_WORDS] == SHORT_WORDS && size == SHORT_HEADER;
    case FLAG_SINGLE:
        return data[AT_WORDS] == SHORT_WORDS && read_single(data, size, items);
    case 0:
        return data[AT_WORDS] == FULL_WORDS && read_full(data, size, items);
    default:
        return FALSE;
    }
}

static gint by_value(gconstpointer left, gconstpointer right)
{
    const BallastKllItem *a = left;
    const BallastKllItem *b = right;
    return (a->value > b->value) - (a->value < b->value);
}

GArray *ballast_kll_read(GBytes *sketch, GError **error)
{
    gsize size = 0;
    const guint8 *data = g_bytes_get_data(sketch, &size);
    if (size > BALLAST_KLL_MAX_BYTES) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                    "the histogram has more than %d bytes", BALLAST_KLL_MAX_BYTES);
        return NULL;
    }
    g_autoptr(GArray) items = g_array_new(FALSE, FALSE, sizeof(BallastKllItem));
    if (!read_items(data, size, items)) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "the histogram is not a whole KLL sketch of floats");
        return NULL;
    }
    g_array_sort(items, by_value);
    return g_steal_pointer(&items);
}
