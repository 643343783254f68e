#include "guard.h"

#include "base/text.h"

/* Slower means: in so many runs in a row, by so many times the statement's noise, and at least by
 * this share and these seconds. */
#define SLOW_RUNS 2
#define DEVIATIONS 3.0
#define LEAST_MARGIN 0.1
#define LEAST_SECONDS 0.5
#define BASELINE_RUNS 3
#define FAILURES 2
#define MOST_MOVES 8

/* Control runs are spaced out, and never end: there are at most so many among so many runs. Each
 * one in a row that fails or is cancelled makes the wait for the next so many times as long. */
#define MOST_CONTROLS 2
#define CONTROL_SPAN 10
#define BACKOFF 4
/* Hive's own plan may have met a busy cluster. So its time speaks for another plan only until that
 * one has run for so many times as long as a new control run would lose. */
#define TRUSTED_LOSSES 20

/* With no run of Hive's own plan to compare, there is only the time that the cluster's other
 * statements predict for it. The less that says against a plan, the longer its control run waits.
 */
static const struct {
    guint runs;
    gdouble over_stock;
} SUSPICIONS[] = {{SLOW_RUNS, 1.5}, {7, 1.0}};
#define SUSPECT_SECONDS 2.0
/* In the end, a plan that promises little is checked anyway, since that costs little. */
#define UNCHECKED_RUNS 20
#define SMALL_GAIN 1.5

static gdouble seconds_of(json_object *run)
{
    return ballast_json_number(run, "seconds");
}

/* The median of `others`. Their time is not lowered for less data, since a part of it is fixed. */
static gdouble find_baseline(const GPtrArray *others, json_object *run)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(gdouble));
    for (guint i = 0; i < others->len; i++) {
        gdouble grown = ballast_run_seconds_at(others->pdata[i], ballast_json_number(run, "bytes"));
        g_array_append_vals(times, &(gdouble){MAX(grown, seconds_of(others->pdata[i]))}, 1);
    }
    return ballast_median(times);
}

static gdouble find_margin(const BallastPast *past)
{
    return MAX(DEVIATIONS * past->noise, LEAST_MARGIN);
}

/* Whether each of `runs` took clearly more than `factor` times what `others` did. */
static gboolean are_slower(const BallastPast *past, const GPtrArray *runs, const GPtrArray *others,
                           gdouble factor)
{
    gboolean slower = runs->len >= SLOW_RUNS && others->len > 0;
    for (guint i = 0; slower && i < runs->len; i++) {
        gdouble baseline = factor * find_baseline(others, runs->pdata[i]);
        gdouble margin = find_margin(past) * baseline;
        slower = seconds_of(runs->pdata[i]) > baseline + MAX(margin, LEAST_SECONDS);
    }
    return slower;
}

static gboolean is_later(json_object *run, json_object *other)
{
    return ballast_json_number(run, "time") > ballast_json_number(other, "time");
}

/* A plan that used to beat Hive's own may only have waited for a busy cluster. That adds nothing to
 * its tasks' time. It is then judged once it has run again after the control. */
static gboolean may_have_waited(const BallastPast *past, const GPtrArray *slow,
                                const GPtrArray *own)
{
    json_object *last = slow->pdata[SLOW_RUNS - 1];
    g_autoptr(GPtrArray) earlier =
        ballast_past_select(past, ballast_run_moves(last), UNCHECKED_RUNS);
    g_ptr_array_set_size(earlier, (gint)(earlier->len - SLOW_RUNS));
    if (earlier->len == 0 || is_later(last, own->pdata[0]) ||
        find_baseline(earlier, last) >= find_baseline(own, last))
        return FALSE;
    gdouble usual =
        ballast_past_median(earlier, "task_seconds", ballast_json_number(last, "bytes"));
    return ballast_json_number(last, "task_seconds") <= usual * (1 + find_margin(past));
}

/* New text, or NULL. Only runs of Hive's own plan since the slow ones began count against them. */
static gchar *judge_time(const BallastPast *past, json_object *plan)
{
    g_autoptr(GPtrArray) runs = ballast_past_select(past, ballast_run_moves(plan), SLOW_RUNS);
    g_autoptr(GPtrArray) own = ballast_past_select(past, NULL, BASELINE_RUNS);
    while (runs->len > 0 && own->len > 0 && !is_later(own->pdata[0], runs->pdata[0]))
        g_ptr_array_remove_index(own, 0);
    if (!are_slower(past, runs, own, 1) || may_have_waited(past, runs, own))
        return NULL;
    g_autofree gchar *name = ballast_run_name_moves(plan);
    return g_strdup_printf("the statement took %.1f s and %.1f s with %s, and %.1f s without",
                           seconds_of(runs->pdata[0]), seconds_of(runs->pdata[1]), name,
                           find_baseline(own, runs->pdata[1]));
}

/* New text, or NULL. A failure counts once Hive's own plan has succeeded after it. */
static gchar *judge_failures(const BallastPast *past, json_object *plan)
{
    guint failures = 0;
    gboolean pending = FALSE;
    for (guint i = 0; i < past->alike->len; i++) {
        json_object *run = past->alike->pdata[i];
        gboolean failed = ballast_json_flag(run, "failed");
        if (ballast_run_has_moves(run, ballast_run_moves(plan))) {
            failures = failed ? failures : 0;
            pending = failed;
        } else if (ballast_run_is_own(run)) {
            failures += pending && !failed;
            pending = FALSE;
        }
    }
    g_autofree gchar *name = ballast_run_name_moves(plan);
    return failures < FAILURES
               ? NULL
               : g_strdup_printf("the statement failed %u times with %s, and then ran without",
                                 failures, name);
}

static gboolean has_dropped_move(json_object *run, json_object *drops)
{
    gboolean has = FALSE;
    for (guint i = 0; i < ballast_json_length(ballast_run_moves(run)); i++)
        has |= ballast_json_get(drops, ballast_json_text_at(ballast_run_moves(run), i)) != NULL;
    return has;
}

static gboolean is_latest_of_plan(const BallastPast *past, guint place)
{
    json_object *moves = ballast_run_moves(past->alike->pdata[place]);
    for (guint i = place + 1; i < past->alike->len; i++) {
        if (ballast_run_has_moves(past->alike->pdata[i], moves))
            return FALSE;
    }
    return TRUE;
}

static json_object *get_last_alike(const BallastPast *past)
{
    return past->alike->len > 0 ? past->alike->pdata[past->alike->len - 1] : NULL;
}

/* A slow plan loses its first move, which the others build on. If the rest is slow too, it loses
 * another. Shorter plans are judged first, so that a move which was blamed wrongly comes back. */
json_object *ballast_guard_find_drops(const BallastPast *past)
{
    json_object *drops = json_object_new_object();
    json_object *last = get_last_alike(past);
    if (ballast_json_flag(last, "failed") && ballast_run_is_own(last))
        return drops; /* it may need what was dropped */
    for (guint length = 1; length <= MOST_MOVES; length++) {
        for (guint i = 0; i < past->alike->len; i++) {
            json_object *run = past->alike->pdata[i];
            if (ballast_json_length(ballast_run_moves(run)) != length ||
                !is_latest_of_plan(past, i) || has_dropped_move(run, drops) ||
                ballast_json_flag(run, "needed"))
                continue;
            g_autofree gchar *reason = BALLAST_OR(judge_failures(past, run), judge_time(past, run));
            ballast_json_set_reason(drops, ballast_json_text_at(ballast_run_moves(run), 0), reason);
        }
    }
    return drops;
}

static gboolean is_over_prediction(const GPtrArray *runs)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SUSPICIONS); i++) {
        gboolean over = runs->len >= SUSPICIONS[i].runs;
        for (guint back = 1; over && back <= SUSPICIONS[i].runs; back++) {
            json_object *run = runs->pdata[runs->len - back];
            gdouble stock = ballast_json_number(run, "stock_seconds");
            over = stock > 0 &&
                   seconds_of(run) > MAX(SUSPICIONS[i].over_stock * stock, stock + SUSPECT_SECONDS);
        }
        if (over)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_trusted(const BallastPast *past, json_object *own, json_object *last)
{
    gdouble loss = seconds_of(own) / seconds_of(last) - 1;
    return ballast_past_count_since(past, own) < MAX(CONTROL_SPAN, TRUSTED_LOSSES * loss);
}

/* Static text, or NULL. `last` has moves. */
static const gchar *find_suspicion(const BallastPast *past, json_object *last)
{
    g_autoptr(GPtrArray) slow = ballast_past_select(past, ballast_run_moves(last), SLOW_RUNS);
    g_autoptr(GPtrArray) own = ballast_past_select(past, NULL, 1);
    if (slow->len < SLOW_RUNS || slow->pdata[SLOW_RUNS - 1] != last)
        return NULL;
    if (own->len > 0 && is_later(slow->pdata[0], own->pdata[0]) && are_slower(past, slow, own, 1))
        return "its last runs were slower than an earlier one without Ballast";
    if (own->len > 0 && is_trusted(past, own->pdata[0], last))
        return NULL;
    g_autoptr(GPtrArray) runs = ballast_past_select(past, ballast_run_moves(last), UNCHECKED_RUNS);
    gdouble gain = MAX(ballast_json_number(last, "gain"), 1);
    if (is_over_prediction(runs))
        return "its last runs were slower than Hive's own plan is predicted to be";
    if (own->len == 0 && runs->len == UNCHECKED_RUNS && gain <= SMALL_GAIN)
        return "its gain is small, and has never been measured";
    g_ptr_array_set_size(runs, (gint)(runs->len - SLOW_RUNS));
    return are_slower(past, slow, runs, gain) ? "its last runs were much slower than earlier ones"
                                              : NULL;
}

/* Without its moves, a statement that needed them is expected to fail. */
static gboolean may_hold(json_object *run)
{
    return run && !ballast_run_is_own(run) && !ballast_json_flag(run, "needed");
}

/* A control run is stored as failed until it ends, which is how one that is cancelled stays. */
static gboolean may_control(const BallastPast *past)
{
    guint recent = 0;
    gdouble wait = 0;
    json_object *failed = NULL;
    BALLAST_EACH (run, past->all) {
        gboolean control = ballast_json_flag(run, "control");
        recent += control && ballast_past_count_since(past, run) < CONTROL_SPAN;
        if (control && ballast_json_flag(run, "failed")) {
            wait = failed ? wait * BACKOFF : CONTROL_SPAN;
            failed = run;
        } else if (ballast_run_is_own(run) && !ballast_json_flag(run, "failed")) {
            failed = NULL;
        }
    }
    return recent < MOST_CONTROLS && (!failed || ballast_past_count_since(past, failed) >= wait);
}

/* The store keeps the last runs of each plan, so a control run is never forgotten. */
static gboolean lacks_measure(const BallastPast *past)
{
    g_autoptr(GPtrArray) own = ballast_past_select(past, NULL, 1);
    gboolean lacks = own->len == 0;
    BALLAST_EACH (run, past->all)
        lacks &= !ballast_json_flag(run, "control");
    return lacks;
}

json_object *ballast_guard_find_hold(const BallastPast *past, gboolean measures)
{
    json_object *latest = ballast_past_last(past);
    gboolean blamed =
        ballast_json_flag(latest, "failed") && !ballast_json_flag(latest, "blameless");
    json_object *last = may_hold(latest) && blamed ? latest : get_last_alike(past);
    if (!may_hold(last))
        return NULL;
    gboolean failed = ballast_json_flag(last, "failed");
    g_autoptr(json_object) drops = ballast_guard_find_drops(past);
    const gchar *suspicion = failed || has_dropped_move(last, drops) || !may_control(past) ? NULL
                             : measures && lacks_measure(past) ? "ballast.history.measure is on"
                                                               : find_suspicion(past, last);
    if (!failed && !suspicion)
        return NULL;
    g_autofree gchar *name = ballast_run_name_moves(last);
    g_autofree gchar *reason =
        failed
            ? g_strdup_printf("its last run failed, with %s", name)
            : g_strdup_printf("%s, so this run shows how fast it is without %s", suspicion, name);
    json_object *hold = json_object_new_object();
    ballast_json_set_text(hold, "action", failed ? "failed" : "control");
    ballast_json_share(hold, "moves", ballast_run_moves(last));
    ballast_json_set_text(hold, "reason", reason);
    return hold;
}
