/* A saved request, run night after night with made-up times, on a history that is kept in memory.
 */
#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "history/keys.h"
#include "history/store.h"
#include "protocol/protocol.h"
#include "suite.h"

static json_object *files; /* each one's text, by its name */
static guint written;
static const gchar *costs;
static gdouble hook_seconds;
static gboolean measures; /* the admin's ballast.history.measure */

static GBytes *serve(gpointer unused G_GNUC_UNUSED, BallastCall kind, GBytes *argument,
                     GError **error)
{
    if (kind < BALLAST_CALL_RECALL) {
        g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_NOT_FOUND, "there is no Hive");
        return NULL;
    }
    g_autoptr(json_object) question = ballast_json_parse(argument, "a question", NULL);
    const gchar *prefix = ballast_json_text(question, "name", "");
    if (kind == BALLAST_CALL_REMEMBER) {
        g_autofree gchar *name = g_strdup_printf("%s-%u", prefix, written++);
        ballast_json_share(files, name, ballast_json_get(question, "text"));
        BALLAST_EACH (old, ballast_json_get(question, "replaces"))
            json_object_object_del(files, json_object_get_string(old));
    }
    g_autoptr(json_object) reply = json_object_new_object();
    json_object *list = ballast_json_add_list(reply, "files");
    g_autofree const gchar **names = ballast_json_keys(files);
    for (const gchar **name = names; *name; name++) {
        if (!g_str_has_prefix(*name, prefix))
            continue;
        json_object *file = ballast_json_append_object(list);
        ballast_json_set_text(file, "name", *name);
        ballast_json_set_count(file, "age", strstr(*name, "old") ? 1e9 : 0);
        ballast_json_share(file, "text", ballast_json_get(files, *name));
    }
    return ballast_json_print(reply);
}

static const BallastHost HOST = {serve, NULL};

static void begin(void)
{
    files = json_object_new_object();
    measures = FALSE;
    hook_seconds = 0;
    costs = "";
}

static void end(void)
{
    json_object_put(files);
}

static json_object *read_request(void)
{
    g_autofree gchar *path = g_build_filename(g_getenv("BALLAST_STORED"), "request-2.json", NULL);
    return json_object_from_file(path);
}

/* The reply after the statement, with its `decision`. It fails for 0 seconds, and is never heard of
 * again for less. */
static json_object *run_night(const gchar *mode, gdouble seconds)
{
    g_autoptr(json_object) request = read_request();
    ballast_json_set_text(ballast_json_get(request, "settings"), "ballast.mode", mode);
    ballast_json_set_text(ballast_json_get(request, "settings"), "ballast.costs", costs);
    ballast_json_set_text(ballast_json_get(request, measures ? "server_settings" : "settings"),
                          "ballast.history.measure", "true");
    g_autoptr(json_object) launch = ballast_answer(request, &HOST);
    g_autofree gchar *text = g_strdup_printf("{'version':2,'hook':'post-execution','%s':{'seconds':"
                                             "%f,'task_seconds':%f},'records':[{}]}",
                                             seconds > 0 ? "measured" : "no", seconds, 2 * seconds);
    g_autoptr(json_object) result = json_tokener_parse(text);
    if (seconds > 0)
        ballast_json_set_ratio(ballast_json_get(result, "measured"), "hook_seconds", hook_seconds);
    ballast_json_share(result, "run", ballast_json_get(launch, "run"));
    json_object *reply = seconds < 0 ? json_object_new_object() : ballast_answer(result, &HOST);
    ballast_json_share(reply, "decision",
                       ballast_json_at(ballast_json_get(launch, "decisions"), 0));
    return reply;
}

/* Runs a night. `wanted` has JSON pointers into its reply, each followed by a part of its value. */
static void assert_night(const gchar *mode, gdouble seconds, const gchar *const *wanted)
{
    g_autoptr(json_object) reply = run_night(mode, seconds);
    for (; *wanted; wanted += 2) {
        json_object *value = NULL;
        json_pointer_get(reply, wanted[0], &value);
        ck_assert_msg(strstr(json_object_to_json_string(value), wanted[1]),
                      "no %s at %s in %.1500s", wanted[1], wanted[0],
                      json_object_to_json_string(BALLAST_OR(value, reply)));
    }
}

#define NIGHT(mode, seconds, ...)                                                                  \
    assert_night(mode, seconds, (const gchar *const[]){__VA_ARGS__, NULL})

START_TEST(a_slow_move_is_dropped_on_the_third_night)
{
    NIGHT("apply", 40, "/decision/record/moves", "route", "/records/0/saved/basis", "predicted",
          "/records/0/saved/seconds", "-");
    NIGHT("apply", 40, "/decision/record/guard", "null", "/records/0/predicted/seconds", "40.0");
    NIGHT("apply", 5, "/decision/record/guard/action", "control", "/decision/record/moves", "[ ]",
          "/decision/lines", "Hive's own plan this once", "/records/0/guard/action", "dropped",
          "/counters/guard_drops", "1", "/lines", "dropped route for this statement");
    NIGHT("apply", 5, "/decision/record/cause", "guard", "/decision/record/guard/moves", "route",
          "/counters", "{ }");
}
END_TEST

/* Counts the nights of so many seconds before the next control run, which takes `control`. */
static guint await_control(gdouble seconds, gdouble control)
{
    for (guint night = 0; night < 200; night++) {
        g_autoptr(json_object) before = NULL;
        json_object_deep_copy(files, &before, NULL);
        g_autoptr(json_object) reply = run_night("apply", seconds);
        json_object *record = ballast_json_get(ballast_json_get(reply, "decision"), "record");
        if (ballast_json_is(ballast_json_get(record, "guard"), "action", "control")) {
            json_object_put(files);
            files = g_steal_pointer(&before);
            NIGHT("apply", control, "/decision/record/guard/action", "control");
            return night;
        }
    }
    ck_abort_msg("the guard has stopped");
}

START_TEST(a_control_run_that_never_ends_is_repeated_ever_later)
{
    ck_assert_uint_eq(await_control(40, -1), 2);
    ck_assert_uint_eq(await_control(40, -1), 10);
    ck_assert_uint_eq(await_control(40, 5), 40);
    NIGHT("apply", 5, "/decision/record/guard/action", "dropped");
}
END_TEST

START_TEST(two_old_control_runs_do_not_stand_in_the_way_of_a_third)
{
    ck_assert_uint_eq(await_control(10, 11), 2);
    ck_assert_uint_eq(await_control(20, 21), 2);
    for (guint night = 0; night < 30; night++)
        NIGHT("apply", 1, "/decision/record/guard", "null");
    ck_assert_uint_eq(await_control(100, 5), 2);
    NIGHT("apply", 5, "/decision/record/guard/action", "dropped");
}
END_TEST

/* The control run lost one and a half runs' time, which is a twentieth of 30 runs. */
START_TEST(a_control_run_on_a_busy_cluster_is_not_trusted_for_good)
{
    ck_assert_uint_eq(await_control(40, 100), 2);
    ck_assert_uint_eq(await_control(40, 5), 30);
    NIGHT("apply", 5, "/decision/record/guard/action", "dropped");
}
END_TEST

/* Runs the nights, and leaves them as a release with the move `name` stored them. */
static void store_old_runs(const gchar *name, const gdouble *seconds, guint count)
{
    for (guint night = 0; night < count; night++)
        json_object_put(run_night("apply", seconds[night]));
    g_autofree const gchar **names = ballast_json_keys(files);
    g_autoptr(json_object) contents = json_tokener_parse(ballast_json_text(files, names[0], ""));
    BALLAST_EACH (run, ballast_json_get(contents, "runs")) {
        json_object_object_del(run, "number");
        if (ballast_json_length(ballast_json_get(run, "moves")) > 0)
            ballast_json_append_text(ballast_json_add_list(run, "moves"), name);
    }
    ballast_json_set_text(files, names[0], json_object_to_json_string(contents));
}

static json_object *read_runs(void)
{
    g_autofree const gchar **names = ballast_json_keys(files);
    g_autoptr(json_object) contents = json_tokener_parse(ballast_json_text(files, names[0], ""));
    return json_object_get(ballast_json_get(contents, "runs"));
}

/* In turn, the old move is due for a control run, has failed, and has been dropped. */
START_TEST(a_history_of_moves_that_are_gone_opens_whole_and_holds_nothing_back)
{
    static const gdouble stories[][3] = {{1, 40, 40}, {1, 1, 0}, {40, 40, 5}};
    store_old_runs(_i % 2 ? "merge" : "unsort", stories[_i / 2], 3);
    g_autoptr(json_object) before = read_runs();
    NIGHT("apply", 4, "/decision/record/moves", "route", "/decision/record/guard", "null",
          "/records/0/guard", "null", "/records/0/saved/basis", _i / 2 == 2 ? "measured" : "");
    g_autoptr(json_object) after = read_runs();
    ck_assert_uint_eq(ballast_json_length(after), 4);
    BALLAST_EACH (run, before) {
        json_object *kept = ballast_json_at(after, run_at.index);
        ballast_keys_trim(run, 3 - run_at.index); /* as with any run that grows older */
        ck_assert_str_eq(json_object_to_json_string(kept), json_object_to_json_string(run));
    }
}
END_TEST

START_TEST(a_run_in_advise_mode_makes_the_saving_a_measured_one)
{
    NIGHT("advise", 10, "/decision/record/outcome", "advised", "/records/0/moves", "[ ]");
    NIGHT("advise", 10, "/records/0/would_save/basis", "predicted");
    NIGHT("apply", 6, "/records/0/saved/basis", "measured", "/records/0/saved/seconds", "4.0",
          "/counters/saved_millis", "4000", "/counters/saved_task_millis", "8000");
    NIGHT("apply", 11, "/records/0/saved/seconds", "-1.0");
    NIGHT("advise", 10, "/records/0/would_save/basis", "measured");
}
END_TEST

/* Stock Hive would have taken 9 s. */
START_TEST(the_hooks_time_counts_against_the_saving)
{
    hook_seconds = 1;
    NIGHT("advise", 10, "/records/0/actual/hook_seconds", "1");
    NIGHT("apply", 6, "/records/0/saved/seconds", "3.0");
    NIGHT("advise", 10, "/records/0/would_save/seconds", "3.0");
}
END_TEST

START_TEST(the_admin_can_ask_for_one_run_to_compare)
{
    measures = TRUE;
    NIGHT("apply", 1, "/decision/record/moves", "route");
    NIGHT("apply", 3, "/decision/record/moves", "[ ]", "/decision/lines/0",
          "ballast.history.measure is on");
    for (guint night = 0; night < 25; night++)
        NIGHT("apply", 1, "/records/0/saved/basis", "measured", "/records/0/saved/seconds", "2.0");
}
END_TEST

START_TEST(in_advise_mode_the_waste_is_what_apply_would_save)
{
    costs = "start=0.01,load=0.01,write=100"; /* the request has few rows */
    json_object_put(run_night("advise", 1));
    g_autoptr(json_object) reply = run_night("advise", 1.2);
    json_object *record = ballast_json_at(ballast_json_get(reply, "records"), 0);
    gdouble waste = ballast_json_number(ballast_json_get(record, "waste"), "seconds");
    ck_assert_double_gt(waste, 0);
    ck_assert_double_eq(waste,
                        ballast_json_number(ballast_json_get(record, "would_save"), "seconds"));
}
END_TEST

START_TEST(a_failure_after_a_change_is_followed_by_one_run_without)
{
    NIGHT("apply", 0, "/decision/record/moves", "route");
    NIGHT("apply", 2, "/decision/record/moves", "[ ]", "/decision/record/guard/action", "failed");
    NIGHT("apply", 2, "/decision/record/moves", "route");
}
END_TEST

#define OVERFLOWS "'traces':[{'errors':['[Error 20004]']}]"
#define WRITES(count) "'measured':{'seconds':1},'records':[{'actual':{'partitions':" #count "}}]"

/* Runs the request to that end. Returns the reply after it, with the `launch`. */
static json_object *run_to(json_object *request, const gchar *end)
{
    g_autoptr(json_object) launch = ballast_answer(request, &HOST);
    g_autofree gchar *text = g_strdup_printf("{'version':2,'hook':'post-execution',%s}", end);
    g_autoptr(json_object) result = json_tokener_parse(text);
    ballast_json_share(result, "run", ballast_json_get(launch, "run"));
    json_object *reply = ballast_answer(result, &HOST);
    ballast_json_share(reply, "launch", launch);
    return reply;
}

static gboolean runs_at_the_ceiling(const gchar *end)
{
    g_autoptr(json_object) request = read_request();
    g_autoptr(json_object) reply = run_to(request, end);
    json_object *limit = NULL;
    json_pointer_get(reply, "/launch/decisions/0/record/limits/hive.exec.max.dynamic.partitions",
                     &limit);
    return json_object_get_int(limit) == 2000;
}

START_TEST(limits_stay_raised_after_a_failure_only_while_runs_need_that)
{
    ck_assert(!runs_at_the_ceiling(OVERFLOWS));
    for (guint night = 0; night < 25; night++)
        ck_assert(runs_at_the_ceiling(night % 7 == 3 ? WRITES(101) : WRITES(9)));
    for (guint night = 0; night < 20; night++)
        ck_assert(runs_at_the_ceiling(WRITES(100)));
    ck_assert(!runs_at_the_ceiling(WRITES(100)));
}
END_TEST

/* Adds an insert of the same rows into default.other. Nothing is known of its keys. */
static void add_insert(json_object *request)
{
    json_object *tables = ballast_json_get(request, "tables");
    json_object *inserts = ballast_json_get(ballast_json_get(request, "plan"), "inserts");
    json_object *table = NULL, *insert = NULL;
    json_object_deep_copy(ballast_json_get(tables, "default.t15"), &table, NULL);
    json_object_deep_copy(ballast_json_at(inserts, 0), &insert, NULL);
    ballast_json_set_text(table, "name", "other");
    ballast_json_set_text(insert, "table", "default.other");
    ballast_json_set_count(insert, "place", 1);
    json_object_object_add(tables, "default.other", table);
    json_object_array_add(inserts, insert);
}

START_TEST(an_overflow_is_told_of_the_inserts_that_could_have_had_it)
{
    g_autoptr(json_object) request = read_request();
    add_insert(request);
    if (_i == 1)
        json_object_object_del(request, "memo"); /* the first one's sample */
    g_autoptr(json_object) reply = run_to(request, OVERFLOWS);
    const gchar *line = ballast_json_text_at(ballast_json_get(reply, "lines"), 0);
    ck_assert_msg(g_str_has_prefix(line, _i == 1 ? "Ballast: default.t15 or default.other: a task"
                                                 : "Ballast: default.other: a task"),
                  "%s", line);
}
END_TEST

START_TEST(the_log_has_the_start_of_a_long_statement)
{
    g_autoptr(json_object) request = read_request();
    g_autoptr(GString) name = g_string_new(NULL);
    for (gint i = 0; i < 65 + _i; i++) /* the rest of the statement has 55 characters */
        g_string_append(name, "é");
    json_pointer_set(&request, "/statement/syntax/words/20", json_object_new_string(name->str));
    ballast_json_set_flag(request, "logs_values", TRUE);
    g_autoptr(json_object) reply = ballast_answer(request, NULL);
    json_object *text = NULL;
    ck_assert_int_eq(json_pointer_get(reply, "/decisions/0/record/text", &text), 0);
    ck_assert(
        g_str_has_prefix(json_object_get_string(text), "insert overwrite table t15 partition"));
    ck_assert(g_str_has_suffix(json_object_get_string(text), _i == 0 ? "éé" : "é…"));
    ck_assert_int_eq(g_utf8_strlen(json_object_get_string(text), -1), 120 + _i);
}
END_TEST

static void add_run(BallastStore *store, const gchar *id, const gchar *move)
{
    g_autoptr(json_object) run = json_object_new_object();
    ballast_json_set_text(run, "id", id);
    ballast_json_append_text(ballast_json_add_list(run, "moves"), move);
    ballast_store_add(store, run);
    ck_assert(ballast_store_save(store, NULL));
}

static guint count_runs(void)
{
    g_auto(BallastStore) store;
    ballast_store_open(&store, &HOST, "name");
    return ballast_json_length(store.runs);
}

START_TEST(two_writers_at_once_lose_nothing)
{
    ballast_json_set_text(files, "name-first",
                          "{\"version\":1,\"runs\":[{\"id\":\"a\",\"time\":1}]}");
    g_auto(BallastStore) one;
    g_auto(BallastStore) other;
    ballast_store_open(&one, &HOST, "name");
    ballast_store_open(&other, &HOST, "name");
    add_run(&one, "b", "route");
    add_run(&other, "c", "route");
    ck_assert_int_eq(json_object_object_length(files), 2);
    ck_assert_uint_eq(count_runs(), 3);
}
END_TEST

START_TEST(only_an_old_broken_file_is_removed)
{
    ballast_json_set_text(files, "name-old-newer", "{\"version\":2,\"runs\":[{\"id\":\"a\"}]}");
    ballast_json_set_text(files, "name-old-cut", "{\"version\":1,\"runs\":[{\"id\":\"b\"}");
    ballast_json_set_text(files, "name-under-way", "{\"version\":1,\"ru");
    ballast_json_set_text(files, "name-odd", "{\"version\":1,\"runs\":[1,null,[],{\"id\":2}]}");
    g_auto(BallastStore) store;
    ballast_store_open(&store, &HOST, "name");
    add_run(&store, "c", "route");
    ck_assert_uint_eq(count_runs(), 1);
    ck_assert_int_eq(json_object_object_length(files), 3);
    ck_assert(ballast_json_get(files, "name-old-newer") &&
              ballast_json_get(files, "name-under-way"));
}
END_TEST

START_TEST(the_latest_runs_are_kept_and_a_few_of_each_plan)
{
    for (guint i = 0; i < 100; i++) {
        g_auto(BallastStore) store;
        ballast_store_open(&store, &HOST, "name");
        g_autofree gchar *id = g_strdup_printf("%u", i);
        add_run(&store, id, i < 10 ? "lanes" : "route");
    }
    ck_assert_uint_eq(count_runs(), 23);
    ck_assert_int_eq(json_object_object_length(files), 1);
}
END_TEST

static void spoil(json_object *json, GRand *random)
{
    static const gchar *const odd[] = {"null", "-1", "0",  "1e300", "NaN",
                                       "''",   "[]", "{}", "[[]]",  "true"};
    for (guint i = 0; i < ballast_json_length(json); i++)
        spoil(ballast_json_at(json, i), random);
    g_autofree const gchar **names = ballast_json_keys(json);
    for (const gchar **name = names; *name; name++) {
        if (g_rand_int_range(random, 0, 12) > 0)
            spoil(ballast_json_get(json, *name), random);
        else
            json_object_object_add(
                json, *name,
                json_tokener_parse(odd[g_rand_int_range(random, 0, G_N_ELEMENTS(odd))]));
    }
}

START_TEST(a_spoilt_history_never_costs_the_decision)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    for (guint night = 0; night < 150; night++) {
        NIGHT("apply", g_rand_int_range(random, 0, 9), "/decision/record/evidence", "sample");
        g_autofree const gchar **names = ballast_json_keys(files);
        g_autoptr(json_object) contents =
            json_tokener_parse(ballast_json_text(files, names[0], ""));
        spoil(ballast_json_get(contents, "runs"), random);
        ballast_json_set_text(files, names[0], json_object_to_json_string(contents));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_set_timeout(tests, 60);
    tcase_add_checked_fixture(tests, begin, end);
    tcase_add_test(tests, a_slow_move_is_dropped_on_the_third_night);
    tcase_add_test(tests, a_control_run_that_never_ends_is_repeated_ever_later);
    tcase_add_test(tests, two_old_control_runs_do_not_stand_in_the_way_of_a_third);
    tcase_add_test(tests, a_control_run_on_a_busy_cluster_is_not_trusted_for_good);
    tcase_add_loop_test(tests, a_history_of_moves_that_are_gone_opens_whole_and_holds_nothing_back,
                        0, 6);
    tcase_add_test(tests, a_run_in_advise_mode_makes_the_saving_a_measured_one);
    tcase_add_test(tests, the_hooks_time_counts_against_the_saving);
    tcase_add_test(tests, the_admin_can_ask_for_one_run_to_compare);
    tcase_add_test(tests, in_advise_mode_the_waste_is_what_apply_would_save);
    tcase_add_test(tests, a_failure_after_a_change_is_followed_by_one_run_without);
    tcase_add_test(tests, limits_stay_raised_after_a_failure_only_while_runs_need_that);
    tcase_add_loop_test(tests, an_overflow_is_told_of_the_inserts_that_could_have_had_it, 0, 2);
    tcase_add_loop_test(tests, the_log_has_the_start_of_a_long_statement, 0, 2);
    tcase_add_test(tests, two_writers_at_once_lose_nothing);
    tcase_add_test(tests, only_an_old_broken_file_is_removed);
    tcase_add_test(tests, the_latest_runs_are_kept_and_a_few_of_each_plan);
    tcase_add_test(tests, a_spoilt_history_never_costs_the_decision);
}
