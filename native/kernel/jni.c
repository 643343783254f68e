/* The native methods of ballast.task.kernel.Kernel. Java's arrays are used where they lie. */
#include <jni.h>

#include "block.h"
#include "summary.h"

#define MOST_ARRAYS 8
#define METHOD(type, name) JNIEXPORT type JNICALL Java_ballast_task_kernel_Kernel_##name

/* A column's kind, precision and scale come as the bytes of one int. */
#define COLUMN                                                                                     \
    jint shape, jarray values, jbooleanArray nulls, jintArray starts, jintArray lengths,           \
        jintArray places, jint from, jint end

METHOD(jlong, put)(JNIEnv *, jclass, jlongArray, jint, jbyteArray, jint, jint, jint, COLUMN);
METHOD(jint, sort)(JNIEnv *, jclass, jlongArray, jint, jint, jbyteArray, jlongArray);
METHOD(jlong, pack)
(JNIEnv *, jclass, jlongArray, jint, jbyteArray, jbyteArray, jlongArray, jint, jboolean, jint,
 jbyteArray, jint);
METHOD(jlong, summarize)(JNIEnv *, jclass, jlongArray, jlongArray, jint, jintArray, COLUMN);

/* No other call to the JVM may come between pinning arrays and letting them go, so all are named
 * and measured first. */
typedef struct {
    JNIEnv *env;
    size_t count;
    jarray arrays[MOST_ARRAYS];
    size_t lengths[MOST_ARRAYS];
    void *data[MOST_ARRAYS];
} Pins;

/* Returns its place. `array` may be null. */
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

/* A column's arrays come first. */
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

/* With all the rows that it has room for. */
static KernelSpan view_span(const Pins *pins, size_t words, size_t columns, size_t text)
{
    return (KernelSpan){pins->data[words], pins->lengths[words] / kernel_span_stride(columns),
                        columns, pins->data[text], pins->lengths[text]};
}

/* An entry is two of Java's longs. */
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

/* Returns the block's rows in the high half, and its size in the low. */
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

/* Returns the pages that are used then in the high half, and the rows that it added in the low. */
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
