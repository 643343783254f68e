/* `ballast replay`, on requests that the library itself has saved. */
#include "protocol/protocol.h"
#include "spawn.h"

#include <glib/gstdio.h>

/* Answers a request that Hive made, with a folder to save it in. Returns its one decision. */
static json_object *decide(const gchar *folder)
{
    g_autofree gchar *path = g_build_filename(g_getenv("BALLAST_STORED"), "request-2.json", NULL);
    g_autoptr(json_object) request = json_object_from_file(path);
    ballast_json_set_text(ballast_json_get(request, "server_settings"), "ballast.request.dir",
                          folder);
    g_autoptr(json_object) reply = ballast_answer(request, NULL);
    json_object *decision = ballast_json_at(ballast_json_get(reply, "decisions"), 0);
    ck_assert_str_eq(ballast_json_text(ballast_json_get(decision, "record"), "cause", ""),
                     "balanced");
    return json_object_get(decision);
}

/* Leaves the request in `saved.json`, and returns the record for the log. */
static json_object *save(void)
{
    g_autoptr(json_object) decision = decide(".");
    json_object *record = ballast_json_get(decision, "record");
    ck_assert_int_eq(g_rename(ballast_json_text(record, "request_file", ""), "saved.json"), 0);
    json_object_object_del(record, "request_file");
    return json_object_get(record);
}

static void assert_row(const gchar *pattern)
{
    ck_assert_msg(g_regex_match_simple(pattern, last.out, G_REGEX_MULTILINE, 0),
                  "no '%s' in: %.2000s", pattern, last.out);
}

START_TEST(the_decision_is_the_same_with_no_host)
{
    g_autoptr(json_object) record = save();
    ck_assert_int_eq(ballast("replay --json saved.json"), 0);
    g_autoptr(json_object) logged = json_tokener_parse(json_object_to_json_string(record));
    ck_assert(json_object_equal(last.json, logged));
    ck_assert_int_eq(ballast("replay saved.json"), 0);
    assert_has(last.out, "k=hot holds 80%");
    assert_has(last.out, "Outcome: applied.");
}
END_TEST

START_TEST(other_settings_give_another_decision)
{
    json_object_put(save());
    ck_assert_int_eq(ballast("replay --json --set ' ballast.reducers = 7 ' "
                             "--set ballast.mode=ADVISE saved.json"),
                     0);
    assert_at("/reducers", "7");
    assert_at("/outcome", "advised");
}
END_TEST

START_TEST(a_request_as_windows_saves_it_is_the_same)
{
    g_autoptr(json_object) record = save();
    g_autoptr(json_object) request = json_object_from_file("saved.json");
    g_autoptr(GString) text =
        g_string_new(json_object_to_json_string_ext(request, JSON_C_TO_STRING_PRETTY));
    g_string_replace(text, "\n", "\r\n", 0);
    write_text("windows.json",
               g_string_append(g_string_prepend(text, "\xef\xbb\xbf"), "\r\n")->str);
    ck_assert_int_eq(ballast("replay --json windows.json"), 0);
    assert_at("/reducers", json_object_get_string(ballast_json_get(record, "reducers")));
}
END_TEST

static const gchar *const RESPELT[] = {"\\1.0", "\"\\1\""};

/* Other programs write 1.0 or "1" for 1. */
START_TEST(a_number_may_be_written_otherwise)
{
    g_autoptr(json_object) record = save();
    g_autofree gchar *text = read_text("saved.json");
    g_autoptr(GRegex) whole = g_regex_new(
        "\"(?:[^\"\\\\]|\\\\.)*+\"(*SKIP)(*FAIL)|(?<=[:,[])(\\d+)(?=[],}])", 0, 0, NULL);
    g_autofree gchar *other = g_regex_replace(whole, text, -1, 0, RESPELT[_i], 0, NULL);
    ck_assert_str_ne(other, text);
    write_text("other.json", other);
    ck_assert_int_eq(ballast("replay --json other.json"), 0);
    assert_at("/cause", "balanced");
    assert_at("/routed", json_object_get_string(ballast_json_get(record, "routed")));
}
END_TEST

/* Hive wrote this one, in the first format. Its evidence is the metastore's and the evaluator's. */
START_TEST(a_request_of_format_1_opens)
{
    ck_assert_int_eq(ballast("replay --json \"$BALLAST_STORED/request-1.json\""), 0);
    assert_at("/evidence", "source-partitions");
    assert_at("/hottest/0/partition", "month=2024-02");
    assert_at("/rows", "1000");
    assert_at("/moves/0", "route");
    assert_at("/reducers", "4");
}
END_TEST

static const gchar *const ROUTED[] = {"request-1.json", "request-2.json"};

START_TEST(the_candidates_are_a_table_with_why_each_lost)
{
    g_autofree gchar *line = g_strconcat("replay \"$BALLAST_STORED\"/", ROUTED[_i], NULL);
    ck_assert_int_eq(ballast(line), 0);
    assert_row("candidate +seconds +files +verdict\n.* route +[0-9.]+ +[0-9]+  chosen$");
    assert_row(" Hive's own plan +[0-9.]+ +[0-9]+  (no faster|[0-9.]+ s slower)$");
    assert_row(" lanes +- +-  refused: \\w+");
}
END_TEST

START_TEST(a_move_can_be_turned_off)
{
    ck_assert_int_eq(
        ballast("replay --set ballast.moves.off=Route \"$BALLAST_STORED/request-2.json\""), 0);
    assert_row(" Hive's own plan +[0-9.]+ +10  chosen$");
    assert_row(" route +- +-  refused: ballast.moves.off has route$");
    assert_has(last.out, "Outcome: declined.");
}
END_TEST

START_TEST(a_name_that_is_no_moves_is_refused)
{
    g_autofree gchar *line =
        g_strconcat("replay --set ballast.moves.off=rout \"$BALLAST_STORED\"/", ROUTED[_i], NULL);
    ck_assert_int_eq(ballast(line), 2);
    assert_has(last.err, "'rout' is not a move");
}
END_TEST

/* Its statement has a DISTRIBUTE BY of the key, and it holds the plan of a trial without that. */
START_TEST(a_request_of_the_analyzer_hook_opens)
{
    ck_assert_int_eq(ballast("replay \"$BALLAST_STORED/request-2-analyzer.json\""), 0);
    assert_row("candidate +seconds +files +verdict\n.* sort, route,? .*  chosen$");
}
END_TEST

static const struct {
    const gchar *arguments;
    gint status;
    const gchar *message;
} refusals[] = {
    {"absent.json", 1, "absent.json"},
    {".", 1, "not a saved request"},
    {"decision.json", 1, "ballast.request.dir"},
    {"cut.json", 1, "cut.json"},
    {"utf16.json", 1, "UTF-16"},
    {"saved.json saved.json", 2, "one FILE"},
    {"--set ballast.reducers saved.json", 2, "NAME=VALUE"},
    {"--set ballast.reducer=2 saved.json", 2, "no such setting"},
};

START_TEST(a_refusal_names_its_cause)
{
    g_autoptr(json_object) record = save();
    write_text("decision.json", json_object_to_json_string(record));
    write_text("cut.json", "{\"version\":1,");
    write_utf16("utf16.json", "{}");
    g_autofree gchar *line = g_strconcat("replay ", refusals[_i].arguments, NULL);
    ck_assert_int_eq(ballast(line), refusals[_i].status);
    assert_has(last.err, refusals[_i].message);
}
END_TEST

START_TEST(a_folder_that_is_missing_costs_only_the_file)
{
    g_autoptr(json_object) decision = decide("absent");
    assert_has(json_object_get_string(ballast_json_get(decision, "lines")), "was not saved");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, the_decision_is_the_same_with_no_host);
    tcase_add_test(tests, other_settings_give_another_decision);
    tcase_add_test(tests, a_request_as_windows_saves_it_is_the_same);
    tcase_add_loop_test(tests, a_number_may_be_written_otherwise, 0, G_N_ELEMENTS(RESPELT));
    tcase_add_test(tests, a_request_of_format_1_opens);
    tcase_add_loop_test(tests, the_candidates_are_a_table_with_why_each_lost, 0,
                        G_N_ELEMENTS(ROUTED));
    tcase_add_test(tests, a_move_can_be_turned_off);
    tcase_add_loop_test(tests, a_name_that_is_no_moves_is_refused, 0, G_N_ELEMENTS(ROUTED));
    tcase_add_test(tests, a_request_of_the_analyzer_hook_opens);
    tcase_add_loop_test(tests, a_refusal_names_its_cause, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, a_folder_that_is_missing_costs_only_the_file);
}
