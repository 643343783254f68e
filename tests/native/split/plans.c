/* What a whole decision says of its split plan. */
#include "planner/scene.h"
#include "split/ranges.h"
#include "split/split.h"
#include "suite.h"

static Scene *new_scene(guint keys, gdouble hot)
{
    Scene *scene = scene_new(keys, hot);
    scene_set(scene, "/settings", "{}");
    scene_set(scene, "/split",
              "{'insert':'INSERT INTO t','query':'SELECT * FROM s','columns':['v','k'],"
              "'keys':[{'column':1}],'counters':{'spare':1000}}");
    return scene;
}

static guint count_ranges(const Scene *scene)
{
    return ballast_json_length(scene_get(scene, "/record/split/ranges"));
}

START_TEST(routing_beats_a_split_on_a_hot_partition)
{
    g_autoptr(Scene) scene = new_scene(61, 0.9);
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/split/better", "routing"));
    ck_assert(scene_says(scene, "/record/split/ranges/0/last", "k=key0"));
    ck_assert_uint_eq(count_ranges(scene), 2);
    ck_assert_str_eq(json_object_get_string(scene_get(scene, "/record/split/batches/1")),
                     "INSERT INTO t SELECT * FROM (SELECT * FROM s) ballast_rows "
                     "WHERE CAST(`k` AS string) >= 'key1'");
    ck_assert(scene_says(scene, "/record/split/multi_insert", ">= 'key1' DISTRIBUTE BY `k`"));
}
END_TEST

START_TEST(a_split_beats_a_plan_that_is_held_to_its_buckets)
{
    g_autoptr(Scene) scene = new_scene(80, 1.0 / 80);
    scene_set(scene, "/insert/plan", "{'shape':'bucket-locked','reducers':4}");
    scene_set(scene, "/insert/buckets", "4");
    scene_set(scene, "/insert/plan/no_route", "'buckets'");
    scene_set(scene, "/insert/refusals/sort", "'no hook'");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/split/better", "split"));
    ck_assert_int_eq(scene_number(scene, "/record/split/predicted/reducers"), 32);
    ck_assert_int_eq(scene_number(scene, "/record/split/predicted/gain"), 8);
    ck_assert(!scene_says(scene, "/record/split/multi_insert", "DISTRIBUTE"));

    scene_set(scene, "/hive/slots", "4");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/split/better", "neither"));
}
END_TEST

START_TEST(ranges_follow_the_limits_only_so_far)
{
    g_autoptr(Scene) scene = new_scene(1500, 0.5);
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/split/fits_limits", "true"));
    ck_assert_uint_eq(count_ranges(scene), 16);

    scene_set(scene, "/hive/limits/hive.exec.max.dynamic.partitions.pernode/value", "10");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/no_split", "32 ranges"));
    ck_assert(!scene_get(scene, "/record/split"));
}
END_TEST

START_TEST(the_counters_bound_the_branches)
{
    g_autoptr(Scene) scene = new_scene(80, 1.0 / 80);
    scene_set(scene, "/split/always_sorts", "true");
    scene_set(scene, "/split/counters", "{'spare':88,'statistics':true}");
    scene_decide(scene);
    ck_assert_uint_eq(count_ranges(scene), 5);
    ck_assert(scene_get(scene, "/record/split/multi_insert"));

    scene_set(scene, "/split/counters/copies", "3");
    scene_decide(scene);
    ck_assert_uint_eq(count_ranges(scene), 3);

    scene_set(scene, "/split/counters", "null"); /* as in a request that an older bridge saved */
    scene_decide(scene);
    ck_assert_uint_eq(count_ranges(scene), 4);

    scene_set(scene, "/split/counters", "{'spare':10}");
    scene_decide(scene);
    ck_assert_uint_eq(count_ranges(scene), BALLAST_SPLIT_RANGES);
    ck_assert(!scene_get(scene, "/record/split/multi_insert"));
    ck_assert(scene_says(scene, "/record/split/no_multi_insert", "counters"));

    scene_set(scene, "/split/counters", "{'spare':1}");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/no_split", "counters"));
}
END_TEST

START_TEST(the_branches_share_the_limit_on_files)
{
    g_autoptr(Scene) scene = new_scene(80, 1.0 / 80);
    scene_set(scene, "/hive/limits/hive.exec.max.created.files/value", "50");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/split/no_multi_insert", "files"));
    ck_assert(scene_get(scene, "/record/split/batches/1"));
}
END_TEST

START_TEST(hidden_values_make_no_plan)
{
    g_autoptr(Scene) scene = new_scene(10, 0.5);
    scene_set(scene, "/private_values", "true");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/no_split", "hidden"));
    ck_assert(!scene_get(scene, "/record/split"));
    ck_assert(!scene_says(scene, "/record", "key1") && !scene_says(scene, "/lines", "key1"));
}
END_TEST

START_TEST(the_text_is_bounded)
{
    g_autoptr(Scene) scene = new_scene(80, 1.0 / 80);
    g_autofree gchar *filler = g_strnfill(BALLAST_SPLIT_MAX_TEXT / 10, 'x');
    g_autofree gchar *json = g_strconcat("'", filler, "'", NULL);
    scene_set(scene, "/split/query", json);
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/no_split", "too long"));
    ck_assert(!scene_get(scene, "/record/split"));
}
END_TEST

START_TEST(a_statement_that_would_not_read_as_it_runs_gets_no_plan)
{
    g_autoptr(Scene) scene = new_scene(10, 0.5);
    scene_set(scene, "/split/query", "'SELECT * FROM `s\\u202e`'");
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record/no_split", "invisible"));
    ck_assert(!scene_get(scene, "/record/split"));
}
END_TEST

START_TEST(one_partition_needs_no_plan_and_no_excuse)
{
    g_autoptr(Scene) scene = new_scene(1, 1);
    scene_decide(scene);
    ck_assert(!scene_get(scene, "/record/split") && !scene_get(scene, "/record/no_split"));
}
END_TEST

START_TEST(a_section_of_any_shape_is_survived)
{
    static const gchar *const sections[] = {"7", "{'keys':[{'column':9}],'columns':['k']}",
                                            "{'keys':[{'column':0}],'columns':[null]}",
                                            "{'keys':{},'tail':3}"};
    g_autoptr(Scene) scene = new_scene(10, 0.5);
    for (guint i = 0; i < G_N_ELEMENTS(sections); i++) {
        scene_set(scene, "/split", sections[i]);
        ck_assert_str_eq(scene_decide(scene), "balanced");
        ck_assert(!scene_get(scene, "/record/split"));
    }
    scene_set(scene, "/insert/made", "['split']");
    scene_set(scene, "/insert/branch", "1");
    scene_set(scene, "/insert/kept", "{'split':{'plan':3}}");
    ck_assert_str_ne(scene_decide(scene), "error");
    ck_assert(!scene_get(scene, "/record/split"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, routing_beats_a_split_on_a_hot_partition);
    tcase_add_test(tests, a_split_beats_a_plan_that_is_held_to_its_buckets);
    tcase_add_test(tests, ranges_follow_the_limits_only_so_far);
    tcase_add_test(tests, the_counters_bound_the_branches);
    tcase_add_test(tests, the_branches_share_the_limit_on_files);
    tcase_add_test(tests, hidden_values_make_no_plan);
    tcase_add_test(tests, the_text_is_bounded);
    tcase_add_test(tests, a_statement_that_would_not_read_as_it_runs_gets_no_plan);
    tcase_add_test(tests, one_partition_needs_no_plan_and_no_excuse);
    tcase_add_test(tests, a_section_of_any_shape_is_survived);
}
