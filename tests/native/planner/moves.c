/* When merge and unsort are chosen, and ballast.moves.off. */
#include <string.h>

#include "protocol/protocol.h"
#include "scene.h"
#include "suite.h"

static Scene *new_trial(guint keys, gdouble hot, const gchar *plan)
{
    Scene *scene = scene_new(keys, hot);
    scene_set(scene, "/compiling", "true");
    scene_set(scene, "/authorized", "true");
    scene_set(scene, "/insert/plan", plan);
    return scene;
}

/* Mappers leave many small files in a few partitions, files are dear, and so is a shuffle that
 * cannot spread the hot one. */
static Scene *for_merge(void)
{
    Scene *scene = new_trial(5, 0.9, "{'shape':'map-only','no_spread':'of a window'}");
    scene_set(scene, "/hive/split_bytes", "10000000");
    scene_set(scene, "/settings/ballast.file.cost.bytes", "'4MB'");
    return scene;
}

static Scene *for_sort(void)
{
    return new_trial(61, 0.9, "{'shape':'distributed','reducers':4}");
}

static Scene *for_route(void)
{
    return scene_new(61, 0.9);
}

static Scene *for_skip_merge(void)
{
    Scene *scene = scene_new(610, 0.9);
    scene_set(scene, "/insert/merges", "true");
    return scene;
}

static Scene *for_split(void)
{
    Scene *scene = new_trial(80, 1.0 / 80, "{'shape':'bucket-locked','reducers':4}");
    scene_set(scene, "/insert/buckets", "4");
    scene_set(scene, "/settings/ballast.split", "'apply'");
    scene_set(scene, "/split",
              "{'insert':'INSERT INTO t','query':'SELECT * FROM s','columns':['v','k'],"
              "'keys':[{'column':1}],'counters':{'spare':1000}}");
    return scene;
}

/* A sample never lets unsort win, so this is a real request whose evidence is exact statistics.
 * With one slot, no routing gains. */
static Scene *for_unsort(void)
{
    Scene *scene = scene_new(0, 0);
    g_autofree gchar *path = g_build_filename(g_getenv("BALLAST_STORED"), "request-1.json", NULL);
    json_object_put(scene->request);
    scene->request = json_object_from_file(path);
    scene_set(scene, "/settings", "{'ballast.min.bytes':'0'}");
    scene_set(scene, "/compiling", "true");
    scene_set(scene, "/insert/refusals", "{'lanes':'of this scene','batch':'of this scene'}");
    scene_set(scene, "/insert/orc_columns", "1");
    scene_set(scene, "/hive/merge_under", "16000000");
    scene_set(scene, "/hive/slots", "1");
    return scene;
}

START_TEST(many_small_files_in_few_partitions_are_merged)
{
    g_autoptr(Scene) scene = for_merge();
    ck_assert_str_eq(scene_decide(scene), "merged");
    ck_assert_str_eq(scene_moves(scene), "merge");
    ck_assert(10 * ballast_json_number(scene_candidate(scene, "merge"), "files") <
              ballast_json_number(scene_candidate(scene, ""), "files"));
    ck_assert(scene_says(scene, "/lines", "had Hive merge the small files"));
}
END_TEST

static const gchar *const NO_MERGE[][2] = {
    {"/settings/ballast.file.cost.bytes", "'0'"}, /* small files do no harm */
    {"/hive/merge_under", "1"},                   /* Hive would find none small */
    {"/insert/merges", "true"},                   /* Hive merges already */
    {"/insert/buckets", "4"},
    {"/insert/refusals/merge", "'it is not ORC'"},
    {"/insert/plan", "{'shape':'sorted','reducers':4}"},
    {"/compiling", "false"}, /* it is too late */
};

START_TEST(a_merge_that_is_useless_or_barred_is_not_chosen)
{
    g_autoptr(Scene) scene = for_merge();
    scene_set(scene, NO_MERGE[_i][0], NO_MERGE[_i][1]);
    ck_assert_str_ne(scene_decide(scene), "merged");
    ck_assert_str_ne(scene_moves(scene), "merge");
}
END_TEST

/* Each move, a scene that it wins, and a way to write its name. */
static const struct {
    const gchar *move;
    Scene *(*new_scene)(void);
    const gchar *setting;
} WINNERS[] = {
    {"merge", for_merge, "'merge'"},
    {"sort", for_sort, "' SORT '"},
    {"unsort", for_unsort, "'UnSort'"},
    {"route", for_route, "'merge, Route'"},
    {"skip-merge", for_skip_merge, "',Skip-Merge,\\r\\n\\tsplit,'"},
    {"split", for_split, "'unsort split'"},
};

START_TEST(a_move_that_is_off_is_never_made)
{
    const gchar *move = WINNERS[_i].move;
    g_autoptr(Scene) scene = WINNERS[_i].new_scene();
    scene_decide(scene);
    ck_assert_int_ge(ballast_json_find(scene_get(scene, "/record/moves"), move), 0);
    const gchar *winner = scene_moves(scene);
    scene_set(scene, "/settings/ballast.moves.off", WINNERS[_i].setting);
    ck_assert_str_ne(scene_decide(scene), "error");
    ck_assert_int_lt(ballast_json_find(scene_get(scene, "/record/moves"), move), 0);
    g_autofree gchar *refusal = g_strconcat("ballast.moves.off has ", move, NULL);
    ck_assert_str_eq(scene_refusal(scene, winner), refusal);
}
END_TEST

START_TEST(the_cause_says_that_the_faster_plan_is_off)
{
    g_autoptr(Scene) scene = for_route();
    scene_set(scene, "/server_settings/ballast.moves.off", "'route'");
    ck_assert_str_eq(scene_decide(scene), "off");
    ck_assert(scene_says(scene, "/record/outcome", "declined"));
    ck_assert(scene_says(scene, "/lines", "ballast.moves.off has route"));
    ck_assert_ptr_null(scene_get(scene, "/edits/route"));
}
END_TEST

START_TEST(unsort_is_refused_if_it_leaves_many_small_files)
{
    g_autoptr(Scene) scene = for_unsort();
    ck_assert_str_eq(scene_decide(scene), "unsorted");
    scene_set(scene, "/hive/slots", "8");
    scene_set(scene, "/hive/split_bytes", "100");
    scene_decide(scene);
    ck_assert(strstr(scene_refusal(scene, "unsort"), "most of them small"));
}
END_TEST

static const gchar *const HOOKS[] = {"settings", "analyzer", "pre-execution"};

START_TEST(a_name_that_is_no_moves_is_an_error)
{
    g_autoptr(json_object) request =
        json_tokener_parse("{'version':2,'settings':{'ballast.moves.off':'sort, Rout'}}");
    ballast_json_set_text(request, "hook", HOOKS[_i]);
    g_autoptr(json_object) reply = ballast_answer(request, NULL);
    const gchar *error = ballast_json_text(reply, "error", "");
    ck_assert(g_str_has_prefix(error, "ballast.moves.off: 'rout' is not a move"));
    for (const BallastMove *const *move = ballast_moves; *move; move++)
        ck_assert(strstr(error, (*move)->name));
    ck_assert_ptr_null(ballast_json_get(reply, "edits"));
}
END_TEST

/* Hive's one reducer and the one that deletes fill two slots. */
static const struct {
    const gchar *slots, *deleters, *cause;
    gint reducers;
} UPDATES[] = {{"2", "0", "balanced", 2},
               {"2", "1", "slots", 1},
               {"8", "1", "balanced", 7},
               {"8", "40", "balanced", 4}};

START_TEST(the_deletes_of_an_update_hold_up_to_half_of_the_slots)
{
    g_autoptr(Scene) scene = for_route();
    scene_set(scene, "/insert/plan", "{'shape':'sorted','reducers':1,'no_lanes':'it updates'}");
    scene_set(scene, "/hive/bytes_per_reducer", "2000000000");
    scene_set(scene, "/hive/slots", UPDATES[_i].slots);
    scene_set(scene, "/insert/deleters", UPDATES[_i].deleters);
    ck_assert_str_eq(scene_decide(scene), UPDATES[_i].cause);
    ck_assert_int_eq(scene_number(scene, "/record/reducers"), UPDATES[_i].reducers);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_deletes_of_an_update_hold_up_to_half_of_the_slots, 0,
                        G_N_ELEMENTS(UPDATES));
    tcase_add_test(tests, many_small_files_in_few_partitions_are_merged);
    tcase_add_loop_test(tests, a_merge_that_is_useless_or_barred_is_not_chosen, 0,
                        G_N_ELEMENTS(NO_MERGE));
    tcase_add_loop_test(tests, a_move_that_is_off_is_never_made, 0, G_N_ELEMENTS(WINNERS));
    tcase_add_test(tests, unsort_is_refused_if_it_leaves_many_small_files);
    tcase_add_test(tests, the_cause_says_that_the_faster_plan_is_off);
    tcase_add_loop_test(tests, a_name_that_is_no_moves_is_an_error, 0, G_N_ELEMENTS(HOOKS));
}
