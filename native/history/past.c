#include "past.h"

#include <math.h>

/* The data has changed once its size has by this factor, or its largest partition's share by so
 * much. */
#define CHANGED_SIZE 1.5
#define CHANGED_SHARE 0.25
/* Until a statement's runs show their own noise, it is taken to be this. */
#define USUAL_NOISE 0.08
#define USUAL_NOISE_VOTES 2
/* The median gap between two draws of a normal distribution, in standard deviations. */
#define MEDIAN_GAP 0.954
#define FORECAST_RUNS 5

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

gboolean ballast_run_has_moves(json_object *run, json_object *moves)
{
    return ballast_json_length(moves) == 0 ? ballast_run_is_own(run)
                                           : json_object_equal(ballast_run_moves(run), moves);
}

gchar *ballast_run_name_moves(json_object *run)
{
    g_auto(GStrv) moves = ballast_json_strv(ballast_run_moves(run));
    return g_strjoinv(", ", moves);
}

static gdouble find_growth(json_object *run, gdouble bytes)
{
    return MAX(bytes, 1) / MAX(ballast_json_number(run, "bytes"), 1);
}

gdouble ballast_run_seconds_at(json_object *run, gdouble bytes)
{
    gdouble seconds = ballast_json_number(run, "seconds");
    return seconds +
           MIN(ballast_json_number(run, "job_seconds"), seconds) * (find_growth(run, bytes) - 1);
}

static gboolean is_near(gdouble ratio)
{
    return ratio <= CHANGED_SIZE && ratio >= 1 / CHANGED_SIZE;
}

/* A filter's literal may change what is written, and not what is read. */
static gboolean wrote_alike(json_object *run, json_object *latest)
{
    gdouble rows = ballast_json_number(run, "rows");
    gdouble latest_rows = ballast_json_number(latest, "rows");
    gdouble hot = ballast_json_number(run, "hottest");
    gdouble latest_hot = ballast_json_number(latest, "hottest");
    return (rows == 0 || latest_rows == 0 ||
            is_near(rows * find_growth(run, ballast_json_number(latest, "bytes")) / latest_rows)) &&
           (hot == 0 || latest_hot == 0 || fabs(hot - latest_hot) <= CHANGED_SHARE);
}

/* From the gaps between each run and the one before it, so that a lasting change is no noise. */
static gdouble measure_noise(const GPtrArray *runs)
{
    g_autoptr(GArray) gaps = g_array_new(FALSE, FALSE, sizeof(gdouble));
    for (guint i = 0; i < USUAL_NOISE_VOTES; i++)
        g_array_append_vals(gaps, &(gdouble){USUAL_NOISE * MEDIAN_GAP}, 1);
    for (guint i = 1; i < runs->len; i++) {
        json_object *before = runs->pdata[i - 1];
        json_object *run = runs->pdata[i];
        gdouble gap = fabs(log(ballast_json_number(run, "seconds") /
                               ballast_run_seconds_at(before, ballast_json_number(run, "bytes"))));
        if (ballast_run_has_moves(before, ballast_run_moves(run)) && isfinite(gap) &&
            !ballast_json_flag(before, "failed") && !ballast_json_flag(run, "failed"))
            g_array_append_val(gaps, gap);
    }
    return ballast_median(gaps) / MEDIAN_GAP;
}

void ballast_past_init(BallastPast *self, json_object *runs, json_object *today)
{
    const gchar *setup = ballast_json_text(today, "setup", "");
    gdouble bytes = ballast_json_number(today, "bytes");
    *self = (BallastPast){runs, g_ptr_array_new(), bytes, 0};
    json_object *latest = ballast_json_get(today, "seconds") ? today : NULL;
    for (guint i = ballast_json_length(runs); i > 0; i--) {
        json_object *run = ballast_json_at(runs, i - 1);
        if (!ballast_json_is(run, "setup", setup) || !is_near(find_growth(run, bytes)) ||
            ballast_json_flag(run, "blameless"))
            continue;
        latest = latest || ballast_json_flag(run, "failed") ? latest : run;
        if (wrote_alike(run, latest))
            g_ptr_array_insert(self->alike, 0, run);
    }
    self->noise = measure_noise(self->alike);
}

void ballast_past_clear(BallastPast *self)
{
    g_clear_pointer(&self->alike, g_ptr_array_unref);
}

json_object *ballast_past_last(const BallastPast *self)
{
    guint count = ballast_json_length(self->all);
    return count > 0 ? ballast_json_at(self->all, count - 1) : NULL;
}

/* Runs in between may have been forgotten, and a run may have no `number`. */
gdouble ballast_past_count_since(const BallastPast *self, json_object *run)
{
    guint kept = 0;
    BALLAST_EACH (other, self->all)
        kept = other == run ? 0 : kept + 1;
    return MAX(kept, ballast_json_number(ballast_past_last(self), "number") -
                         ballast_json_number(run, "number"));
}

GPtrArray *ballast_past_select(const BallastPast *self, json_object *moves, guint most)
{
    GPtrArray *runs = g_ptr_array_new();
    for (guint i = self->alike->len; i > 0 && runs->len < most; i--) {
        json_object *run = self->alike->pdata[i - 1];
        if (!ballast_json_flag(run, "failed") && ballast_json_number(run, "seconds") > 0 &&
            ballast_run_has_moves(run, moves))
            g_ptr_array_insert(runs, 0, run);
    }
    return runs;
}

gdouble ballast_past_median(const GPtrArray *runs, const gchar *field, gdouble bytes)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(gdouble));
    for (guint i = 0; i < runs->len; i++) {
        json_object *run = runs->pdata[i];
        gdouble number = field ? ballast_json_number(run, field) * find_growth(run, bytes)
                               : ballast_run_seconds_at(run, bytes);
        g_array_append_val(numbers, number);
    }
    return ballast_median(numbers);
}

BallastForecast ballast_past_forecast(const BallastPast *self, json_object *moves)
{
    g_autoptr(GPtrArray) runs = ballast_past_select(self, moves, FORECAST_RUNS);
    gdouble seconds = ballast_past_median(runs, NULL, self->bytes);
    return (BallastForecast){seconds,
                             MIN(ballast_past_median(runs, "job_seconds", self->bytes), seconds),
                             ballast_past_median(runs, "task_seconds", self->bytes)};
}
