/* The analyzer hook's first question, which has only what the bridge knows at no cost. */
#include "protocol/protocol.h"
#include "suite.h"

static const struct {
    const gchar *outline;
    const gchar *min_bytes;
    const gchar *no_trial;
} CASES[] = {
    {"'reads_tables': true", "1", NULL},
    {"'reads_tables': false", "0", NULL},
    {"'reads_tables': false", "1", "it reads no table"},
    {"'explain_analyze': true, 'recompiled': true", "0", "EXPLAIN ANALYZE runs the original text"},
    {"'recompiled': true", "0", "Hive is compiling the statement a second time"},
    {"'hook_follows': true", "0",
     "another hook follows Ballast's in hive.semantic.analyzer.hook, and might change the "
     "statement"},
};

START_TEST(an_outline_may_rule_a_trial_out_and_never_asks_for_one)
{
    g_autofree gchar *text = g_strdup_printf("{'version': 2, 'hook': 'analyzer', 'settings': "
                                             "{'ballast.min.bytes': '%s'}, 'outline': {%s}}",
                                             CASES[_i].min_bytes, CASES[_i].outline);
    g_autoptr(json_object) request = json_tokener_parse(text);
    g_autoptr(json_object) reply = ballast_answer(request, NULL);
    ck_assert_pstr_eq(ballast_json_text(reply, "no_trial", NULL), CASES[_i].no_trial);
    ck_assert(!ballast_json_get(reply, "error") && !ballast_json_get(reply, "try"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_outline_may_rule_a_trial_out_and_never_asks_for_one, 0,
                        G_N_ELEMENTS(CASES));
}
