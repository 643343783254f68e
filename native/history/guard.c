#include "guard.h"

#include "base/text.h"

/*
 * A plan counts as slower if SLOW_RUNS runs in a row exceed the baseline by a margin: DEVIATIONS
 * times the statement's noise, and at least LEAST_MARGIN of the time and LEAST_SECONDS.
 */
#define SLOW_RUNS 2
#define DEVIATIONS 3.0
#define LEAST_MARGIN 0.1
#define LEAST_SECONDS 0.5
#define BASELINE_RUNS 3
#define FAILURES 2

/*
 * Control runs never stop for good, but are spaced out: at most MOST_CONTROLS among any
 * CONTROL_SPAN runs. Each one in a row that fails or is cancelled makes the wait for the next
 * BACKOFF times as long.
 */
#define MOST_CONTROLS 2
#define CONTROL_SPAN 10
#define BACKOFF 4
/*
 * A run of Hive's own plan may have met a busy cluster, and so flatter the other plan. It is
 * trusted only until that plan has run for this many times the time that a new control run would
 * lose.
 */
#define TRUSTED_LOSSES 20

/*
 * With no run of Hive's own plan to compare, there is only its time as predicted from the cluster's
 * other statements. The weaker the sign, the longer a control run waits: it follows 2 runs at over
 * 1.5 times that prediction, or 7 that are merely over it. Each must be over by SUSPECT_SECONDS.
 */
static const struct {
    guint runs;
    gdouble over_stock;
} SUSPICIONS[] = {{SLOW_RUNS, 1.5}, {7, 1.0}};
#define SUSPECT_SECONDS 2.0
/*
 * After this many runs, a plan with a small predicted gain gets a control run anyway, since that
 * loses little.
 */
#define UNCHECKED_RUNS 20
#define SMALL_GAIN 1.5

/*
 * The time to hold `run` against: the median of `others`, scaled up if `run` read more data. It is
 * not scaled down for less, since a part of the time is fixed.
 */
static gdouble find_baseline(const GPtrArray *others, const BallastRun *run)
{
    g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(gdouble));
    for (guint i = 0; i < others->len; i++) {
        gdouble grown = ballast_run_seconds_at(others->pdata[i], run->bytes);
        g_array_append_vals(times, &(gdouble){MAX(grown, ballast_run_at(others, i)->seconds)}, 1);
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
        slower = ballast_run_at(runs, i)->seconds > baseline + MAX(margin, LEAST_SECONDS);
    }
    return slower;
}

static gboolean is_later(const BallastRun *run, const BallastRun *other)
{
    return run->time > other->time;
}

/*
 * Whether a plan that used to beat Hive's own may only have waited for a busy cluster. The sign is
 * that its tasks' time has not grown. Such a plan is not judged until it has run again after the
 * control run.
 */
static gboolean may_have_waited(const BallastPast *past, const GPtrArray *slow,
                                const GPtrArray *own)
{
    const BallastRun *last = slow->pdata[SLOW_RUNS - 1];
    g_autoptr(GPtrArray) earlier = ballast_past_select(past, last->moves, UNCHECKED_RUNS);
    g_ptr_array_set_size(earlier, (gint)(earlier->len - SLOW_RUNS));
    if (earlier->len == 0 || is_later(last, own->pdata[0]) ||
        find_baseline(earlier, last) >= find_baseline(own, last))
        return FALSE;
    gdouble usual = ballast_runs_median(earlier, last->bytes).task_seconds;
    return last->task_seconds <= usual * (1 + find_margin(past));
}

/*
 * A new sentence if the plan is slower than Hive's own, or else NULL. Only runs of Hive's own plan
 * since the slow ones began are compared with them.
 */
static gchar *judge_time(const BallastPast *past, const BallastRun *plan)
{
    g_autoptr(GPtrArray) runs = ballast_past_select(past, plan->moves, SLOW_RUNS);
    g_autoptr(GPtrArray) own = ballast_past_select(past, 0, BASELINE_RUNS);
    while (runs->len > 0 && own->len > 0 && !is_later(own->pdata[0], runs->pdata[0]))
        g_ptr_array_remove_index(own, 0);
    if (!are_slower(past, runs, own, 1) || may_have_waited(past, runs, own))
        return NULL;
    g_autofree gchar *name = ballast_moves_name(plan->moves);
    return g_strdup_printf("the statement took %.1f s and %.1f s with %s, and %.1f s without",
                           ballast_run_at(runs, 0)->seconds, ballast_run_at(runs, 1)->seconds, name,
                           find_baseline(own, runs->pdata[1]));
}

/*
 * A new sentence if the plan keeps failing, or else NULL. A failure counts only once Hive's own
 * plan has succeeded after it.
 */
static gchar *judge_failures(const BallastPast *past, const BallastRun *plan)
{
    guint failures = 0;
    gboolean pending = FALSE;
    for (guint i = 0; i < past->alike->len; i++) {
        const BallastRun *run = past->alike->pdata[i];
        if (run->moves == plan->moves) {
            failures = run->failed ? failures : 0;
            pending = run->failed;
        } else if (run->moves == 0) {
            failures += pending && !run->failed;
            pending = FALSE;
        }
    }
    g_autofree gchar *name = ballast_moves_name(plan->moves);
    return failures < FAILURES
               ? NULL
               : g_strdup_printf("the statement failed %u times with %s, and then ran without",
                                 failures, name);
}

/* A new list of the latest run of each plan that has moves, in the order of those runs. */
static GPtrArray *list_plans(const BallastPast *past)
{
    GPtrArray *plans = g_ptr_array_new();
    for (guint i = past->alike->len; i > 0; i--) {
        const BallastRun *run = ballast_run_at(past->alike, i - 1);
        gboolean listed = run->moves == 0;
        for (guint j = 0; j < plans->len; j++)
            listed |= ballast_run_at(plans, j)->moves == run->moves;
        if (!listed)
            g_ptr_array_insert(plans, 0, (gpointer)run);
    }
    return plans;
}

static const BallastRun *get_last_alike(const BallastPast *past)
{
    return past->alike->len > 0 ? past->alike->pdata[past->alike->len - 1] : NULL;
}

/*
 * Whether the guard may judge this run's plan, and put Hive's own in its place. It may not if
 * Hive's own is expected to fail (`needed`). Nor need it judge a plan with a move that this release
 * does not have.
 */
static gboolean may_hold(const BallastRun *run)
{
    return run && run->moves != 0 && !run->needed &&
           !ballast_moves_have(run->moves, BALLAST_MOVE_UNKNOWN);
}

/* Whether a plan's latest run went about as well as those of Hive's own. */
static gboolean has_run_well(const BallastPast *past, const BallastRun *plan)
{
    g_autoptr(GPtrArray) own = ballast_past_select(past, 0, BASELINE_RUNS);
    return !plan->failed && plan->seconds <= find_baseline(own, plan) * (1 + find_margin(past));
}

static BallastMoveSet narrow(BallastMoveSet suspects, BallastMoveSet to)
{
    return suspects & to ? suspects & to : suspects;
}

/*
 * Picks the move to drop from a bad plan. A move that has run well in another plan is cleared, and
 * one that other bad plans share is more suspect. If several are left, the first is picked, since
 * the others build on it.
 */
static BallastMoveId blame(const BallastPast *past, const GPtrArray *plans, gchar *const *faults,
                           BallastMoveSet suspects)
{
    BallastMoveSet cleared = 0;
    for (guint i = 0; i < plans->len; i++) {
        if (!faults[i] && has_run_well(past, ballast_run_at(plans, i)))
            cleared |= ballast_run_at(plans, i)->moves;
    }
    suspects = narrow(suspects, ~cleared);
    for (guint i = 0; i < plans->len; i++)
        suspects = faults[i] ? narrow(suspects, ballast_run_at(plans, i)->moves) : suspects;
    return ballast_moves_next(suspects, 0);
}

/* A bad plan loses one move. If the rest is bad too, it loses another. Shorter plans are judged
 * first, so that a move which was blamed wrongly comes back. */
void ballast_guard_find_drops(const BallastPast *past, BallastDrops *drops)
{
    *drops = (BallastDrops){0};
    const BallastRun *last = get_last_alike(past);
    if (last && last->failed && last->moves == 0)
        return; /* Hive's own plan failed, so the statement may need what was dropped */
    g_autoptr(GPtrArray) plans = list_plans(past);
    g_autoptr(GPtrArray) faults = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < plans->len; i++) {
        const BallastRun *plan = ballast_run_at(plans, i);
        g_ptr_array_add(faults, may_hold(plan)
                                    ? BALLAST_OR(judge_failures(past, plan), judge_time(past, plan))
                                    : NULL);
    }
    for (gint length = 1; length <= BALLAST_MOVE_UNKNOWN; length++) {
        for (guint i = 0; i < plans->len; i++) {
            BallastMoveSet moves = ballast_run_at(plans, i)->moves;
            if (!faults->pdata[i] || __builtin_popcount(moves) != length || moves & drops->moves)
                continue;
            BallastMoveId move = blame(past, plans, (gchar **)faults->pdata, moves);
            drops->moves |= ballast_moves_only(move);
            drops->reasons[move] = g_strdup(faults->pdata[i]);
        }
    }
}

void ballast_drops_clear(BallastDrops *self)
{
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES)
        g_free(self->reasons[id]);
}

BallastGuard ballast_drops_tell(const BallastDrops *self, BallastMoveSet told)
{
    BallastMoveSet moves = self->moves & ~told;
    if (moves == 0)
        return (BallastGuard){0};
    GString *reason = g_string_new(NULL);
    BALLAST_EACH_MOVE (id, moves)
        g_string_append_printf(reason, "%s%s", reason->len > 0 ? "; " : "", self->reasons[id]);
    return (BallastGuard){BALLAST_GUARD_DROPPED, moves, g_string_free(reason, FALSE)};
}

static gboolean is_over_prediction(const GPtrArray *runs)
{
    for (gsize i = 0; i < G_N_ELEMENTS(SUSPICIONS); i++) {
        gboolean over = runs->len >= SUSPICIONS[i].runs;
        for (guint back = 1; over && back <= SUSPICIONS[i].runs; back++) {
            const BallastRun *run = runs->pdata[runs->len - back];
            gdouble stock = run->stock_seconds;
            over = stock > 0 &&
                   run->seconds > MAX(SUSPICIONS[i].over_stock * stock, stock + SUSPECT_SECONDS);
        }
        if (over)
            return TRUE;
    }
    return FALSE;
}

static gboolean is_trusted(const BallastPast *past, const BallastRun *own, const BallastRun *last)
{
    gdouble loss = own->seconds / last->seconds - 1;
    return ballast_past_count_since(past, own) < MAX(CONTROL_SPAN, TRUSTED_LOSSES * loss);
}

/* Why the plan of `last`, which has moves, deserves a control run; or NULL. The text is static. */
static const gchar *find_suspicion(const BallastPast *past, const BallastRun *last)
{
    g_autoptr(GPtrArray) slow = ballast_past_select(past, last->moves, SLOW_RUNS);
    g_autoptr(GPtrArray) own = ballast_past_select(past, 0, 1);
    if (slow->len < SLOW_RUNS || slow->pdata[SLOW_RUNS - 1] != last)
        return NULL;
    if (own->len > 0 && is_later(slow->pdata[0], own->pdata[0]) && are_slower(past, slow, own, 1))
        return "its last runs were slower than an earlier one without Ballast";
    if (own->len > 0 && is_trusted(past, own->pdata[0], last))
        return NULL;
    g_autoptr(GPtrArray) runs = ballast_past_select(past, last->moves, UNCHECKED_RUNS);
    gdouble gain = MAX(last->gain, 1);
    if (is_over_prediction(runs))
        return "its last runs were slower than Hive's own plan is predicted to be";
    if (own->len == 0 && runs->len == UNCHECKED_RUNS && gain <= SMALL_GAIN)
        return "its gain is small, and has never been measured";
    g_ptr_array_set_size(runs, (gint)(runs->len - SLOW_RUNS));
    return are_slower(past, slow, runs, gain) ? "its last runs were much slower than earlier ones"
                                              : NULL;
}

/*
 * Whether enough runs have passed to allow another control run. One is stored as failed until it
 * ends, so one that was cancelled counts as failed.
 */
static gboolean may_control(const BallastPast *past)
{
    guint recent = 0;
    gdouble wait = 0;
    const BallastRun *failed = NULL;
    for (guint i = 0; i < past->all->len; i++) {
        const BallastRun *run = ballast_run_at(past->all, i);
        recent += run->control && ballast_past_count_since(past, run) < CONTROL_SPAN;
        if (run->control && run->failed) {
            wait = failed ? wait * BACKOFF : CONTROL_SPAN;
            failed = run;
        } else if (run->moves == 0 && !run->failed) {
            failed = NULL;
        }
    }
    return recent < MOST_CONTROLS && (!failed || ballast_past_count_since(past, failed) >= wait);
}

/*
 * Whether the statement has never had a control run, nor a comparable run of Hive's own plan. The
 * store keeps the last runs of each plan, so a control run is never forgotten.
 */
static gboolean lacks_measure(const BallastPast *past)
{
    g_autoptr(GPtrArray) own = ballast_past_select(past, 0, 1);
    gboolean lacks = own->len == 0;
    for (guint i = 0; i < past->all->len; i++)
        lacks &= !ballast_run_at(past->all, i)->control;
    return lacks;
}

BallastGuard ballast_guard_find_hold(const BallastPast *past, const BallastDrops *drops,
                                     gboolean measures)
{
    const BallastRun *latest = ballast_past_last(past);
    const BallastRun *last =
        may_hold(latest) && latest->failed && !latest->blameless ? latest : get_last_alike(past);
    if (!may_hold(last))
        return (BallastGuard){0};
    g_autofree gchar *name = ballast_moves_name(last->moves);
    if (last->failed)
        return (BallastGuard){BALLAST_GUARD_FAILED, last->moves,
                              g_strdup_printf("its last run failed, with %s", name)};
    const gchar *suspicion = last->moves & drops->moves || !may_control(past) ? NULL
                             : measures && lacks_measure(past) ? "ballast.history.measure is on"
                                                               : find_suspicion(past, last);
    if (!suspicion)
        return (BallastGuard){0};
    return (BallastGuard){
        BALLAST_GUARD_CONTROL, last->moves,
        g_strdup_printf("%s, so this run shows how fast it is without %s", suspicion, name)};
}

void ballast_guard_clear(BallastGuard *self)
{
    g_free(self->reason);
}
