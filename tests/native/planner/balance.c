/* The choice of the reducer count, and of whether to route or reshape at all. */
#include "scene.h"
#include "suite.h"

START_TEST(a_hot_partition_is_cut_into_files_of_a_good_size)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 32);
    ck_assert_int_le(scene_number(scene, "/record/routed/files"), 61 + 32);
}
END_TEST

START_TEST(slots_and_hives_maximum_cap_the_reducers)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/hive/slots", "10");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 10);
    scene_set(scene, "/hive/max_reducers", "7");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 7);
}
END_TEST

/* The gigabyte takes 32 s to write, and would get 32 reducers. */
START_TEST(a_reducer_must_earn_its_new_container)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/hive/containers", "true");
    scene_set(scene, "/insert/plan/feeders", "12");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 12);
    scene_set(scene, "/insert/plan/feeders", "4");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 32);
}
END_TEST

START_TEST(more_data_than_slots_runs_in_full_waves)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/hive/slots", "10");
    scene_set(scene, "/insert/plan/reducers", "23");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 30);
}
END_TEST

START_TEST(one_slot_gains_nothing_unless_the_count_is_fixed)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/hive/slots", "1");
    ck_assert_str_eq(scene_decide(scene), "slots");
    ck_assert_ptr_null(scene_get(scene, "/edits/route"));
    scene_set(scene, "/settings/ballast.reducers", "'16'");
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 16);
}
END_TEST

START_TEST(the_setting_for_slots_wins_over_the_hosts_count)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/settings/ballast.slots", "' 6 '");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 6);
}
END_TEST

static gdouble predict_gain(const gchar *slots)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/hive/slots", slots);
    scene_decide(scene);
    return json_object_get_double(scene_get(scene, "/record/predicted_gain"));
}

START_TEST(the_predicted_gain_grows_with_the_slots_and_stays_under_them)
{
    ck_assert(predict_gain("2") > 1 && predict_gain("2") < 2);
    ck_assert(predict_gain("16") > 2 && predict_gain("16") < 16);
}
END_TEST

START_TEST(many_even_partitions_are_left_alone_but_a_few_are_not)
{
    g_autoptr(Scene) many = scene_new(200, 1.0 / 200);
    ck_assert_str_eq(scene_decide(many), "even");
    g_autoptr(Scene) few = scene_new(3, 1.0 / 3);
    ck_assert_str_eq(scene_decide(few), "balanced");
    ck_assert_int_gt(scene_number(few, "/edits/route/reducers"), 3);
}
END_TEST

START_TEST(buckets_go_whole_onto_more_reducers_than_buckets)
{
    g_autoptr(Scene) scene = scene_new(200, 0.05);
    scene_set(scene, "/insert/buckets", "8");
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_int_eq(scene_number(scene, "/edits/route/reducers"), 100);
    ck_assert_uint_eq(ballast_json_length(scene_get(scene, "/edits/route/partitions/0/reducers")),
                      8);
    ck_assert_ptr_null(scene_get(scene, "/edits/route/partitions/0/shares"));
    ck_assert_int_eq(scene_number(scene, "/record/routed/files"), 1600);
}
END_TEST

START_TEST(what_may_not_be_spread_never_is)
{
    g_autoptr(Scene) scene = scene_new(61, 0.3);
    scene_set(scene, "/insert/plan/no_spread", "'of a window'");
    ck_assert_str_eq(scene_decide(scene), "uneven");
    ck_assert_int_eq(scene_number(scene, "/record/routed/files"), 61);
}
END_TEST

START_TEST(rows_that_may_differ_are_spread_but_never_cut)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_decide(scene);
    ck_assert_ptr_nonnull(scene_get(scene, "/edits/route/cutting"));
    scene_set(scene, "/insert/plan/no_cut", "'of a UDF'");
    scene_set(scene, "/insert/plan/feeders", "6");
    scene_decide(scene);
    ck_assert_str_eq(scene_moves(scene), "route");
    ck_assert_ptr_null(scene_get(scene, "/edits/route/cutting"));
    ck_assert_int_le(scene_number(scene, "/record/routed/files"), 60 + 6);
    ck_assert_int_ge(scene_number(scene, "/record/routed/busiest_rows"), 9000000 / 6);
}
END_TEST

static void set_any(Scene *scene, GRand *random, const gchar *pointer, const gchar *choices)
{
    g_auto(GStrv) all = g_strsplit(choices, " ", -1);
    scene_set(scene, pointer, all[g_rand_int_range(random, 0, (gint32)g_strv_length(all))]);
}

/* Open files that would fail a task are the one ground for a slower plan, and no table here has
 * any. */
START_TEST(no_change_is_predicted_to_be_slower_or_takes_reducers_away)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    guint changed = 0;
    for (guint i = 0; i < 400; i++) {
        g_autoptr(Scene) scene = scene_new((guint)g_rand_int_range(random, 2, 90),
                                           g_rand_double_range(random, 0.1, 0.95));
        gboolean sorted = g_rand_boolean(random);
        scene_set(scene, "/compiling", sorted ? "false" : "true");
        scene_set(scene, "/authorized", "true");
        set_any(scene, random, "/insert/plan/reducers", "1 2 4 23 200");
        set_any(scene, random, "/insert/plan/shape",
                sorted ? "'sorted'" : "'map-only' 'fused' 'distributed'");
        set_any(scene, random, "/insert/plan/no_spread", "null null 'sorted'");
        set_any(scene, random, "/hive/slots", "1 2 8 100");
        set_any(scene, random, "/settings/ballast.min.bytes", "'0' ''");
        set_any(scene, random, "/settings/ballast.file.cost.bytes", "'0' '' '1MB'");
        scene_decide(scene);
        if (!*scene_moves(scene))
            continue;
        changed++;
        ck_assert(json_object_get_double(scene_get(scene, "/record/predicted_gain")) >= 1);
        ck_assert(!scene_says(scene, "/record/reason", "(null)"));
        if (sorted)
            ck_assert_int_ge(scene_number(scene, "/edits/route/reducers"),
                             scene_number(scene, "/record/stock/reducers"));
    }
    ck_assert_uint_gt(changed, 50);
}
END_TEST

START_TEST(a_plan_with_no_count_of_partitions_has_a_reason)
{
    g_autoptr(Scene) scene = scene_new(0, 0);
    scene_set(scene, "/insert/plan", "{'shape':'map-only'}");
    scene_set(scene, "/insert/plan/no_route", "'mappers write'");
    ballast_json_set_count(scene->sample, "rows", 0);
    ck_assert_str_eq(scene_decide(scene), "no-evidence");
    ck_assert(!scene_says(scene, "/record/reason", "(null)"));
}
END_TEST

static const gchar *const PASSIVE[][2] = {{"/settings/ballast.mode", "'advise'"},
                                          {"/explain", "true"},
                                          {"/insert/no_change", "'of LLAP'"}};

START_TEST(advising_changes_nothing)
{
    g_autoptr(Scene) scene = scene_new(610, 0.9);
    scene_set(scene, PASSIVE[_i][0], PASSIVE[_i][1]);
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert(scene_says(scene, "/record/outcome", "advised"));
    ck_assert_ptr_null(scene_get(scene, "/edits"));
}
END_TEST

START_TEST(nothing_is_sampled_while_compiling)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/compiling", "true");
    scene_set(scene, "/insert/buckets", "4");
    scene_set(scene, "/insert/plan/shape", "'bucket-locked'");
    scene_decide(scene);
    ck_assert_str_eq(scene_moves(scene), "sort");
    ck_assert_uint_eq(scene->samples_taken, 0);
    scene_set(scene, "/hive/slots", "4");
    ck_assert_str_eq(scene_decide(scene), "slots");
}
END_TEST

START_TEST(private_values_stay_out_of_the_log)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_decide(scene);
    ck_assert(scene_says(scene, "/record", "key0") && scene_says(scene, "/lines", "key0"));
    scene_set(scene, "/private_values", "true");
    scene_decide(scene);
    ck_assert(!scene_says(scene, "/record", "key0") && !scene_says(scene, "/lines", "key0"));
    ck_assert(scene_says(scene, "/edits/route", "key0"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_hot_partition_is_cut_into_files_of_a_good_size);
    tcase_add_test(tests, slots_and_hives_maximum_cap_the_reducers);
    tcase_add_test(tests, a_reducer_must_earn_its_new_container);
    tcase_add_test(tests, more_data_than_slots_runs_in_full_waves);
    tcase_add_test(tests, one_slot_gains_nothing_unless_the_count_is_fixed);
    tcase_add_test(tests, the_setting_for_slots_wins_over_the_hosts_count);
    tcase_add_test(tests, the_predicted_gain_grows_with_the_slots_and_stays_under_them);
    tcase_add_test(tests, many_even_partitions_are_left_alone_but_a_few_are_not);
    tcase_add_test(tests, buckets_go_whole_onto_more_reducers_than_buckets);
    tcase_add_test(tests, what_may_not_be_spread_never_is);
    tcase_add_test(tests, rows_that_may_differ_are_spread_but_never_cut);
    tcase_add_test(tests, no_change_is_predicted_to_be_slower_or_takes_reducers_away);
    tcase_add_test(tests, a_plan_with_no_count_of_partitions_has_a_reason);
    tcase_add_loop_test(tests, advising_changes_nothing, 0, G_N_ELEMENTS(PASSIVE));
    tcase_add_test(tests, nothing_is_sampled_while_compiling);
    tcase_add_test(tests, private_values_stay_out_of_the_log);
}
