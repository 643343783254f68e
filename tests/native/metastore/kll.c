/* The KLL reader, on sketches laid out as DataSketches does. */
#include "estimate/kll.h"
#include "fake.h"

#include <math.h>

enum { AT_WORDS = 0, AT_VERSION = 1, AT_FAMILY = 2, AT_FLAGS = 3, AT_ROWS = 8, AT_LEVELS = 18 };
enum { AT_STARTS = 20, EMPTY = 1, SORTED = 2, SINGLE = 4, MUTATIONS = 20000 };

static void put(GByteArray *out, guint64 value, guint size)
{
    guint64 little = GUINT64_TO_LE(value);
    g_byte_array_append(out, (const guint8 *)&little, size);
}

static void put_float(GByteArray *out, gfloat value)
{
    guint32 bits;
    memcpy(&bits, &value, sizeof bits);
    put(out, bits, sizeof bits);
}

static GByteArray *header_new(guint8 words, guint8 version, guint8 flags)
{
    const guint8 header[] = {words, version, 15, flags, 200, 0, 8, 0};
    return g_byte_array_append(g_byte_array_new(), header, sizeof header);
}

static GByteArray *single_new(gfloat value)
{
    GByteArray *sketch = header_new(2, 2, SINGLE);
    put_float(sketch, value);
    return sketch;
}

/* Level i holds the next sizes[i] of `values`. */
static GByteArray *full_new(const guint *sizes, guint levels, const gfloat *values)
{
    const guint free_front = 77;
    guint64 rows = 0;
    for (guint level = 0; level < levels; level++)
        rows += (guint64)sizes[level] << level;
    GByteArray *sketch = header_new(5, 1, 0);
    put(sketch, rows, 8);
    put(sketch, 200, 2);
    put(sketch, levels, 2);
    guint count = 0;
    for (guint level = 0; level < levels; count += sizes[level++])
        put(sketch, free_front + count, 4);

    gfloat minimum = INFINITY;
    gfloat maximum = -INFINITY;
    for (guint i = 0; i < count; i++) {
        minimum = fminf(minimum, values[i]);
        maximum = fmaxf(maximum, values[i]);
    }
    put_float(sketch, minimum);
    put_float(sketch, maximum);
    for (guint i = 0; i < count; i++)
        put_float(sketch, values[i]);
    return sketch;
}

static GByteArray *sample_new(void)
{
    return full_new((const guint[]){3, 0, 2, 1}, 4, (const gfloat[]){5, -1.5F, 9, 2, 7, 3});
}

/* An exact copy, so that the sanitizer sees a read past the end. */
static GArray *read_start(const GByteArray *sketch, gsize size, GError **error)
{
    g_autoptr(GBytes) bytes = g_bytes_new(sketch->data, size);
    return ballast_kll_read(bytes, error);
}

static void assert_items(const GByteArray *sketch, const gchar *expected)
{
    g_autoptr(GArray) items = read_start(sketch, sketch->len, NULL);
    ck_assert_ptr_nonnull(items);
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < items->len; i++) {
        BallastKllItem item = g_array_index(items, BallastKllItem, i);
        g_string_append_printf(text, "%s%g*%" G_GUINT64_FORMAT, i > 0 ? " " : "", item.value,
                               item.weight);
    }
    ck_assert_str_eq(text->str, expected);
}

static void assert_invalid(const GByteArray *sketch, gsize size)
{
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_start(sketch, size, &error));
    assert_error(error, BALLAST_ERROR_INVALID, "not a whole KLL sketch");
}

START_TEST(the_short_forms_hold_no_row_or_one)
{
    g_autoptr(GByteArray) empty = header_new(2, 1, EMPTY);
    g_autoptr(GByteArray) single = single_new(42.5F);
    assert_items(empty, "");
    assert_items(single, "42.5*1");
}
END_TEST

START_TEST(items_are_sorted_and_weigh_two_to_the_power_of_their_level)
{
    g_autoptr(GByteArray) sketch = sample_new();
    assert_items(sketch, "-1.5*1 2*4 3*8 5*1 7*4 9*1");
    sketch->data[AT_FLAGS] = SORTED;
    assert_items(sketch, "-1.5*1 2*4 3*8 5*1 7*4 9*1");
}
END_TEST

START_TEST(rows_may_exceed_32_bits)
{
    g_autoptr(GByteArray) sketch = full_new((const guint[41]){1, [40] = 1}, 41, (gfloat[]){2, 1});
    assert_items(sketch, "1*1099511627776 2*1");
}
END_TEST

START_TEST(infinity_is_a_value_and_nan_is_not)
{
    g_autoptr(GByteArray) wide = full_new((guint[]){3}, 1, (gfloat[]){INFINITY, 0, -INFINITY});
    g_autoptr(GByteArray) full = full_new((guint[]){3}, 1, (gfloat[]){1, NAN, 2});
    g_autoptr(GByteArray) single = single_new(NAN);
    assert_items(wide, "-inf*1 0*1 inf*1");
    assert_invalid(full, full->len);
    assert_invalid(single, single->len);
}
END_TEST

START_TEST(a_cut_or_padded_sketch_is_invalid)
{
    GByteArray *sketches[] = {header_new(2, 1, EMPTY), single_new(1), sample_new()};
    for (guint i = 0; i < G_N_ELEMENTS(sketches); i++) {
        g_autoptr(GByteArray) sketch = sketches[i];
        guint whole = sketch->len;
        put_float(sketch, 4);
        for (guint size = 0; size <= sketch->len; size++)
            if (size != whole)
                assert_invalid(sketch, size);
    }
}
END_TEST

START_TEST(a_header_that_does_not_fit_is_invalid)
{
    const guint8 edits[][2] = {
        {AT_WORDS, 2},      {AT_VERSION, 0},  {AT_VERSION, 3},    {AT_FAMILY, 8}, {AT_FLAGS, EMPTY},
        {AT_FLAGS, SINGLE}, {AT_FLAGS, 8},    {AT_ROWS, 18},      {AT_ROWS, 20},  {AT_LEVELS, 0},
        {AT_LEVELS, 255},   {AT_STARTS, 255}, {AT_STARTS + 8, 78}};
    for (guint i = 0; i < G_N_ELEMENTS(edits); i++) {
        g_autoptr(GByteArray) sketch = sample_new();
        sketch->data[edits[i][0]] = edits[i][1];
        assert_invalid(sketch, sketch->len);
    }
}
END_TEST

static gboolean is_sorted_and_adds_up(const GArray *items, const GByteArray *sketch)
{
    guint64 rows;
    memcpy(&rows, sketch->data + AT_ROWS, sizeof rows);
    rows = GUINT64_FROM_LE(rows);
    gdouble last = -INFINITY;
    for (guint i = 0; i < items->len; i++) {
        BallastKllItem item = g_array_index(items, BallastKllItem, i);
        if (!(item.value >= last) || item.weight == 0 || item.weight > rows)
            return FALSE;
        last = item.value;
        rows -= item.weight;
    }
    return rows == 0;
}

START_TEST(a_mutated_sketch_is_invalid_or_keeps_the_promises)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint accepted = 0;
    for (guint round = 0; round < MUTATIONS; round++) {
        g_autoptr(GByteArray) sketch = sample_new();
        for (gint edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
            gint32 at = g_rand_int_range(random, 0, (gint32)sketch->len);
            sketch->data[at] = g_rand_int_range(random, 0, g_rand_boolean(random) ? 8 : 256);
        }
        g_autoptr(GError) error = NULL;
        g_autoptr(GArray) items = read_start(sketch, sketch->len, &error);
        ck_assert_msg(items != NULL ? is_sorted_and_adds_up(items, sketch)
                                    : g_error_matches(error, BALLAST_ERROR, BALLAST_ERROR_INVALID),
                      "round %u", round);
        accepted += items != NULL;
    }
    ck_assert_uint_gt(accepted, 0);
    ck_assert_uint_lt(accepted, MUTATIONS);
}
END_TEST

START_TEST(max_bytes)
{
    /* One start, the minimum and the maximum come before the items. */
    const guint most = (BALLAST_KLL_MAX_BYTES - AT_STARTS) / sizeof(gfloat) - 3;
    g_autofree gfloat *zeros = g_new0(gfloat, most + 1);
    g_autoptr(GByteArray) largest = full_new(&most, 1, zeros);
    g_autoptr(GByteArray) larger = full_new((guint[]){most + 1}, 1, zeros);
    g_autoptr(GArray) items = read_start(largest, BALLAST_KLL_MAX_BYTES, NULL);
    ck_assert_uint_eq(items->len, most);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(read_start(larger, larger->len, &error));
    assert_error(error, BALLAST_ERROR_LIMIT, "more than");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_short_forms_hold_no_row_or_one);
    tcase_add_test(tests, items_are_sorted_and_weigh_two_to_the_power_of_their_level);
    tcase_add_test(tests, rows_may_exceed_32_bits);
    tcase_add_test(tests, infinity_is_a_value_and_nan_is_not);
    tcase_add_test(tests, a_cut_or_padded_sketch_is_invalid);
    tcase_add_test(tests, a_header_that_does_not_fit_is_invalid);
    tcase_add_test(tests, a_mutated_sketch_is_invalid_or_keeps_the_promises);
    tcase_add_test(tests, max_bytes);
}
