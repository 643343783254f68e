/* The policy of lanes, and the moves that keep the files. */
#include <string.h>

#include "scene.h"
#include "suite.h"

static Scene *new_orc(guint keys, gdouble hot)
{
    Scene *scene = scene_new(keys, hot);
    scene_set(scene, "/insert/refusals", "{}");
    scene_set(scene, "/insert/orc_columns", "3");
    scene_set(scene, "/insert/writer_memory", "67108864");
    scene_set(scene, "/hive/slots", "8");
    return scene;
}

START_TEST(a_hot_partition_gets_a_file_from_each_feeder)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    ck_assert_str_eq(scene_decide(scene), "laned");
    ck_assert(g_str_has_prefix(scene_moves(scene), "lanes,"));
    ck_assert_str_eq(scene_join(scene_get(scene, "/edits/lanes/expected/0")), "key0");
    ck_assert_uint_eq(ballast_json_length(scene_get(scene, "/edits/lanes/expected")), 1);
    ck_assert_int_eq(ballast_json_number(scene_candidate(scene, "lanes"), "files"), 60 + 13);
    ck_assert(json_object_get_boolean(scene_get(scene, "/edits/lanes/batches")));
    ck_assert(scene_says(scene, "/lines/0", "d.t: had each task write k=key0 itself. Predicted: "));
    ck_assert(!scene_says(scene, "/edits/route", "key0"));
    scene_set(scene, "/settings/ballast.moves.off",
              "'route'"); /* the report ranks tables by these */
    scene_decide(scene);
    ck_assert_int_gt(scene_number(scene, "/record/stock/busiest_rows"), 9000000);
    ck_assert_int_gt(scene_number(scene, "/record/routed/busiest_rows"), 0);
}
END_TEST

/* Half of the heap, less the sort buffer and the hash tables, shared by the statement's inserts. */
static const struct {
    const gchar *pointer;
    const gchar *value;
    gint lanes;
} HEAPS[] = {
    {"/hive/sort_bytes", "0", 5},
    {"/hive/sort_bytes", "200000000", 4},
    {"/insert/hash_tables", "500000000", 2},
    {"/insert/inserts", "3", 1},
    {"/hive/task_memory", "80000000000", 16},
    {"/hive/limits/hive.exec.max.dynamic.partitions.pernode/value", "3", 3},
    {"/insert/hash_tables", "700000000", 0},
};

START_TEST(open_files_fit_the_heap)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, HEAPS[_i].pointer, HEAPS[_i].value);
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/0/most_open"), HEAPS[_i].lanes);
    ck_assert_int_eq(strstr(scene_refusal(scene, "lanes"), "no room") != NULL,
                     HEAPS[_i].lanes == 0);
}
END_TEST

/* A task looks up the heap that it was really given. Its sort buffer and span take 250 MB of that.
 */
START_TEST(a_smaller_heap_than_was_promised_gets_less)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/hive/sort_bytes", "200000000");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/0/heap"), 800000000);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/0/buffered_bytes"), 137500000);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/16/heap"), 400000000);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/16/most_open"), 1);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/16/buffered_bytes"), 37500000);
    ck_assert(scene_get(scene, "/edits/lanes/limits/32/heap"));
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/32/heap"), 0);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/32/most_open"), 0);
}
END_TEST

START_TEST(a_bucket_gets_no_lanes)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/insert/buckets", "4");
    scene_decide(scene);
    ck_assert(!scene_candidate(scene, "lanes") && !scene_get(scene, "/edits/lanes"));
}
END_TEST

START_TEST(parquets_dictionaries_count)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/insert/orc_columns", "0");
    scene_set(scene, "/insert/writer_memory", "134217728");
    scene_set(scene, "/insert/parquet_columns", "100");
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/lanes/limits/0/most_open"), 1);
    scene_set(scene, "/insert/parquet_texts", "100");
    scene_decide(scene);
    ck_assert(strstr(scene_refusal(scene, "lanes"), "no room"));
}
END_TEST

static const gchar *const NO_LANES[][3] = {
    {"/settings/ballast.reducers", "'8'", "fixes the count"},
    {"/hive/most_split_bytes", "3000000", "earn a file"},
    {"/insert/plan/no_lanes", "'of a cast'", "of a cast"},
    {"/insert/plan/feeders", "2100", "over 4,096"},
};

START_TEST(routing_serves_where_lanes_are_refused)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/hive/split_bytes", "3000000");
    scene_set(scene, NO_LANES[_i][0], NO_LANES[_i][1]);
    scene_decide(scene);
    ck_assert_str_eq(scene_moves(scene), "route,blocks,statistics,batch,load");
    ck_assert(strstr(scene_refusal(scene, "lanes"), NO_LANES[_i][2]));
}
END_TEST

START_TEST(one_feeder_does_not_write_what_many_reducers_could)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/insert/plan/feeders", "1");
    scene_decide(scene);
    ck_assert_str_eq(scene_moves(scene), "route,blocks,statistics,batch,load");
}
END_TEST

START_TEST(a_guess_is_not_told_as_a_fact)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/settings/ballast.sample.bytes", "'0'");
    ck_assert_str_eq(scene_decide(scene), "laned");
    ck_assert(scene_says(scene, "/lines", "any partition that it finds heavy") &&
              !scene_says(scene, "/lines", "Predicted"));
    ck_assert(!scene_get(scene, "/record/lane_share") &&
              !scene_get(scene, "/record/predicted_gain"));
}
END_TEST

START_TEST(the_moves_that_keep_the_files_do_not_pay_for_a_doubtful_routing)
{
    g_autoptr(Scene) scene = new_orc(61, 1.0 / 61);
    scene_set(scene, "/hive/slots", "2");
    ck_assert_str_eq(scene_decide(scene), "same-files");
    ck_assert_str_eq(scene_moves(scene), "blocks,statistics,batch,load");
    ck_assert(scene_says(scene, "/record/writers_cause", "even"));
    ck_assert(scene_says(scene, "/record/reason", "the partitions are even"));
}
END_TEST

START_TEST(a_static_insert_gets_only_the_moves_that_keep_its_files)
{
    g_autoptr(Scene) scene = new_orc(1, 1);
    scene_set(scene, "/insert/keys", "[]");
    scene_set(scene, "/insert/sinks", "[3]");
    scene_set(scene, "/insert/plan", "{'shape':'map-only'}");
    ck_assert_str_eq(scene_decide(scene), "same-files");
    ck_assert_str_eq(scene_moves(scene), "statistics,batch");
    ck_assert_int_eq(scene_number(scene, "/edits/batch/sinks/0"), 3);
    ck_assert_uint_eq(scene->samples_taken, 0);
}
END_TEST

START_TEST(they_need_no_least_size_but_that_of_a_few_rows)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    scene_set(scene, "/insert/input_bytes", "5000");
    ck_assert_str_eq(scene_decide(scene), "same-files");
    ck_assert_str_eq(scene_moves(scene), "blocks,statistics,batch,load");
    ck_assert(scene_says(scene, "/record/writers_cause", "small"));
    scene_set(scene, "/insert/input_bytes", "500");
    ck_assert_str_eq(scene_decide(scene), "same-files");
    ck_assert_str_eq(scene_moves(scene), "load");
}
END_TEST

START_TEST(files_cost_more_on_an_object_store_unless_they_are_written_in_place)
{
    g_autoptr(Scene) scene = new_orc(61, 0.9);
    gdouble seconds[3];
    for (guint i = 0; i < G_N_ELEMENTS(seconds); i++) {
        scene_set(scene, "/insert/remote", i > 0 ? "true" : "false");
        scene_set(scene, "/insert/in_place", i == 1 ? "true" : "false");
        scene_decide(scene);
        seconds[i] = ballast_json_number(scene_candidate(scene, "lanes"), "seconds");
    }
    ck_assert_double_gt(seconds[1], seconds[0] + 0.1);
    ck_assert_double_gt(seconds[2], seconds[1] + 0.5);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_hot_partition_gets_a_file_from_each_feeder);
    tcase_add_loop_test(tests, open_files_fit_the_heap, 0, G_N_ELEMENTS(HEAPS));
    tcase_add_loop_test(tests, routing_serves_where_lanes_are_refused, 0, G_N_ELEMENTS(NO_LANES));
    tcase_add_test(tests, a_smaller_heap_than_was_promised_gets_less);
    tcase_add_test(tests, a_bucket_gets_no_lanes);
    tcase_add_test(tests, parquets_dictionaries_count);
    tcase_add_test(tests, one_feeder_does_not_write_what_many_reducers_could);
    tcase_add_test(tests, files_cost_more_on_an_object_store_unless_they_are_written_in_place);
    tcase_add_test(tests, a_guess_is_not_told_as_a_fact);
    tcase_add_test(tests, the_moves_that_keep_the_files_do_not_pay_for_a_doubtful_routing);
    tcase_add_test(tests, they_need_no_least_size_but_that_of_a_few_rows);
    tcase_add_test(tests, a_static_insert_gets_only_the_moves_that_keep_its_files);
}
