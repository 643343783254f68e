/* The native methods of ballast.task.kernel.Kernel. They pin Java's arrays and work in them, with
 * no copy. */
#include <jni.h>

#include "block.h"
#include "summary.h"

#define MOST_ARRAYS 8
#define METHOD(type, name) JNIEXPORT type JNICALL Java_ballast_task_kernel_Kernel_##name

/* The parameters that describe a column, of which the rows `from` to `end` are meant. `shape` has
 * its kind, precision and scale, a byte each, lowest first. */
#define COLUMN                                                                                     \
    jint shape, jarray values, jbooleanArray nulls, jintArray starts, jintArray lengths,           \
        jintArray places, jint from, jint end

METHOD(jlong, put)(JNIEnv *, jclass, jlongArray, jint, jbyteArray, jint, jint, jint, COLUMN);
METHOD(jint, sort)(JNIEnv *, jclass, jlongArray, jint, jint, jbyteArray, jlongArray);
METHOD(jlong, pack)
(JNIEnv *, jclass, jlongArray, jint, jbyteArray, jbyteArray, jlongArray, jint, jboolean, jint,
 jbyteArray, jint);
METHOD(jlong, summarize)(JNIEnv *, jclass, jlongArray, jlongArray, jint, jintArray, COLUMN);

/* The Java arrays of one call. JNI allows no other call to the JVM while an array is pinned, so
 * name() lists and measures all of them before pin() pins any. */
typedef struct {
    JNIEnv *env;
    size_t count;
    jarray arrays[MOST_ARRAYS];
    size_t lengths[MOST_ARRAYS];
    void *data[MOST_ARRAYS];
} Pins;

/* Adds `array`, which may be null, to those that will be pinned. Returns its index in `self`. */
static size_t name(Pins *self, jarray array)
{
    self->arrays[self->count] = array;
    self->lengths[self->count] = array ? (size_t)(*self->env)->GetArrayLength(self->env, array) : 0;
    return self->count++;
}

static bool pin(Pins *self)
{
    for (size_t i = 0; i < self->count; i++) {
        if (self->arrays[i] &&
            !(self->data[i] =
                  (*self->env)->GetPrimitiveArrayCritical(self->env, self->arrays[i], NULL)))
            return false;
    }
    return true;
}

static int64_t let_go(Pins *self, int64_t result)
{
    for (size_t i = self->count; i-- > 0;) {
        if (self->data[i])
            (*self->env)
                ->ReleasePrimitiveArrayCritical(self->env, self->arrays[i], self->data[i], 0);
    }
    return result;
}

/* The indexes in Pins of a column's arrays, which name_column() lists before any others. */
enum { VALUES, NULLS, STARTS, LENGTHS, PLACES };

static Pins name_column(JNIEnv *env, jarray values, jarray nulls, jarray starts, jarray lengths,
                        jarray places)
{
    Pins pins = {.env = env};
    name(&pins, values);
    name(&pins, nulls);
    name(&pins, starts);
    name(&pins, lengths);
    name(&pins, places);
    return pins;
}

static size_t least(size_t one, size_t other)
{
    return one < other ? one : other;
}

static bool view_column(const Pins *pins, jint shape, jint from, jint end, KernelColumn *column)
{
    if (from < 0 || end <= from || (size_t)end > pins->lengths[PLACES])
        return false;
    KernelKind kind = (unsigned)shape & 255;
    size_t capacity = kind == KERNEL_TEXT ? least(pins->lengths[STARTS], pins->lengths[LENGTHS])
                                          : pins->lengths[VALUES];
    *column = (KernelColumn){kind,
                             (unsigned)shape >> 8 & 255,
                             (unsigned)shape >> 16 & 255,
                             pins->data[NULLS] ? least(capacity, pins->lengths[NULLS]) : capacity,
                             pins->data[NULLS],
                             pins->data[VALUES],
                             pins->lengths[VALUES],
                             pins->data[STARTS],
                             pins->data[LENGTHS],
                             (const int32_t *)pins->data[PLACES] + from,
                             (size_t)(end - from)};
    return true;
}

/* A span over the pinned arrays. Its `rows` is as many as `words` has room for. */
static KernelSpan view_span(const Pins *pins, size_t words, size_t columns, size_t text)
{
    return (KernelSpan){pins->data[words], pins->lengths[words] / kernel_span_stride(columns),
                        columns, pins->data[text], pins->lengths[text]};
}

/* Sets the span's `rows` to the number in use. Returns whether they fit the span and the array of
 * entries, which has `longs` items. A row needs 4: an entry is two longs, and the sort needs as
 * much again to spare. */
static bool hold_rows(KernelSpan *span, jint rows, size_t longs)
{
    bool fit = rows > 0 && (size_t)rows <= span->rows && (size_t)rows <= longs / 4 && span->text;
    span->rows = (size_t)rows;
    return fit;
}

METHOD(jlong, put)
(JNIEnv *env, jclass class, jlongArray words, jint columns, jbyteArray text, jint text_used,
 jint place, jint first, COLUMN)
{
    (void)class;
    Pins pins = name_column(env, values, nulls, starts, lengths, places);
    size_t words_at = name(&pins, words);
    size_t text_at = name(&pins, text);
    KernelColumn column;
    if (!pin(&pins) || !view_column(&pins, shape, from, end, &column))
        return let_go(&pins, KERNEL_REFUSED);
    KernelSpan span = view_span(&pins, words_at, (uint32_t)columns, text_at);
    return let_go(&pins, kernel_span_put(&span, (uint32_t)place, (uint32_t)first,
                                         (uint32_t)text_used, &column));
}

METHOD(jint, sort)
(JNIEnv *env, jclass class, jlongArray words, jint rows, jint columns, jbyteArray text,
 jlongArray entries)
{
    (void)class;
    Pins pins = {.env = env};
    size_t words_at = name(&pins, words);
    size_t text_at = name(&pins, text);
    size_t entries_at = name(&pins, entries);
    bool pinned = pin(&pins);
    KernelSpan span = view_span(&pins, words_at, (uint32_t)columns, text_at);
    return (jint)let_go(&pins, pinned && hold_rows(&span, rows, pins.lengths[entries_at])
                                   ? kernel_span_sort(&span, pins.data[entries_at])
                                   : KERNEL_REFUSED);
}

/* Returns the block's count of rows in the high 32 bits, and its size in the low 32. */
METHOD(jlong, pack)
(JNIEnv *env, jclass class, jlongArray words, jint rows, jbyteArray kinds, jbyteArray text,
 jlongArray entries, jint from, jboolean one_key, jint most_weight, jbyteArray out, jint at)
{
    (void)class;
    Pins pins = {.env = env};
    size_t words_at = name(&pins, words);
    size_t text_at = name(&pins, text);
    size_t entries_at = name(&pins, entries);
    size_t kinds_at = name(&pins, kinds);
    size_t out_at = name(&pins, out);
    bool pinned = pin(&pins);
    KernelSpan span = view_span(&pins, words_at, pins.lengths[kinds_at], text_at);
    if (!pinned || !hold_rows(&span, rows, pins.lengths[entries_at]) || from < 0 || from >= rows ||
        (uint32_t)at >= pins.lengths[out_at])
        return let_go(&pins, KERNEL_REFUSED);
    KernelLayout layout = {pins.data[kinds_at], one_key, (uint32_t)most_weight};
    size_t packed = 0;
    int64_t size = kernel_block_pack(&span, &layout, (KernelEntry *)pins.data[entries_at] + from,
                                     (size_t)(rows - from), (uint8_t *)pins.data[out_at] + at,
                                     pins.lengths[out_at] - (size_t)at, &packed);
    return let_go(&pins, size < 0 ? size : (int64_t)packed << 32 | size);
}

/* Returns the count of pages now in use in the high 32 bits, and of rows added in the low 32. */
METHOD(jlong, summarize)
(JNIEnv *env, jclass class, jlongArray summaries, jlongArray pages, jint pages_used,
 jintArray groups, COLUMN)
{
    (void)class;
    Pins pins = name_column(env, values, nulls, starts, lengths, places);
    size_t summaries_at = name(&pins, summaries);
    size_t pages_at = name(&pins, pages);
    size_t groups_at = name(&pins, groups);
    KernelColumn column;
    if (!pin(&pins) || !view_column(&pins, shape, from, end, &column) ||
        (size_t)end > pins.lengths[groups_at])
        return let_go(&pins, KERNEL_REFUSED);
    KernelPages pool = {pins.data[pages_at],
                        pins.lengths[pages_at] * sizeof(jlong) / sizeof(KernelPage),
                        (uint32_t)pages_used};
    int64_t added = kernel_summaries_add(
        pins.data[summaries_at], pins.lengths[summaries_at] * sizeof(jlong) / sizeof(KernelSummary),
        pages ? &pool : NULL, (const int32_t *)pins.data[groups_at] + from, &column);
    return let_go(&pins, added < 0 ? added : (int64_t)pool.used << 32 | added);
}
