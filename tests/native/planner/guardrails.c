#include "scene.h"
#include "suite.h"

#define TOTAL "/edits/hive.exec.max.dynamic.partitions"
#define PER_NODE "/edits/limit-partitions/most"
#define FILES "/edits/hive.exec.max.created.files"

START_TEST(an_exact_count_is_met_and_no_more)
{
    g_autoptr(Scene) scene = scene_new(1113, 0.001);
    scene_set(scene, "/settings/ballast.min.bytes", "'1TB'");
    ck_assert_str_eq(scene_decide(scene), "small");
    ck_assert_int_eq(scene_number(scene, TOTAL), 1113);
    ck_assert_int_ge(scene_number(scene, PER_NODE), 1113 / 4);
    ck_assert_ptr_null(scene_get(scene, FILES));
}
END_TEST

START_TEST(mappers_times_partitions_may_pass_the_cap_on_files)
{
    g_autoptr(Scene) scene = scene_new(1500, 0.001);
    scene_set(scene, "/insert/plan", "{'shape':'map-only'}");
    scene_set(scene, "/insert/plan/no_route", "'mappers write'");
    scene_set(scene, "/hive/split_bytes", "10000000");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, PER_NODE), 1500);
    ck_assert_int_ge(scene_number(scene, FILES), 1500L * 108);
}
END_TEST

START_TEST(the_mappers_of_a_sorted_shuffle_write_statistics_to_files)
{
    g_autoptr(Scene) scene = scene_new(10, 0.9);
    scene_set(scene, "/hive/split_bytes", "1000000");
    scene_set(scene, "/hive/limits/hive.exec.max.created.files/value", "500");
    scene_decide(scene);
    ck_assert_int_gt(scene_number(scene, FILES), 1074);
}
END_TEST

START_TEST(tez_may_keep_twice_the_reducers_that_hive_planned)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/insert/plan", "{'shape':'sorted','reducers':2,'most_reducers':4}");
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_int_eq(scene_number(scene, "/record/stock/reducers"), 4);
}
END_TEST

START_TEST(past_the_ceiling_nothing_is_raised)
{
    g_autoptr(Scene) scene = scene_new(2001, 0.5);
    ck_assert_str_eq(scene_decide(scene), "runaway");
    ck_assert(scene_says(scene, "/record/reason", "the key k has 2,001 values"));
    ck_assert_int_eq(json_object_object_length(scene_get(scene, "/edits")), 0);
}
END_TEST

/* If stock Hive's 40 reducers could take 100 unforeseen cells each, Ballast's 4 must take them. */
START_TEST(routing_never_trips_the_limit_that_stock_would_pass)
{
    g_autoptr(Scene) scene = scene_new(10, 0.9);
    scene_set(scene, "/insert/plan/reducers", "40");
    scene_set(scene, "/hive/limits/hive.exec.max.dynamic.partitions/value", "5000");
    scene_set(scene, "/settings/ballast.reducers", "'4'");
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_int_gt(scene_number(scene, PER_NODE), 40L * 100 / 4);
}
END_TEST

START_TEST(ten_partitions_have_no_limit_raised)
{
    g_autoptr(Scene) scene = scene_new(10, 0.9);
    json_object_object_add(scene->sample, "whole", json_object_new_boolean(FALSE));
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_ptr_null(scene_get(scene, "/record/limits"));
    ck_assert_ptr_null(scene_get(scene, TOTAL));
}
END_TEST

START_TEST(a_limit_that_the_session_set_is_never_raised)
{
    g_autoptr(Scene) scene = scene_new(300, 0.9);
    scene_set(scene, "/hive/limits/hive.exec.max.dynamic.partitions.pernode",
              "{'value':50,'set_by_session':true}");
    ck_assert_str_eq(scene_decide(scene), "limit");
    ck_assert_ptr_null(scene_get(scene, PER_NODE));
    ck_assert_ptr_null(scene_get(scene, "/edits/route"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, an_exact_count_is_met_and_no_more);
    tcase_add_test(tests, mappers_times_partitions_may_pass_the_cap_on_files);
    tcase_add_test(tests, tez_may_keep_twice_the_reducers_that_hive_planned);
    tcase_add_test(tests, past_the_ceiling_nothing_is_raised);
    tcase_add_test(tests, routing_never_trips_the_limit_that_stock_would_pass);
    tcase_add_test(tests, ten_partitions_have_no_limit_raised);
    tcase_add_test(tests, a_limit_that_the_session_set_is_never_raised);
    tcase_add_test(tests, the_mappers_of_a_sorted_shuffle_write_statistics_to_files);
}
