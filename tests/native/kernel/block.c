/* ParcelTest compares whole blocks with Hive's own shuffle. These are the bytes, and the bounds. */
#include <math.h>
#include <string.h>

#include "rows.h"
#include "suite.h"

#define NO_LIMIT SIZE_MAX
/* Of a block with one key of one byte and no rest, before its columns. */
#define HEAD (8 + 9 + 1 + 9)

static Rows *new_rows(size_t count, size_t columns, size_t text_size)
{
    Rows *rows = rows_new(count, columns, count + text_size);
    for (size_t row = 0; row < count; row++)
        rows_set_key(rows, row, 7, "k", 1);
    ck_assert_int_eq(kernel_span_sort(&rows->span, rows->entries), 0);
    return rows;
}

static int64_t put(Rows *rows, size_t place, const KernelColumn *column)
{
    return kernel_span_put(&rows->span, place, 0, rows->text_used, column);
}

static const struct {
    KernelKind kind;
    int64_t given;
    int64_t kept;
} NARROWED[] = {{KERNEL_BOOLEAN, 256, 1},
                {KERNEL_TINYINT, 384, -128},
                {KERNEL_SMALLINT, 70000, 4464},
                {KERNEL_INT, INT64_C(4294967295), -1},
                {KERNEL_BIGINT, INT64_MIN, INT64_MIN},
                {KERNEL_DECIMAL, -999, -999}};

START_TEST(a_number_is_cut_to_its_type)
{
    g_autoptr(Rows) rows = new_rows(1, 1, 0);
    KernelColumn column = rows_column(NARROWED[_i].kind, &NARROWED[_i].given, 1);
    column.precision = 3;
    ck_assert_int_eq(put(rows, 0, &column), 1);
    ck_assert_int_eq((int64_t)rows->span.words[KERNEL_FIRST_COLUMN_WORD], NARROWED[_i].kept);
    ck_assert_uint_eq(rows->span.words[KERNEL_FIRST_COLUMN_WORD + 1], 0);
}
END_TEST

START_TEST(a_decimal_that_is_too_long_is_null_and_a_nan_is_javas)
{
    g_autoptr(Rows) rows = new_rows(1, 66, 0);
    KernelColumn decimal = rows_column(KERNEL_DECIMAL, &(int64_t){-1000}, 1);
    decimal.precision = 3;
    KernelColumn real = rows_column(KERNEL_FLOAT, &(double){-NAN}, 1);
    put(rows, 65, &decimal);
    put(rows, 0, &real);
    const uint64_t *words = rows->span.words + KERNEL_FIRST_COLUMN_WORD;
    ck_assert_uint_eq(words[0], UINT64_C(0x7ff8000000000000));
    ck_assert_uint_eq(words[66], 0);
    ck_assert_uint_eq(words[67], 2);
}
END_TEST

static const struct {
    uint64_t range;
    size_t width;
} WIDTHS[] = {{0, 0},     {255, 1},        {256, 2},        {65535, 2},
              {65536, 4}, {UINT32_MAX, 4}, {1ULL << 32, 8}, {UINT64_MAX, 8}};

START_TEST(numbers_take_the_least_width_that_holds_their_range)
{
    uint64_t values[] = {(uint64_t)INT64_MIN + WIDTHS[_i].range, (uint64_t)INT64_MIN};
    g_autoptr(Rows) rows = new_rows(2, 1, 0);
    KernelColumn column = rows_column(KERNEL_BIGINT, values, 2);
    put(rows, 0, &column);
    uint8_t out[100];
    size_t count;
    KernelLayout layout = {&(uint8_t){KERNEL_BIGINT}, TRUE, NO_LIMIT};
    ck_assert_int_eq(
        kernel_block_pack(&rows->span, &layout, rows->entries, 2, out, sizeof out, &count),
        HEAD + 9 + 2 * WIDTHS[_i].width);
    ck_assert_uint_eq(out[HEAD], WIDTHS[_i].width);
    ck_assert_mem_eq(out + HEAD + 1, &values[1], 8);
    ck_assert_mem_eq(out + HEAD + 9, &WIDTHS[_i].range, WIDTHS[_i].width);
}
END_TEST

static KernelColumn new_texts(const int32_t *starts, const int32_t *lengths)
{
    static const uint8_t nulls[] = {0, 1, 0};
    KernelColumn column = rows_column(KERNEL_TEXT, "abcde", 3);
    column.text_size = 5;
    column.starts = starts;
    column.lengths = lengths;
    column.nulls = nulls;
    return column;
}

START_TEST(a_block_is_refused_in_any_room_that_is_too_small)
{
    g_autoptr(Rows) rows = new_rows(3, 1, 5);
    KernelColumn column = new_texts((int32_t[]){3, 99, 0}, (int32_t[]){2, 99, 3});
    ck_assert_int_eq(put(rows, 0, &column), 8);
    KernelLayout layout = {&(uint8_t){KERNEL_TEXT}, TRUE, NO_LIMIT};
    const size_t size = HEAD + 9 + 3 + 3 + 5;
    for (size_t room = 1; room <= size; room++) {
        g_autofree uint8_t *out = g_malloc(room);
        size_t count;
        ck_assert_int_eq(
            kernel_block_pack(&rows->span, &layout, rows->entries, 3, out, room, &count),
            room < size ? KERNEL_REFUSED : (int64_t)size);
        if (room == size)
            ck_assert_mem_eq(out + HEAD + 9, "\0\1\0\2\0\3deabc", 11);
    }
}
END_TEST

START_TEST(a_value_outside_its_arrays_is_refused)
{
    g_autoptr(Rows) rows = new_rows(3, 1, 5);
    const int32_t starts[][3] = {{4, 0, 0}, {-1, 0, 0}, {0, 0, 0}, {INT32_MAX, 0, 0}, {0, 0, 0}};
    const int32_t lengths[][3] = {{2, 0, 0}, {1, 0, 0}, {-1, 0, 0}, {INT32_MAX, 0, 0}, {5, 0, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(starts); i++) {
        KernelColumn column = new_texts(starts[i], lengths[i]);
        ck_assert_int_eq(put(rows, 0, &column), KERNEL_REFUSED);
    }
    KernelColumn numbers = rows_column(KERNEL_INT, (int64_t[]){1, 2, 3}, 3);
    ck_assert_int_eq(put(rows, 1, &numbers), KERNEL_REFUSED);
    ck_assert_int_eq(kernel_span_put(&rows->span, 0, 1, 0, &numbers), KERNEL_REFUSED);
    numbers.places = (int32_t[]){0, 3, 1};
    ck_assert_int_eq(put(rows, 0, &numbers), KERNEL_REFUSED);
    numbers.places = (int32_t[]){0, -1, 1};
    ck_assert_int_eq(put(rows, 0, &numbers), KERNEL_REFUSED);
}
END_TEST

static size_t count_first_block(const Rows *rows, bool one_key, size_t most_weight)
{
    static uint8_t out[20 * KERNEL_BLOCK_ROWS];
    size_t count = 0;
    ck_assert_int_gt(kernel_block_pack(&rows->span, &(KernelLayout){NULL, one_key, most_weight},
                                       rows->entries, rows->span.rows, out, sizeof out, &count),
                     0);
    return count;
}

START_TEST(a_block_ends_with_its_hash_its_key_its_weight_or_a_batchs_rows)
{
    g_autoptr(Rows) rows = rows_new(6, 0, 6);
    for (size_t row = 0; row < 6; row++)
        rows_set_key(rows, row, row < 5 ? 1 : 2, row < 3 ? "a" : "b", 1);
    kernel_span_sort(&rows->span, rows->entries);
    ck_assert_uint_eq(count_first_block(rows, false, NO_LIMIT), 5);
    ck_assert_uint_eq(count_first_block(rows, true, NO_LIMIT), 3);
    ck_assert_uint_eq(count_first_block(rows, true, 2), 2);
    ck_assert_uint_eq(count_first_block(rows, true, 0), 1);
    g_autoptr(Rows) many = new_rows(KERNEL_BLOCK_ROWS + 1, 0, 0);
    ck_assert_uint_eq(count_first_block(many, true, NO_LIMIT), KERNEL_BLOCK_ROWS);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_number_is_cut_to_its_type, 0, G_N_ELEMENTS(NARROWED));
    tcase_add_test(tests, a_decimal_that_is_too_long_is_null_and_a_nan_is_javas);
    tcase_add_loop_test(tests, numbers_take_the_least_width_that_holds_their_range, 0,
                        G_N_ELEMENTS(WIDTHS));
    tcase_add_test(tests, a_block_is_refused_in_any_room_that_is_too_small);
    tcase_add_test(tests, a_value_outside_its_arrays_is_refused);
    tcase_add_test(tests, a_block_ends_with_its_hash_its_key_its_weight_or_a_batchs_rows);
}
