#include "past.h"

#include <math.h>

/*
 * The data counts as changed if its size differs by this factor, or its largest partition's share
 * by this much.
 */
#define CHANGED_SIZE 1.5
#define CHANGED_SHARE 0.25
/* Until a statement's runs show their own noise, it is taken to be this. */
#define USUAL_NOISE 0.08
#define USUAL_NOISE_VOTES 2
/* The median gap between two draws of a normal distribution, in standard deviations. */
#define MEDIAN_GAP 0.954
#define FORECAST_RUNS 5
/*
 * Limits stay raised for this many runs after the last that needed it, so that a load which is
 * large once a week fails only once. The store keeps the same number of runs.
 */
#define ROOMY_RUNS 20

static gint compare_numbers(gconstpointer left, gconstpointer right)
{
    gdouble a = *(const gdouble *)left;
    gdouble b = *(const gdouble *)right;
    return (a > b) - (a < b);
}

gdouble ballast_median(GArray *numbers)
{
    g_array_sort(numbers, compare_numbers);
    return numbers->len > 0 ? g_array_index(numbers, gdouble, (numbers->len - 1) / 2) : 0;
}

static gdouble find_growth(const BallastRun *run, gdouble bytes)
{
    return MAX(bytes, 1) / MAX(run->bytes, 1);
}

gdouble ballast_run_seconds_at(const BallastRun *run, gdouble bytes)
{
    return run->seconds + MIN(run->job_seconds, run->seconds) * (find_growth(run, bytes) - 1);
}

static gboolean is_near(gdouble ratio)
{
    return ratio <= CHANGED_SIZE && ratio >= 1 / CHANGED_SIZE;
}

/* Runs that read as much may still write different rows, as when a filter's literal has changed. */
static gboolean wrote_alike(const BallastRun *run, const BallastRun *latest)
{
    return (run->rows == 0 || latest->rows == 0 ||
            is_near(run->rows * find_growth(run, latest->bytes) / latest->rows)) &&
           (run->hottest == 0 || latest->hottest == 0 ||
            fabs(run->hottest - latest->hottest) <= CHANGED_SHARE);
}

/*
 * The noise is measured from the gap between each run and the one before it, so that a lasting
 * change does not count as noise.
 */
static gdouble measure_noise(const GPtrArray *runs)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(gdouble));
    for (guint i = 0; i < USUAL_NOISE_VOTES; i++)
        g_array_append_vals(gaps, &(gdouble){USUAL_NOISE * MEDIAN_GAP}, 1);
    for (guint i = 1; i < runs->len; i++) {
        const BallastRun *before = runs->pdata[i - 1];
        const BallastRun *run = runs->pdata[i];
        gdouble gap = fabs(log(run->seconds / ballast_run_seconds_at(before, run->bytes)));
        if (before->moves == run->moves && isfinite(gap) && !before->failed && !run->failed)
            g_array_append_val(gaps, gap);
    }
    return ballast_median(gaps) / MEDIAN_GAP;
}

void ballast_past_init(BallastPast *self, GPtrArray *runs, const BallastRun *today)
{
    *self = (BallastPast){runs, g_ptr_array_new(), today->bytes, 0};
    const BallastRun *latest = today->measured ? today : NULL;
    for (guint i = runs->len; i > 0; i--) {
        const BallastRun *run = ballast_run_at(runs, i - 1);
        if (g_strcmp0(run->setup, today->setup) != 0 || !is_near(find_growth(run, today->bytes)) ||
            run->blameless)
            continue;
        latest = latest || run->failed ? latest : run;
        if (!latest || wrote_alike(run, latest))
            g_ptr_array_insert(self->alike, 0, (gpointer)run);
    }
    self->noise = measure_noise(self->alike);
}

void ballast_past_clear(BallastPast *self)
{
    g_clear_pointer(&self->alike, g_ptr_array_unref);
    g_clear_pointer(&self->all, g_ptr_array_unref);
}

const BallastRun *ballast_past_last(const BallastPast *self)
{
    return self->all->len > 0 ? ballast_run_at(self->all, self->all->len - 1) : NULL;
}

gboolean ballast_past_has_outgrown(const BallastPast *self)
{
    gboolean outgrown = FALSE;
    for (guint back = 1; back <= MIN(self->all->len, ROOMY_RUNS); back++)
        outgrown |= ballast_run_at(self->all, self->all->len - back)->outgrew;
    return outgrown;
}

/* Runs in between may have been forgotten, and a run may have no `number`. */
gdouble ballast_past_count_since(const BallastPast *self, const BallastRun *run)
{
    guint place = 0;
    g_ptr_array_find(self->all, run, &place);
    return MAX(self->all->len - 1 - place, ballast_past_last(self)->number - run->number);
}

GPtrArray *ballast_past_select(const BallastPast *self, BallastMoveSet moves, guint most)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = self->alike->len; i > 0 && runs->len < most; i--) {
        const BallastRun *run = self->alike->pdata[i - 1];
        if (!run->failed && run->seconds > 0 && run->moves == moves)
            g_ptr_array_insert(runs, 0, (gpointer)run);
    }
    return runs;
}

BallastForecast ballast_runs_median(const GPtrArray *runs, gdouble bytes)
{
    g_autoptr(GArray) whole = g_array_new(FALSE, FALSE, sizeof(gdouble));
    g_autoptr(GArray) job = g_array_new(FALSE, FALSE, sizeof(gdouble));
    g_autoptr(GArray) tasks = g_array_new(FALSE, FALSE, sizeof(gdouble));
    g_autoptr(GArray) bare = g_array_new(FALSE, FALSE, sizeof(gdouble));
    for (guint i = 0; i < runs->len; i++) {
        const BallastRun *run = ballast_run_at(runs, i);
        g_array_append_vals(bare,
                            &(gdouble){ballast_run_seconds_at(run, bytes) - run->hook_seconds}, 1);
        g_array_append_vals(whole, &(gdouble){ballast_run_seconds_at(run, bytes)}, 1);
        g_array_append_vals(job, &(gdouble){run->job_seconds * find_growth(run, bytes)}, 1);
        g_array_append_vals(tasks, &(gdouble){run->task_seconds * find_growth(run, bytes)}, 1);
    }
    BallastForecast median = {.seconds = ballast_median(whole),
                              .job_seconds = ballast_median(job),
                              .task_seconds = ballast_median(tasks)};
    median.job_seconds = MIN(median.job_seconds, median.seconds);
    median.hook_seconds = median.seconds - ballast_median(bare);
    return median;
}

BallastForecast ballast_past_forecast(const BallastPast *self, BallastMoveSet moves)
{
    g_autoptr(GPtrArray) runs = ballast_past_select(self, moves, FORECAST_RUNS);
    BallastForecast forecast = ballast_runs_median(runs, self->bytes);
    forecast.moves = moves;
    return forecast;
}

GArray *ballast_past_forecast_all(const BallastPast *self)
{
    GArray *forecasts = g_array_new(FALSE, FALSE, sizeof(BallastForecast));
    g_autoptr(GHashTable) plans = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < self->alike->len; i++) {
        BallastMoveSet moves = ballast_run_at(self->alike, i)->moves;
        if (!g_hash_table_add(plans, GUINT_TO_POINTER(moves)))
            continue;
        BallastForecast forecast = ballast_past_forecast(self, moves);
        g_array_append_val(forecasts, forecast);
    }
    return forecasts;
}
