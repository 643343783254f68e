/* SummariesTest compares the hashes and the sketches with Hive's own. */
#include "kernel/summary.h"

#include <math.h>

#include "rows.h"
#include "suite.h"

#define MANY 400
static const int32_t FIRST_GROUP[MANY];

START_TEST(a_sketch_is_sparse_up_to_hives_limit_and_keeps_the_highest_rank)
{
    g_autofree KernelPage *page = g_new(KernelPage, 1);
    KernelPages pages = {page, 1, 0};
    KernelSketch sketch = {0};
    /* These all start at one place of the index, and each comes again with a higher rank. */
    for (uint64_t key = 0; key < KERNEL_MOST_SPARSE; key++) {
        ck_assert(kernel_sketch_add(&sketch, &pages, key << 8 | 1U << 25));
        ck_assert(kernel_sketch_add(&sketch, &pages, key << 8 | 1U << 27));
        ck_assert_uint_eq(sketch.entries, key + 1);
        ck_assert_uint_eq(pages.used, key >= KERNEL_FIRST_ENTRIES);
    }
    ck_assert_uint_eq(page->sparse.entries[1], 256 << 6 | 18);
    ck_assert_uint_eq(page->sparse.entries[4], 1024 << 6 | 1);
    ck_assert(kernel_sketch_add(&sketch, &pages, 5 | 1U << 12));
    ck_assert_uint_gt(sketch.entries, KERNEL_MOST_SPARSE);
    ck_assert_uint_eq(page->ranks[256], 18);
    ck_assert_uint_eq(page->ranks[5], 3);
    ck_assert_uint_eq(page->ranks[6], 0);
}
END_TEST

START_TEST(it_stops_at_the_row_that_needs_a_page)
{
    int64_t values[MANY];
    for (int64_t i = 0; i < MANY; i++)
        values[i] = i - 9;
    KernelColumn column = rows_column(KERNEL_BIGINT, values, MANY);
    KernelSummary summary = {0};
    g_autofree KernelPage *page = g_new(KernelPage, 1);
    KernelPages pages = {page, 0, 0};
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &pages, FIRST_GROUP, &column),
                     KERNEL_FIRST_ENTRIES);
    pages.count = 1;
    column.places += KERNEL_FIRST_ENTRIES;
    column.rows -= KERNEL_FIRST_ENTRIES;
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &pages, FIRST_GROUP, &column), column.rows);
    ck_assert_int_eq(summary.values, MANY);
    ck_assert_int_eq(summary.least.whole, -9);
    ck_assert_int_eq(summary.most.whole, MANY - 10);
}
END_TEST

START_TEST(a_nan_counts_only_if_it_comes_first)
{
    KernelColumn column = rows_column(KERNEL_DOUBLE, (double[]){NAN, 1, -0.0, NAN, 0.0, 5}, 6);
    column.nulls = (uint8_t[]){0, 0, 0, 0, 0, 1};
    KernelSummary summaries[2] = {0};
    ck_assert_int_eq(
        kernel_summaries_add(summaries, 2, NULL, (int32_t[]){0, 0, 1, 1, 1, 1}, &column), 6);
    ck_assert(isnan(summaries[0].least.real) && isnan(summaries[0].most.real));
    ck_assert(signbit(summaries[1].least.real) && summaries[1].most.real == 0);
    ck_assert_int_eq(summaries[1].values, 3);
    ck_assert_int_eq(summaries[1].nulls, 1);
}
END_TEST

START_TEST(lengths_are_in_characters_also_of_broken_text)
{
    static const char text[] = "naïve 日本語 text\x80\x80\xff";
    KernelColumn column = rows_column(KERNEL_TEXT, text, 3);
    column.text_size = sizeof text - 1;
    column.starts = (int32_t[]){0, sizeof text - 4, -5};
    column.lengths = (int32_t[]){sizeof text - 1, 2, 0};
    KernelSummary summary = {0};
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &(KernelPages){0}, FIRST_GROUP, &column), 3);
    ck_assert_int_eq(summary.most.whole, 15);
    ck_assert_int_eq(summary.sum, 15);
    ck_assert_uint_eq(summary.sketch.entries, 3);
}
END_TEST

START_TEST(a_group_or_a_page_that_is_not_there_is_refused)
{
    KernelColumn column = rows_column(KERNEL_BIGINT, &(int64_t){1}, 1);
    KernelSummary summary = {0};
    KernelPages none = {0};
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &none, &(int32_t){1}, &column),
                     KERNEL_REFUSED);
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &none, &(int32_t){-1}, &column),
                     KERNEL_REFUSED);
    summary.sketch.entries = KERNEL_MOST_SPARSE + 1;
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &none, FIRST_GROUP, &column),
                     KERNEL_REFUSED);
    summary.sketch.page = 1;
    ck_assert_int_eq(kernel_summaries_add(&summary, 1, &none, FIRST_GROUP, &column),
                     KERNEL_REFUSED);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_sketch_is_sparse_up_to_hives_limit_and_keeps_the_highest_rank);
    tcase_add_test(tests, it_stops_at_the_row_that_needs_a_page);
    tcase_add_test(tests, a_nan_counts_only_if_it_comes_first);
    tcase_add_test(tests, lengths_are_in_characters_also_of_broken_text);
    tcase_add_test(tests, a_group_or_a_page_that_is_not_there_is_refused);
}
