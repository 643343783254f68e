/* Which values become bounds, in what order, and how they are written. */
#include "base/quote.h"
#include "split/key.h"
#include "suite.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastSplitKey, ballast_split_key_clear)

static gboolean init(BallastSplitKey *key, const gchar *type, const gchar *default_partition)
{
    return ballast_split_key_init(
        key, &(BallastKeySpec){"k", type, "c", default_partition, NULL, FALSE, FALSE});
}

static const gchar *const PLACES[][3] = {
    {"tinyint", "-128", "-128"},
    {"tinyint", "128", NULL},
    {"int", "1 OR true", NULL},
    {"bigint", "9007199254740993", "9007199254740993"},
    {"decimal(5,2)", "-001.50", "-1.5"},
    {"decimal(5,2)", "-0.00", "0"},
    {"decimal(5,2)", "1000", NULL},
    {"decimal(5,2)", "1.001", NULL},
    {"double", "NaN", NULL},
    {"double", "-Infinity", NULL},
    {"double", "-0.0", "0"},
    {"float", "1.0E10", "10000000000"},
    {"boolean", "true", "1"},
    {"date", "2021-02-29", NULL},
    {"date", "2020-01", NULL},
    {"date", "0001-01-01", "1583-01-01"},
    {"timestamp", "2020-01-01 10:00:00.5", "2020-01-01 10:00:00"},
    {"char(4)", "a   ", "a"},
    {"char(4)", "    ", NULL},
    {"string", "a ", "a "},
    {"string", "DEFAULT", NULL},
    {"string", "a\U0001F600z", "a\uD7FF"},
    {"string", "a\xff", "a\uD7FF"},
};

START_TEST(bounds_have_one_spelling_or_none)
{
    g_auto(BallastSplitKey) key;
    ck_assert(init(&key, PLACES[_i][0], "DEFAULT"));
    g_autofree gchar *bound = ballast_split_key_place(&key, PLACES[_i][1]);
    ck_assert_pstr_eq(bound, PLACES[_i][2]);
}
END_TEST

START_TEST(numbers_are_in_numeric_order)
{
    static const gchar *const rising[] = {NULL,   "-10", "-9.5", "-9",   "-0.05", "0",
                                          "0.05", "0.5", "9",    "9.01", "10"};
    g_auto(BallastSplitKey) key;
    ck_assert(init(&key, "decimal(5,2)", "DEFAULT"));
    for (guint a = 0; a < G_N_ELEMENTS(rising); a++) {
        for (guint b = 0; b < G_N_ELEMENTS(rising); b++)
            ck_assert_int_eq(ballast_split_key_compare(&key, rising[a], rising[b]) < 0, a < b);
    }
}
END_TEST

START_TEST(a_default_partition_that_no_condition_finds_is_refused)
{
    static const gchar *const named[][2] = {
        {"double", "0"}, {"decimal(3,1)", "0"}, {"boolean", "false"}, {"date", "0001-01-01"}};
    for (guint i = 0; i < G_N_ELEMENTS(named); i++) {
        g_auto(BallastSplitKey) key;
        ck_assert(!init(&key, named[i][0], named[i][1]));
    }
}
END_TEST

START_TEST(only_an_integer_that_may_overflow_is_wrapped)
{
    g_auto(BallastSplitKey) narrow;
    g_auto(BallastSplitKey) wide;
    BallastKeySpec spec = {
        "k",   "smallint", "c", "DEFAULT", (const gchar *[]){"string", "tinyint", NULL},
        FALSE, FALSE};
    ck_assert(ballast_split_key_init(&narrow, &spec));
    ck_assert_str_eq(narrow.sql, "CAST(`c` AS smallint)");
    spec.made_from = (const gchar *[]){"int", NULL};
    ck_assert(ballast_split_key_init(&wide, &spec));
    ck_assert_str_eq(wide.sql, "pmod(CAST(`c` AS smallint) + 32768L, 65536L) - 32768L");
}
END_TEST

START_TEST(nothing_escapes_its_quotes)
{
    g_autofree gchar *name = ballast_quote_name("a`b");
    g_autofree gchar *text = ballast_quote_text("'\\;${x}\n\U0001F600");
    ck_assert_str_eq(name, "`a``b`");
    ck_assert_str_eq(text, "'\\u0027\\u005c\\u003b\\u0024{x}\\u000a\\ud83d\\ude00'");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, bounds_have_one_spelling_or_none, 0, G_N_ELEMENTS(PLACES));
    tcase_add_test(tests, numbers_are_in_numeric_order);
    tcase_add_test(tests, a_default_partition_that_no_condition_finds_is_refused);
    tcase_add_test(tests, only_an_integer_that_may_overflow_is_wrapped);
    tcase_add_test(tests, nothing_escapes_its_quotes);
}
