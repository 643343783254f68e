#include "recall.h"

#include "base/lines.h"
#include "base/text.h"
#include "cost/fit.h"
#include "history/identity.h"
#include "history/keys.h"
#include "history/store.h"
#include "history/stored.h"
#include "memo.h"
#include "wire/lessons.h"
#include "wire/values.h"

static void read_history(json_object *kept, const BallastReading *reading,
                         const BallastSettings *settings, const BallastHost *host)
{
    g_autofree gchar *name = ballast_identity_fingerprint(
        reading->syntax, ballast_json_text(reading->request, "user", ""));
    g_auto(BallastStore) own;
    ballast_store_open(&own, host, name);
    g_auto(BallastStore) cluster;
    ballast_store_open(&cluster, host, BALLAST_CLUSTER_NAME);
    g_autoptr(GArray) lessons = ballast_lessons_read(cluster.runs);
    BallastFactors costs = ballast_fit(lessons, NULL, &settings->costs);
    BallastFactors others = ballast_fit(lessons, name, &settings->costs);
    ballast_json_set_text(kept, "statement", name);
    ballast_json_set_count(kept, "time", (gdouble)g_get_real_time() / 1000);
    ballast_json_share(kept, "runs", own.runs);
    json_object_object_add(kept, "costs", ballast_factors_write(&costs));
    json_object_object_add(kept, "others", ballast_factors_write(&others));
}

/*
 * Whether a key cannot be computed beforehand, as when it comes from explode(). Only an earlier run
 * can then say what limits the statement needs. A list of VALUES does not count: it is too short to
 * be worth reading the history for.
 */
static gboolean hides_its_keys(const BallastReading *reading)
{
    gboolean hides = FALSE;
    for (guint i = 0; i < reading->branches->len; i++) {
        const BallastBranch *branch = ballast_reading_branch(reading, i);
        hides |= branch->origins->len == 0;
        for (guint j = 0; j < branch->origins->len; j++)
            hides |= !ballast_origin_has_all_keys(ballast_branch_origin(branch, j));
    }
    return hides && !ballast_syntax_has_values(reading->syntax);
}

/* A small statement would pay more for its history than it could gain. */
static gboolean is_worth_recalling(const BallastReading *reading, const BallastSettings *settings)
{
    if (!reading->compiled)
        return ballast_json_is(reading->request, "hook", "analyzer");
    return (reading->branches->len > 0 ||
            ballast_json_length(ballast_json_get(reading->graph->json, "written")) > 0) &&
           (ballast_identity_bytes(reading) >= (gdouble)settings->min_bytes ||
            hides_its_keys(reading));
}

void ballast_recall_init(BallastRecall *self, const BallastReading *reading,
                         const BallastSettings *settings, const BallastHost *host,
                         json_object *memo)
{
    *self = (BallastRecall){.reading = reading};
    if (!settings->history || !reading->syntax || !is_worth_recalling(reading, settings))
        return;
    json_object *evidence = ballast_memo_part(memo, "evidence");
    if (host && !ballast_json_get(evidence, "history"))
        read_history(ballast_json_add_object(evidence, "history"), reading, settings, host);
    self->kept = ballast_json_get(evidence, "history");
    if (!self->kept)
        return;
    self->setup = ballast_identity_setup(reading);
    self->date = ballast_identity_date(reading);
    self->costs = ballast_factors_read(ballast_json_get(self->kept, "costs"), &settings->costs);
    self->others = ballast_factors_read(ballast_json_get(self->kept, "others"), &settings->costs);
    ballast_past_init(
        &self->past, ballast_runs_read(ballast_json_get(self->kept, "runs")),
        &(BallastRun){.setup = self->setup, .bytes = ballast_identity_bytes(reading)});
    ballast_guard_find_drops(&self->past, &self->drops);
    if (settings->mode == BALLAST_MODE_APPLY)
        self->hold = ballast_guard_find_hold(&self->past, &self->drops, settings->measures);
}

void ballast_recall_clear(BallastRecall *self)
{
    ballast_past_clear(&self->past);
    ballast_drops_clear(&self->drops);
    ballast_guard_clear(&self->hold);
    g_free(self->setup);
}

/*
 * What the insert at `place` wrote, `back` runs from the end. A failed run has no load, so the
 * estimate looks at the data afresh: new data may be why it failed.
 */
static BallastPastLoad read_load(const BallastRecall *self, guint back, guint place)
{
    json_object *runs = ballast_json_get(self->kept, "runs");
    json_object *run = ballast_json_at(runs, ballast_json_length(runs) - back);
    json_object *load = ballast_json_at(ballast_json_get(run, "loads"), place);
    return ballast_json_get(load, "keys") ? ballast_keys_read(load, run) : (BallastPastLoad){0};
}

void ballast_recall_describe(const BallastRecall *self, BallastRequest *request, guint place)
{
    if (!self->kept)
        return;
    BallastRecollection *history = &request->history;
    request->costs = self->costs;
    history->today =
        (BallastOccasion){ballast_json_number(self->kept, "time"), self->date, self->past.bytes};
    history->outgrew = ballast_past_has_outgrown(&self->past);
    history->last = read_load(self, 1, place);
    if (history->last.keys)
        history->before = read_load(self, 2, place);
    if (self->reading->branches->len <= 1) /* a run's time is that of all its inserts */
        history->forecasts = ballast_past_forecast_all(&self->past);
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES)
        history->barred.of[id] = BALLAST_OR(self->drops.reasons[id], self->hold.reason);
}

gboolean ballast_recall_spares_trial(const BallastRecall *self)
{
    if (!self->kept || self->reading->syntax->explained)
        return FALSE;
    const BallastRun *last = ballast_past_last(&self->past);
    g_autofree gchar *options = ballast_identity_options(self->reading);
    return last && last->settled > 0 && g_strcmp0(last->options, options) == 0 &&
           g_strcmp0(last->setup, self->setup) == 0;
}

json_object *ballast_recall_write_guard(const BallastGuard *guard)
{
    static const gchar *const actions[] = {[BALLAST_GUARD_DROPPED] = "dropped",
                                           [BALLAST_GUARD_CONTROL] = "control",
                                           [BALLAST_GUARD_FAILED] = "failed"};
    if (guard->action == BALLAST_GUARD_NONE)
        return NULL;
    json_object *json = json_object_new_object();
    ballast_json_set_text(json, "action", actions[guard->action]);
    json_object_object_add(json, "moves", ballast_moves_write(guard->moves));
    ballast_json_set_text(json, "reason", guard->reason);
    return json;
}

void ballast_recall_say_guard(GPtrArray *lines, const gchar *table, const BallastGuard *guard)
{
    g_autofree gchar *moves = ballast_moves_name(guard->moves);
    if (guard->action == BALLAST_GUARD_DROPPED)
        ballast_say(lines, "%s: dropped %s for this statement until its data changes: %s", table,
                    moves, guard->reason);
    else
        ballast_say(lines, "%s: runs with Hive's own plan this once: %s", table, guard->reason);
}
