/* Names, values and types from outside cannot break out of a suggested statement. */
#include "advise/sql.h"
#include "suite.h"

START_TEST(a_name_keeps_its_backticks)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ballast_sql_table(out, "select", "a`; drop");
    ck_assert_str_eq(out->str, "`select`.`a``; drop`");
}
END_TEST

static const gchar *const VALUES[][3] = {
    {"-12", "bigint", "-12"},
    {"12", "string", "'12'"},
    {"1 OR 1", "int", "'1 OR 1'"},
    {"a\xe2\x80\x8f\xc2\x9b\xf3\xa0\x80\x81", "string", "'a\\u200f\\u009b\\udb40\\udc01'"},
    {"Zürich", "string", "'Zürich'"},
    {"'\\${x};\n", "string", "'\\u0027\\u005c\\u0024{x}\\u003b\\u000a'"},
};

START_TEST(a_value_is_one_literal)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ballast_sql_value(out, VALUES[_i][0], VALUES[_i][1]);
    ck_assert_str_eq(out->str, VALUES[_i][2]);
}
END_TEST

static const gchar *const TYPES[][2] = {
    {"decimal(9,2)", "decimal(9,2)"},
    {"array<struct<from:int,a b:map<int,date>>>", "array<struct<`from`:int,`a b`:map<int,date>>>"},
    {"", NULL},
    {"<derived from deserializer>", NULL},
    {"int) LOCATION (x", NULL},
    {"int, more int", NULL},
    {"int; DROP TABLE t", NULL},
    {"array<int", NULL},
};

START_TEST(a_type_is_one_type)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ck_assert_pstr_eq(ballast_sql_type(out, TYPES[_i][0]) ? out->str : NULL, TYPES[_i][1]);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_name_keeps_its_backticks);
    tcase_add_loop_test(tests, a_value_is_one_literal, 0, G_N_ELEMENTS(VALUES));
    tcase_add_loop_test(tests, a_type_is_one_type, 0, G_N_ELEMENTS(TYPES));
}
