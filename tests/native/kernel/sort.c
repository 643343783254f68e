#include <string.h>

#include "rows.h"
#include "suite.h"

static gint compare(gconstpointer one, gconstpointer other, gpointer data)
{
    const KernelSpan *span = data;
    const uint64_t *a = kernel_span_row(span, *(const guint *)one);
    const uint64_t *b = kernel_span_row(span, *(const guint *)other);
    if (kernel_high(a[KERNEL_HASH_WORD]) != kernel_high(b[KERNEL_HASH_WORD]))
        return kernel_high(a[KERNEL_HASH_WORD]) < kernel_high(b[KERNEL_HASH_WORD]) ? -1 : 1;
    gint lengths[] = {(gint)kernel_low(a[KERNEL_KEY_WORD]), (gint)kernel_low(b[KERNEL_KEY_WORD])};
    gint order =
        memcmp(span->text + kernel_high(a[KERNEL_KEY_WORD]),
               span->text + kernel_high(b[KERNEL_KEY_WORD]), (size_t)MIN(lengths[0], lengths[1]));
    return order != 0 ? order : lengths[0] - lengths[1];
}

/* GLib's sort is stable too. */
static void assert_sorts(Rows *rows)
{
    g_autofree guint *order = g_new(guint, rows->span.rows);
    for (guint i = 0; i < rows->span.rows; i++)
        order[i] = i;
    g_qsort_with_data(order, (gint)rows->span.rows, sizeof *order, compare, &rows->span);
    ck_assert_int_eq(kernel_span_sort(&rows->span, rows->entries), 0);
    size_t same = 0;
    while (same < rows->span.rows && rows->entries[same].row == order[same])
        same++;
    ck_assert_uint_eq(same, rows->span.rows);
}

/* Few letters, 0 and 255 among them, give ties, shared beginnings, and keys that begin others. */
START_TEST(random_keys_sort_by_hash_and_bytes_and_keep_their_order)
{
    g_autoptr(GRand) random = g_rand_new_with_seed((guint32)_i);
    gint count = g_rand_int_range(random, 1, _i % 2 ? 60 : 3000);
    gint hashes = g_rand_int_range(random, 1, 6);
    gint letters = g_rand_int_range(random, 1, 5);
    gint shared = g_rand_int_range(random, 0, 20);
    gint longest = g_rand_int_range(random, 1, 25);
    g_autoptr(Rows) rows = rows_new((size_t)count, 0, (size_t)count * (size_t)(shared + longest));
    for (gint row = 0; row < count; row++) {
        guint8 key[64] = {0};
        gint length = shared + g_rand_int_range(random, 0, longest + 1);
        for (gint i = shared; i < length; i++)
            key[i] = (guint8)(g_rand_int_range(random, 0, letters) * 85);
        rows_set_key(rows, (size_t)row, (guint32)g_rand_int_range(random, 0, hashes) * 0x7f010203U,
                     key, (size_t)length);
    }
    assert_sorts(rows);
}
END_TEST

/* Each round of the sort parts only one of these from the others. */
START_TEST(keys_that_each_begin_the_next_are_sorted)
{
    const size_t count = 1500;
    g_autofree gchar *key = g_strnfill(8 * count, 'a');
    g_autoptr(Rows) rows = rows_new(count, 0, 4 * count * (count + 1));
    for (size_t row = 0; row < count; row++)
        rows_set_key(rows, row, 1, key, 8 * (count - row));
    assert_sorts(rows);
}
END_TEST

START_TEST(a_key_outside_the_text_is_refused)
{
    g_autoptr(Rows) rows = rows_new(2, 0, 4);
    rows_set_key(rows, 0, 1, "ab", 2);
    rows_set_key(rows, 1, 1, "cd", 2);
    kernel_span_row(&rows->span, 1)[KERNEL_KEY_WORD]++;
    ck_assert_int_eq(kernel_span_sort(&rows->span, rows->entries), KERNEL_REFUSED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, random_keys_sort_by_hash_and_bytes_and_keep_their_order, 0, 80);
    tcase_add_test(tests, keys_that_each_begin_the_next_are_sorted);
    tcase_add_test(tests, a_key_outside_the_text_is_refused);
}
