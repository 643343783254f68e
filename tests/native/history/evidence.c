/* A statement's last runs as evidence. */
#include "../planner/scene.h"
#include "base/dates.h"
#include "suite.h"

/* `day` is when it ran, and `date` is the one in its text. */
#define LOAD(day, date, hot)                                                                       \
    "{'time':" day "e8,'date':" date ",'bytes':1e9,'rows':1000,'partitions':2,"                    \
    "'keys':[[900,9e7,'" hot "'],[100,1e7,'other']]}"
#define HISTORY(day, date, loads)                                                                  \
    "{'time':" day "e8,'date':" date ",'bytes':1.1e9,'loads':[" loads "]}"

// clang-format off
static const gchar *const CASES[][2] = {
    {HISTORY("0.864", "0", LOAD("0", "0", "acme")), "k=acme"},
    /* By the date in the statement, whenever it runs. */
    {HISTORY("0", "103", LOAD("0", "100", "2024-02-27")), "k=2024-03-01"},
    {HISTORY("9", "101", LOAD("0", "100", "20231230") "," LOAD("0", "101", "20231231")), "k=20231231"},
    /* By the clock, and else by the last step. */
    {HISTORY("1.728", "0", LOAD("0", "0", "2024-01-08 13")), "k=2024-01-10 13"},
    {HISTORY("0", "0", LOAD("0", "0", "2024-01-01") "," LOAD("0", "0", "2024-01-08")), "k=2024-01-15"},
    /* This one has stayed where it was. */
    {HISTORY("0", "102", LOAD("0", "100", "1970-01-01") "," LOAD("0", "101", "1970-01-01")), "k=1970-01-01"},
};
// clang-format on

START_TEST(the_hot_key_is_foreseen_with_no_sample)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/history", CASES[_i][0]);
    ck_assert_str_eq(scene_decide(scene), "balanced");
    ck_assert_uint_eq(scene->samples_taken, 0);
    ck_assert(scene_says(scene, "/record/evidence", "history"));
    ck_assert_str_eq(json_object_get_string(scene_get(scene, "/record/hottest/0/partition")),
                     CASES[_i][1]);
    ck_assert_int_eq(scene_number(scene, "/record/rows"), 1100);
}
END_TEST

static const gchar *const DOUBTS[][2] = {
    {"/history/bytes", "3e9"},
    {"/private_values", "true"},
    {"/insert/plan", "{'shape':'map-only'}"}, /* a backfill would take its writers' memory */
    {"/history/loads/0/keys", "[[900,9e7,'two','keys']]"},
    {"/history/loads", "[" LOAD("0", "0", "acme") "," LOAD("0", "0", "zeta") "]"},
};

START_TEST(a_history_that_does_not_fit_gives_way_to_a_sample)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/history", CASES[0][0]);
    scene_set(scene, DOUBTS[_i][0], DOUBTS[_i][1]);
    scene_decide(scene);
    ck_assert_uint_eq(scene->samples_taken, 1);
    ck_assert(scene_says(scene, "/record/evidence", "sample"));
}
END_TEST

START_TEST(rows_behind_a_filter_are_a_guess_until_two_runs_agree)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/insert/sources/0/filtered", "true");
    scene_set(scene, "/history", CASES[0][0]);
    scene_decide(scene);
    ck_assert(scene_get(scene, "/record/guessed/rows"));
    scene_set(scene, "/history", CASES[2][0]);
    scene_decide(scene);
    ck_assert(!scene_get(scene, "/record/guessed"));
}
END_TEST

START_TEST(memory_allows_for_a_filter_that_keeps_every_row_today)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/history", CASES[0][0]);
    scene_set(scene, "/history/loads/0/input_rows", "100000");
    scene_decide(scene);
    const BallastJob *job = &scene->weighing->decision.job;
    ck_assert_double_eq_tol(ballast_job_bytes(job), job->request->input_bytes / 100, 1);
    ck_assert_double_eq(ballast_job_most_bytes(job), job->request->input_bytes);
}
END_TEST

START_TEST(a_backfill_has_room_up_to_the_ceiling)
{
    g_autoptr(Scene) scene = scene_new(61, 0.9);
    scene_set(scene, "/history", CASES[0][0]);
    scene_decide(scene);
    ck_assert_int_eq(scene_number(scene, "/edits/hive.exec.max.dynamic.partitions"), 2000);
    ck_assert(!scene_says(scene, "/lines", "raised"));
}
END_TEST

START_TEST(only_real_dates_are_dates)
{
    ck_assert_int_eq(ballast_date_in("t_2024_03_01") - ballast_date_in("2024/02/28"), 2);
    ck_assert_int_eq(ballast_date_in("2023-02-29"), 0);
    ck_assert_int_eq(ballast_date_in("120240101"), 0);
    ck_assert_int_eq(ballast_date_in("2024-0101"), 0);
    g_autofree gchar *bare = ballast_date_remove("staging_20240101_\xff");
    ck_assert_str_eq(bare, "staging__\xff");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, the_hot_key_is_foreseen_with_no_sample, 0, G_N_ELEMENTS(CASES));
    tcase_add_loop_test(tests, a_history_that_does_not_fit_gives_way_to_a_sample, 0,
                        G_N_ELEMENTS(DOUBTS));
    tcase_add_test(tests, rows_behind_a_filter_are_a_guess_until_two_runs_agree);
    tcase_add_test(tests, memory_allows_for_a_filter_that_keeps_every_row_today);
    tcase_add_test(tests, a_backfill_has_room_up_to_the_ceiling);
    tcase_add_test(tests, only_real_dates_are_dates);
}
