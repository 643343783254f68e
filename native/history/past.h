/* A statement's earlier runs, as far as they can be compared with today's. Lists of runs hold
 * BallastRun, the oldest first. */
#pragma once

#include "model/recollection.h"
#include "run.h"

typedef struct {
    GPtrArray *all;   /* every run that is kept */
    GPtrArray *alike; /* with today's settings, size and skew, and no error of the user's */
    gdouble bytes;    /* that today's run reads */
    gdouble noise;    /* the standard deviation of one plan's time, as a share of it */
} BallastPast;

/*
 * Takes `runs`. Until `today` has been measured, it is assumed to write what the latest comparable
 * run did.
 */
void ballast_past_init(BallastPast *self, GPtrArray *runs, const BallastRun *today);
void ballast_past_clear(BallastPast *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastPast, ballast_past_clear)

/* The latest of all, or NULL. */
const BallastRun *ballast_past_last(const BallastPast *self);

/* Whether the statement may need the limits on partitions raised beyond what evidence shows. */
gboolean ballast_past_has_outgrown(const BallastPast *self);

/* How many runs there have been since `run`. */
gdouble ballast_past_count_since(const BallastPast *self, const BallastRun *run);

/*
 * A new list of the latest runs that are alike, succeeded, and had exactly these moves. It has at
 * most `most`.
 */
GPtrArray *ballast_past_select(const BallastPast *self, BallastMoveSet moves, guint most);

BallastForecast ballast_past_forecast(const BallastPast *self, BallastMoveSet moves);

/* A new array with the BallastForecast of each plan that has run. */
GArray *ballast_past_forecast_all(const BallastPast *self);

/* The median times of `runs`, each scaled as if it had read `bytes`. */
BallastForecast ballast_runs_median(const GPtrArray *runs, gdouble bytes);

/* The seconds that a run would have taken to read so many bytes. */
gdouble ballast_run_seconds_at(const BallastRun *run, gdouble bytes);

/*
 * Sorts an array of doubles, and returns the middle one, or 0 if it is empty. Of two middle ones it
 * returns the lower, since a run is more often delayed than hurried.
 */
gdouble ballast_median(GArray *numbers);
