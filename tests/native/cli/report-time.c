/* What `ballast report` says of time. Logs are written with ' for ". */
#include "spawn.h"

#define RECORD(table, day, fields)                                                                 \
    "{'version':1,'time':'2025-01-0" day "T00:00:00Z','query_id':'q" day "','table':'" table       \
    "'," fields "}\n"
#define RUN(table, day, seconds, fields)                                                           \
    RECORD(table, day, "'statement':'of-" table "','actual':{'seconds':" seconds "}," fields)
#define SAVED(field, basis, seconds)                                                               \
    "'" field "':{'basis':'" basis "','seconds':" seconds ",'task_seconds':1000}"
#define WASTE(seconds, remedy) "'waste':{'seconds':" seconds ",'remedy':'" remedy "'}"
#define DECLINED(cause) "'outcome':'declined','cause':'" cause "','reason':'so it is'"

// clang-format off
static const gchar week[] =
    RUN("fast", "2", "60", "'moves':['lanes']," SAVED("saved", "measured", "100"))
    RUN("fast", "1", "160", "'moves':[]," SAVED("would_save", "predicted", "70") "," WASTE("70", "Apply."))
    RUN("new", "1", "30", "'moves':['lanes']," SAVED("saved", "predicted", "20"))
    RUN("slow", "1", "50", "'moves':['sort']," SAVED("saved", "measured", "-40"))
    RUN("slow", "2", "10", "'guard':{'action':'dropped','moves':['sort'],'reason':'it lost'}")
    RECORD("stuck", "1", DECLINED("shape"))
    RUN("stuck", "1", "900", "'cause':'shape'," WASTE("300", "Drop the ORDER BY."))
    RECORD("a", "1", DECLINED("even"))
    RECORD("b", "1", DECLINED("even"))
    RUN("b", "1", "5", "'cause':'even'," WASTE("1", "Hardly worth it."));

static const gchar misjudged[] =
    RECORD("t", "1", "'outcome':'applied','rows':1000,'reducers':2,'stock':{'busiest_rows':900},"
           "'routed':{'busiest_rows':125,'rows_per_reducer':[125,125]}")
    RECORD("t", "1", "'predicted':{'rows':1000,'busiest_rows':125}," SAVED("saved", "predicted", "20")
           ",'actual':{'seconds':9,'rows':1000,'busiest_rows':720,'rows_per_reducer':[720,9]}");
// clang-format on

/* Leaves the JSON in `last`, and returns the page. */
static gchar *report(const gchar *log)
{
    g_autofree gchar *json = g_strdelimit(g_strdup(log), "'", '"');
    write_text("log", json);
    ck_assert_int_eq(ballast("report --json --html page.html log"), 0);
    assert_at("/skipped_lines", "0");
    return read_text("page.html");
}

START_TEST(it_opens_with_the_time_saved_and_keeps_predictions_apart)
{
    g_autofree gchar *page = report(week);
    assert_at("/saved/measured",
              "{ \"seconds\": 60.000, \"task_seconds\": 2000.000, \"runs\": 2 }");
    assert_at("/saved/predicted/seconds", "20.000");
    assert_at("/would_save/predicted/seconds", "70.000");
    ck_assert(strstr(page, "<b>60.0 s</b>") < strstr(page, "decisions"));
    ck_assert_int_eq(ballast("report log"), 0);
    ck_assert(
        g_str_has_prefix(last.out, "Saved 60.0 s and 2,000 task-seconds in 2 runs, measured"));
    assert_has(last.out, "\nOnly a prediction: saved 20.0 s");
    assert_has(last.out, "\nOnly a prediction: ballast.mode=apply would have saved 70.0 s");
}
END_TEST

static const gchar *const UNMEASURED[][2] = {
    {RUN("t", "1", "30", SAVED("saved", "predicted", "20")), "ballast.history.measure=true"},
    {RUN("t", "1", "30", SAVED("would_save", "predicted", "20")), "with ballast.mode=apply"},
};

START_TEST(a_prediction_is_never_the_headline)
{
    g_autofree gchar *page = report(UNMEASURED[_i][0]);
    ck_assert(strstr(page, UNMEASURED[_i][1]) < strstr(page, "20.0 s"));
    ck_assert_int_eq(ballast("report log"), 0);
    ck_assert(g_str_has_prefix(last.out, "No saving has been measured yet."));
    assert_has(last.out, UNMEASURED[_i][1]);
}
END_TEST

START_TEST(a_predicted_gain_is_at_most_the_runs_time_and_a_loss_counts)
{
    g_free(report(RUN("t", "1", "30", SAVED("saved", "predicted", "88")) RUN(
        "t", "2", "30", SAVED("saved", "predicted", "-4") ",'predicted':{'seconds':5}")));
    assert_at("/saved/predicted/seconds", "26.000");
    assert_at("/saved/predicted/runs", "2");
}
END_TEST

START_TEST(the_tables_that_gain_are_given_as_a_setting)
{
    g_autofree gchar *page = report(
        RUN("d.b", "1", "9", SAVED("would_save", "predicted", "3"))
            RUN("d.a", "1", "9", SAVED("saved", "measured", "5")) RECORD(
                "d.lost", "1",
                "'statement':'one','actual':{'seconds':9}," SAVED("saved", "measured", "5"))
                RECORD("d.lost", "1",
                       "'statement':'two','actual':{'seconds':9}," SAVED("saved", "measured", "-6"))
                    RUN("d.*", "1", "9", SAVED("saved", "measured", "5")));
    assert_at("/tables_allow", "d.a,d.b");
    assert_has(page, "<pre>ballast.tables.allow=d.a,d.b</pre>");
    ck_assert_int_eq(ballast("report log"), 0);
    assert_has(last.out, "ballast.tables.allow=d.a,d.b\n");
}
END_TEST

START_TEST(a_row_names_its_latest_run_and_has_no_remedy_if_there_is_none)
{
    g_autofree gchar *page =
        report(RUN("t", "2", "9", "'user':'etl','text':'INSERT new','waste':{'seconds':3}")
                   RUN("t", "1", "9", "'user':'etl','text':'INSERT old'," WASTE("3", "Old.")));
    assert_at("/wasteful/0/query_id", "q2");
    assert_at("/wasteful/0/remedy", NULL);
    assert_has(page, "etl, query q2: INSERT new");
    ck_assert_int_eq(ballast("report log"), 0);
    assert_has(last.out, "etl, query q2: INSERT new");
}
END_TEST

START_TEST(an_insert_that_keeps_its_writers_is_counted_under_that_cause)
{
    g_free(
        report(RECORD("t", "1", "'outcome':'applied','cause':'same-files','writers_cause':'shape'")
                   RUN("t", "1", "7", "'cause':'same-files','writers_cause':'shape'")));
    assert_at("/causes/0/cause", "shape");
    assert_at("/causes/0/seconds", "7.0000");
}
END_TEST

static const gchar *const FILTERS[][2] = {
    {"--since 2025-01-02", "2"},
    {"--until 2025-01-02", "2"},
    {"--since 2025-01-02 --until 2025-01-02", "1"},
    {"--since ' 2025-01-02 00:01 '", "1"},
    {"--until 2025-01-02t00:00", "2"},
    {"--until 2025-01-02T00:30:00+01:00", "1"},
    {"--table ' Sales.* '", "2"},
    {"--table sales.a,web.c", "2"},
    {"--table sales.a --table web.c --since 2025-01-02", "1"},
    {"--table other.*", "0"},
};

START_TEST(options_narrow_it_by_time_and_by_table)
{
    g_free(report(RUN("sales.a", "1", "1", "'moves':[]") RUN("sales.b", "2", "1", "'moves':[]")
                      RUN("web.c", "3", "1", "'moves':[]")));
    g_autofree gchar *command = g_strconcat("report --json log ", FILTERS[_i][0], NULL);
    ck_assert_int_eq(ballast(command), 0);
    assert_at("/timed_runs", FILTERS[_i][1]);
    ck_assert_double_eq(ballast_json_number(last.json, "filtered") +
                            ballast_json_number(last.json, "timed_runs"),
                        3);
}
END_TEST

static const gchar *const BAD_FILTERS[][2] = {
    {"--since yesterday", "--since=yesterday: use a day"},
    {"--until 2025-02-30", "--until=2025-02-30"},
    {"--since 2025-01-03 --until 2025-01-02", "before"},
    {"--table events", "sales.events"},
};

START_TEST(a_bad_option_is_named)
{
    g_autofree gchar *command = g_strconcat("report log ", BAD_FILTERS[_i][0], NULL);
    ck_assert_int_eq(ballast(command), 2);
    assert_has(last.err, BAD_FILTERS[_i][1]);
}
END_TEST

START_TEST(waste_that_has_ended_is_not_listed)
{
    g_autofree gchar *page = report(week);
    assert_at("/wasteful/0/remedy", "Drop the ORDER BY.");
    assert_at("/wasteful/1/table", "b");
    assert_at("/wasteful/2", NULL);
    assert_lacks(page, "Apply.");
}
END_TEST

START_TEST(an_insert_with_only_whole_batches_is_applied_and_keeps_hives_reducers)
{
    g_free(report(RECORD("t", "1",
                         "'outcome':'applied','cause':'same-files','rows':1000,'reducers':2,"
                         "'stock':{'busiest_rows':900},'routed':{'busiest_rows':125}")));
    ck_assert_int_eq(ballast("report log"), 0);
    assert_has(last.out, "90%      90%  applied");
}
END_TEST

START_TEST(causes_rank_by_time_and_not_by_count)
{
    g_autofree gchar *page = report(week);
    assert_at("/causes/0/cause", "shape");
    assert_at("/causes/1/count", "2");
    assert_has(page, "<b>shape</b><td class='n'>15.0 min");
}
END_TEST

START_TEST(regressions_and_each_statements_runs_are_shown)
{
    g_autofree gchar *page = report(week);
    assert_at("/regressions/0/table", "slow");
    assert_at("/regressions/1", NULL);
    assert_at("/guard/latest/0/message", "Dropped sort: it lost.");
    assert_at("/recurring/0/history", "[ 160.000, 60.000 ]");
    assert_has(page, "<rect class='applied' x='1.1' y='62.5'");
    ck_assert_int_eq(ballast("report log"), 0);
    assert_has(last.out, "█▄     60.0 s  fast");
}
END_TEST

START_TEST(a_contradicted_prediction_is_named_and_is_not_the_result)
{
    g_autofree gchar *page = report(misjudged);
    assert_at("/saved/predicted/seconds", "0.000");
    assert_at("/contradicted/latest/0/message", "busiest_rows: predicted 125, but it was 720.");
    assert_at("/tables/0/worst/contradicted_by/busiest_rows", "720");
    assert_lacks(page, "After: Ballast");
    ck_assert_int_eq(ballast("report log"), 0);
    assert_has(last.out, "90%      72%  applied");
}
END_TEST

START_TEST(every_text_stays_text)
{
    g_autoptr(GString) log = g_string_new(NULL);
    for (guint i = 0; i < 2; i++)
        g_string_append(log,
                        RUN("@", "1", "0",
                            "'guard':{'action':'dropped','moves':['@'],'reason':'@'},'user':'@','"
                            "text':'@'," SAVED("saved", "measured", "-1") "," WASTE("1", "@")));
    g_string_replace(log, "@", "<img>\\u001b[2J\\u202e", 0);
    g_autofree gchar *page = report(log->str);
    assert_lacks(page, "<img");
    ck_assert(!g_regex_match_simple("[^\\n\\P{C}]|\\b(nan|inf)\\b", page, 0, 0));
    ck_assert_int_eq(ballast("report log"), 0);
    ck_assert(!g_regex_match_simple("[^\\n\\P{C}]", last.out, 0, 0));
}
END_TEST

START_TEST(folding_keeps_the_longest_and_every_total)
{
    g_autoptr(GString) log = g_string_new(RUN("long", "1", "500", "'moves':[]"));
    for (guint i = 0; i < 9000; i++)
        g_string_append_printf(
            log,
            RECORD("t", "1",
                   "'statement':'%u','actual':{'seconds':1}," SAVED("saved", "measured", "2")),
            i);
    g_string_append(log, RUN("long", "2", "500", "'moves':[]"));
    g_autofree gchar *page = report(log->str);
    assert_at("/saved/measured/seconds", "18000.000");
    assert_at("/recurring/0/runs", "2");
    assert_at("/folded/statements", "2000");
    assert_has(page, "statements were folded");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, it_opens_with_the_time_saved_and_keeps_predictions_apart);
    tcase_add_loop_test(tests, a_prediction_is_never_the_headline, 0, G_N_ELEMENTS(UNMEASURED));
    tcase_add_test(tests, a_predicted_gain_is_at_most_the_runs_time_and_a_loss_counts);
    tcase_add_test(tests, the_tables_that_gain_are_given_as_a_setting);
    tcase_add_test(tests, a_row_names_its_latest_run_and_has_no_remedy_if_there_is_none);
    tcase_add_test(tests, an_insert_that_keeps_its_writers_is_counted_under_that_cause);
    tcase_add_loop_test(tests, options_narrow_it_by_time_and_by_table, 0, G_N_ELEMENTS(FILTERS));
    tcase_add_loop_test(tests, a_bad_option_is_named, 0, G_N_ELEMENTS(BAD_FILTERS));
    tcase_add_test(tests, waste_that_has_ended_is_not_listed);
    tcase_add_test(tests, an_insert_with_only_whole_batches_is_applied_and_keeps_hives_reducers);
    tcase_add_test(tests, causes_rank_by_time_and_not_by_count);
    tcase_add_test(tests, regressions_and_each_statements_runs_are_shown);
    tcase_add_test(tests, a_contradicted_prediction_is_named_and_is_not_the_result);
    tcase_add_test(tests, every_text_stays_text);
    tcase_add_test(tests, folding_keeps_the_longest_and_every_total);
}
