/* After the statement: adds its run to the history, and to the log what that run saved. This file
 * only stores and writes; history/ending.c and history/result.c work the figures out. */
#include <math.h>

#include "history/keys.h"
#include "history/result.h"
#include "history/store.h"
#include "history/stored.h"
#include "run.h"
#include "wire/lessons.h"
#include "wire/values.h"

/* Adds the run to those that the cost function is fitted to. */
static void teach_cluster(const BallastHost *host, json_object *run, const BallastEnding *ending)
{
    json_object *kept = ballast_json_get(run, "kept");
    json_object *phases = ballast_json_get(run, "phases");
    BallastLesson timed = {0};
    if (!phases || !ballast_ending_time_phases(ending, &timed))
        return;
    ballast_phases_measure(phases, &timed);
    g_autoptr(json_object) lesson = json_object_new_object();
    ballast_json_share(lesson, "id", ballast_json_get(kept, "id"));
    ballast_json_share(lesson, "moves", ballast_run_moves(kept));
    ballast_json_share(lesson, "statement", ballast_json_get(run, "statement"));
    ballast_json_share(lesson, "phases", phases);
    g_auto(BallastStore) cluster;
    ballast_store_open(&cluster, host, BALLAST_CLUSTER_NAME);
    ballast_store_add(&cluster, lesson);
    ballast_store_save(&cluster, NULL);
}

static void write_saving(json_object *json, const BallastSavedTime *saving)
{
    ballast_json_set_text(json, "basis", saving->measured ? "measured" : "predicted");
    json_object_object_add(json, "seconds", ballast_json_new_signed(saving->seconds));
    if (isfinite(saving->task_seconds))
        json_object_object_add(json, "task_seconds", ballast_json_new_signed(saving->task_seconds));
}

/* Adds the saving to the counters that go into Hive's metrics. */
static void count_saving(json_object *counters, const BallastSavedTime *saving)
{
    gdouble tasks = isfinite(saving->task_seconds) ? saving->task_seconds : 0;
    json_object_object_add(counters, saving->measured ? "saved_millis" : "predicted_saved_millis",
                           ballast_json_new_signed(saving->seconds * 1000));
    json_object_object_add(counters,
                           saving->measured ? "saved_task_millis" : "predicted_saved_task_millis",
                           ballast_json_new_signed(tasks * 1000));
}

/* The whole statement's figures go into the `record` of its first insert. */
static void tell_result(json_object *reply, json_object *request, const BallastEnding *ending,
                        const BallastPast *past)
{
    json_object *record = ballast_json_at(ballast_json_get(reply, "records"), 0);
    json_object *run = ballast_json_get(request, "run");
    ballast_json_share(record, "statement", ballast_json_get(run, "statement"));
    ballast_json_share(record, "moves", ballast_run_moves(ballast_json_get(run, "kept")));
    ballast_json_share(record, "guard", ballast_json_get(run, "guard"));
    ballast_json_add_missing(record, ballast_json_get(run, "author"));
    ballast_json_add_missing(ballast_memo_part(record, "predicted"),
                             ballast_json_get(run, "predicted"));
    json_object *actual = ballast_memo_part(record, "actual");
    ballast_json_set_ratio(actual, "seconds", ending->run.seconds);
    ballast_json_add_missing(actual, ballast_json_get(request, "measured"));

    BallastSavedTime saving = ballast_result_find_saving(ending, past);
    if (saving.known)
        write_saving(ballast_json_add_object(record, ending->advised ? "would_save" : "saved"),
                     &saving);
    if (saving.known && !ending->advised)
        count_saving(ballast_json_get(reply, "counters"), &saving);
    gdouble wasted = ballast_result_find_waste(ending, &saving);
    if (isnan(wasted))
        return;
    json_object *waste = ballast_json_add_object(record, "waste");
    json_object_object_add(waste, "seconds", ballast_json_new_signed(wasted));
    ballast_json_share(waste, "remedy", ballast_json_get(run, "remedy"));
}

/* Tells of the moves that the guard drops with this run, and had not dropped `earlier`. */
static void tell_drops(json_object *reply, GPtrArray *lines, const BallastStore *store,
                       const BallastRun *today, BallastMoveSet earlier)
{
    g_auto(BallastPast) past;
    ballast_past_init(&past, ballast_runs_read(store->runs), today);
    g_auto(BallastDrops) drops;
    ballast_guard_find_drops(&past, &drops);
    g_auto(BallastGuard) guard = ballast_drops_tell(&drops, earlier);
    if (guard.action == BALLAST_GUARD_NONE)
        return;
    json_object *record = ballast_json_at(ballast_json_get(reply, "records"), 0);
    json_object_object_add(record, "guard", ballast_recall_write_guard(&guard));
    ballast_json_set_count(ballast_json_get(reply, "counters"), "guard_drops",
                           __builtin_popcount(guard.moves));
    ballast_recall_say_guard(lines, ballast_json_text(record, "table", ""), &guard);
}

void ballast_remember_start(json_object *run, const BallastHost *host)
{
    g_autoptr(json_object) started = json_object_new_object();
    ballast_json_add_missing(started, ballast_json_get(run, "kept"));
    ballast_json_set_flag(started, "failed", TRUE);
    g_auto(BallastStore) store;
    ballast_store_open(&store, host, ballast_json_text(run, "statement", ""));
    ballast_store_add(&store, started);
    ballast_store_save(&store, NULL);
}

static void remember(json_object *request, const BallastHost *host, json_object *reply,
                     GPtrArray *lines)
{
    json_object *run = ballast_memo_part(request, "run");
    json_object *kept = ballast_memo_part(run, "kept");
    g_auto(BallastEnding) ending = ballast_run_read_ending(request);
    ballast_ending_complete(&ending);
    ballast_run_write_end(kept, &ending, ballast_json_get(request, "measured"));
    gboolean failed = ending.run.failed;
    if (failed && ending.overflowed)
        ballast_say(lines, "%s", ballast_json_text(run, "overflow", ""));
    g_auto(BallastStore) store;
    ballast_store_open(&store, host, ballast_json_text(run, "statement", ""));
    g_auto(BallastPast) past;
    ballast_past_init(&past, ballast_runs_read(store.runs), &ending.run);
    if (!failed)
        tell_result(reply, request, &ending, &past);
    ballast_store_add(&store, kept);
    if (ballast_json_flag(run, "private"))
        ballast_keys_forget(store.runs);
    g_autoptr(GError) error = NULL;
    if (!ballast_store_save(&store, &error)) {
        ballast_say(lines, "this run could not be added to the history: %s", error->message);
    } else if (!failed) {
        BallastRefusals earlier = ballast_refusals_read(ballast_json_get(run, "drops"));
        tell_drops(reply, lines, &store, &ending.run, ballast_refusals_moves(&earlier));
        teach_cluster(host, run, &ending);
    }
}

void ballast_answer_result(json_object *request, const BallastHost *host, json_object *reply)
{
    g_autoptr(GPtrArray) lines = ballast_lines_new();
    ballast_json_share(reply, "records", ballast_json_get(request, "records"));
    ballast_json_add_object(reply, "counters");
    if (host)
        remember(request, host, reply, lines);
    json_object_object_add(reply, "lines", ballast_json_new_texts(lines));
}
