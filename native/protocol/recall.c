#include "recall.h"

#include "cost/fit.h"
#include "history/identity.h"
#include "history/store.h"
#include "moves/move.h"
#include "weighing.h"

#define RECALLED_LOADS 2

static void read_history(json_object *kept, const BallastReading *reading,
                         const BallastSettings *settings, const BallastHost *host)
{
    g_autofree gchar *name = ballast_identity_fingerprint(
        reading->syntax, ballast_json_text(reading->request, "user", ""));
    g_auto(BallastStore) own;
    ballast_store_open(&own, host, name);
    g_auto(BallastStore) cluster;
    ballast_store_open(&cluster, host, BALLAST_CLUSTER_NAME);
    BallastFactors costs = ballast_fit(cluster.runs, NULL, &settings->costs);
    BallastFactors others = ballast_fit(cluster.runs, name, &settings->costs);
    ballast_json_set_text(kept, "statement", name);
    ballast_json_set_count(kept, "time", (gdouble)g_get_real_time() / 1000);
    ballast_json_share(kept, "runs", own.runs);
    json_object_object_add(kept, "costs", ballast_factors_to_json(&costs));
    json_object_object_add(kept, "others", ballast_factors_to_json(&others));
}

/* As when a key comes from explode(). Only an earlier run can then say what limits it needs. A list
 * of VALUES is too short to pay for that. */
static gboolean hides_its_keys(const BallastReading *reading)
{
    gboolean hides = FALSE;
    for (guint i = 0; i < reading->branches->len; i++) {
        const BallastBranch *branch = ballast_reading_branch(reading, i);
        hides |= branch->origins->len == 0;
        for (guint j = 0; j < branch->origins->len; j++)
            hides |= !ballast_origin_has_all_keys(ballast_branch_origin(branch, j));
    }
    for (guint i = 0; hides && i < ballast_json_length(reading->syntax->words); i++)
        hides = g_ascii_strcasecmp(ballast_json_text_at(reading->syntax->words, i), "values") != 0;
    return hides;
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

/* Another release, with other moves, may have made the runs. */
static gboolean is_move(const gchar *name)
{
    gboolean known = FALSE;
    for (const BallastMove *const *move = ballast_moves; *move; move++)
        known |= g_str_equal((*move)->name, name);
    return known;
}

json_object *ballast_recall_find_drops(const BallastPast *past)
{
    g_autoptr(json_object) all = ballast_guard_find_drops(past);
    json_object *drops = json_object_new_object();
    g_autofree const gchar **names = ballast_json_keys(all);
    for (const gchar **name = names; *name; name++)
        ballast_json_share(drops, *name, is_move(*name) ? ballast_json_get(all, *name) : NULL);
    return drops;
}

/* A plan that cannot be made again needs no run to be compared with. */
static json_object *find_hold(const BallastPast *past, gboolean measures)
{
    g_autoptr(json_object) hold = ballast_guard_find_hold(past, measures);
    for (guint i = 0; i < ballast_json_length(ballast_run_moves(hold)); i++) {
        if (!is_move(ballast_json_text_at(ballast_run_moves(hold), i)))
            return NULL;
    }
    return g_steal_pointer(&hold);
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
    g_autofree gchar *setup = ballast_identity_setup(reading);
    self->today = json_object_new_object();
    ballast_json_set_text(self->today, "setup", setup);
    ballast_json_set_count(self->today, "bytes", ballast_identity_bytes(reading));
    ballast_past_init(&self->past, ballast_json_get(self->kept, "runs"), self->today);
    self->drops = ballast_recall_find_drops(&self->past);
    if (settings->mode == BALLAST_MODE_APPLY)
        self->hold = find_hold(&self->past, settings->measures);
}

void ballast_recall_clear(BallastRecall *self)
{
    ballast_past_clear(&self->past);
    json_object_put(self->drops);
    json_object_put(self->today);
    json_object_put(self->hold);
}

/* After a failure the data may be what is new, so it is looked at afresh. */
static void describe_loads(const BallastRecall *self, json_object *list, guint place)
{
    static const gchar *const fields[] = {"time", "date", "bytes", "input_rows", "moves"};
    guint count = ballast_json_length(self->past.all);
    for (guint i = count > RECALLED_LOADS ? count - RECALLED_LOADS : 0; i < count; i++) {
        json_object *run = ballast_json_at(self->past.all, i);
        json_object *load = ballast_json_at(ballast_json_get(run, "loads"), place);
        if (!ballast_json_get(load, "keys")) {
            json_object_array_del_idx(list, 0, ballast_json_length(list));
            continue;
        }
        json_object *json = ballast_json_append_object(list);
        ballast_json_add_missing(json, load);
        for (gsize field = 0; field < G_N_ELEMENTS(fields); field++)
            ballast_json_share(json, fields[field], ballast_json_get(run, fields[field]));
    }
}

static void describe_forecasts(const BallastRecall *self, json_object *forecasts)
{
    for (guint i = 0; i < self->past.alike->len; i++) {
        json_object *run = self->past.alike->pdata[i];
        g_autofree gchar *name = ballast_run_name_moves(run);
        if (ballast_json_get(forecasts, name) || ballast_json_flag(run, "failed"))
            continue;
        BallastForecast forecast = ballast_past_forecast(&self->past, ballast_run_moves(run));
        json_object *json = ballast_json_add_object(forecasts, name);
        ballast_json_set_ratio(json, "seconds", forecast.seconds);
        ballast_json_set_ratio(json, "job_seconds", forecast.job_seconds);
    }
}

void ballast_recall_describe(const BallastRecall *self, json_object *facts, guint place)
{
    if (!self->kept)
        return;
    json_object *json = ballast_json_add_object(facts, "history");
    ballast_json_share(json, "time", ballast_json_get(self->kept, "time"));
    ballast_json_share(json, "costs", ballast_json_get(self->kept, "costs"));
    ballast_json_share(json, "outgrew",
                       ballast_json_get(ballast_past_last(&self->past), "outgrew"));
    ballast_json_set_count(json, "date", ballast_identity_date(self->reading));
    ballast_json_set_count(json, "bytes", self->past.bytes);
    describe_loads(self, ballast_json_add_list(json, "loads"), place);
    if (self->reading->branches->len <= 1) /* a run's time is that of all its inserts */
        describe_forecasts(self, ballast_json_add_object(json, "forecasts"));
    json_object *barred = ballast_json_add_object(json, "barred");
    for (const BallastMove *const *move = ballast_moves; *move; move++)
        ballast_json_set_reason(barred, (*move)->name,
                                BALLAST_OR(ballast_json_text(self->drops, (*move)->name, NULL),
                                           ballast_json_text(self->hold, "reason", NULL)));
}

gboolean ballast_recall_spares_trial(const BallastRecall *self)
{
    if (!self->kept || self->reading->syntax->explained)
        return FALSE;
    json_object *last = ballast_past_last(&self->past);
    g_autofree gchar *options = ballast_identity_options(self->reading);
    return ballast_json_number(last, "settled") > 0 && ballast_json_is(last, "options", options) &&
           ballast_json_is(last, "setup", ballast_json_text(self->today, "setup", ""));
}

json_object *ballast_recall_tell_drops(json_object *drops)
{
    g_autofree const gchar **moves = ballast_json_keys(drops);
    if (!*moves)
        return NULL;
    g_autoptr(GString) reason = g_string_new(NULL);
    for (const gchar **move = moves; *move; move++)
        g_string_append_printf(reason, "%s%s", reason->len > 0 ? "; " : "",
                               ballast_json_text(drops, *move, ""));
    json_object *guard = json_object_new_object();
    ballast_json_set_text(guard, "action", "dropped");
    json_object_object_add(guard, "moves", ballast_json_new_strv(moves));
    ballast_json_set_text(guard, "reason", reason->str);
    return guard;
}

void ballast_recall_say_guard(json_object *lines, const gchar *table, json_object *guard)
{
    g_autofree gchar *moves = ballast_run_name_moves(guard);
    const gchar *reason = ballast_json_text(guard, "reason", "");
    if (ballast_json_is(guard, "action", "dropped"))
        ballast_say(lines, "%s: dropped %s for this statement until its data changes: %s", table,
                    moves, reason);
    else
        ballast_say(lines, "%s: runs with Hive's own plan this once: %s", table, reason);
}
