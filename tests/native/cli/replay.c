/* `ballast replay`, on requests that the library itself has saved. */
#include "../decide/scene.h"
#include "spawn.h"

#include <glib/gstdio.h>

/* Leaves the request in `saved.json`, and returns the scene with its reply. */
static Scene *save(void)
{
    Scene *scene = scene_new(20, 0.9);
    scene_set(scene, "/server_settings/ballast.request.dir", "'.'");
    ck_assert_str_eq(scene_decide(scene), "balanced");
    json_object *record = scene_get(scene, "/record");
    ck_assert_int_eq(g_rename(ballast_json_text(record, "request_file", ""), "saved.json"), 0);
    json_object_object_del(record, "request_file");
    return scene;
}

START_TEST(the_decision_is_the_same_with_no_host)
{
    g_autoptr(Scene) scene = save();
    ck_assert_int_eq(ballast("replay --json saved.json"), 0);
    g_autoptr(json_object) logged =
        json_tokener_parse(json_object_to_json_string(scene_get(scene, "/record")));
    ck_assert(json_object_equal(last.json, logged));
    ck_assert_int_eq(ballast("replay saved.json"), 0);
    assert_has(last.out, "k=key0 holds 90%");
    assert_has(last.out, "Outcome: applied.");
}
END_TEST

START_TEST(other_settings_give_another_decision)
{
    scene_free(save());
    ck_assert_int_eq(ballast("replay --json --set ' ballast.reducers = 7 ' "
                             "--set ballast.mode=ADVISE saved.json"),
                     0);
    assert_at("/reducers", "7");
    assert_at("/outcome", "advised");
}
END_TEST

START_TEST(a_request_as_windows_saves_it_is_the_same)
{
    g_autoptr(Scene) scene = save();
    g_autoptr(json_object) request = json_object_from_file("saved.json");
    g_autoptr(GString) text =
        g_string_new(json_object_to_json_string_ext(request, JSON_C_TO_STRING_PRETTY));
    g_string_replace(text, "\n", "\r\n", 0);
    write_text("windows.json",
               g_string_append(g_string_prepend(text, "\xef\xbb\xbf"), "\r\n")->str);
    ck_assert_int_eq(ballast("replay --json windows.json"), 0);
    assert_at("/reducers", json_object_get_string(scene_get(scene, "/record/reducers")));
}
END_TEST

/* Hive wrote this one, in the first format. Its evidence is the metastore's and the evaluator's. */
START_TEST(a_request_of_format_1_opens)
{
    ck_assert_int_eq(ballast("replay --json \"$BALLAST_STORED/request-1.json\""), 0);
    assert_at("/evidence", "source-partitions");
    assert_at("/hottest/0/partition", "month=2024-02");
    assert_at("/rows", "1000");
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
    g_autoptr(Scene) scene = save();
    write_text("decision.json", json_object_to_json_string(scene_get(scene, "/record")));
    write_text("cut.json", "{\"version\":1,");
    write_utf16("utf16.json", "{}");
    g_autofree gchar *line = g_strconcat("replay ", refusals[_i].arguments, NULL);
    ck_assert_int_eq(ballast(line), refusals[_i].status);
    assert_has(last.err, refusals[_i].message);
}
END_TEST

START_TEST(a_folder_that_is_missing_costs_only_the_file)
{
    g_autoptr(Scene) scene = scene_new(20, 0.9);
    scene_set(scene, "/server_settings/ballast.request.dir", "'absent'");
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert(scene_says(scene, "/lines", "was not saved"));
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, the_decision_is_the_same_with_no_host);
    tcase_add_test(tests, other_settings_give_another_decision);
    tcase_add_test(tests, a_request_as_windows_saves_it_is_the_same);
    tcase_add_test(tests, a_request_of_format_1_opens);
    tcase_add_loop_test(tests, a_refusal_names_its_cause, 0, G_N_ELEMENTS(refusals));
    tcase_add_test(tests, a_folder_that_is_missing_costs_only_the_file);
}
