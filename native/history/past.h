/* A statement's earlier runs, as far as they can be compared with today's. Lists of runs are lent
 * `json_object`, the oldest first. */
#pragma once

#include "base/json.h"

typedef struct {
    json_object *all; /* every run that is kept; lent */
    GPtrArray *alike; /* with today's settings, size and skew, and no error of the user's */
    gdouble bytes;    /* that today's run reads */
    gdouble noise;    /* the standard deviation of one plan's time, as a share of it */
} BallastPast;

/* `today` is a run. Until it has ended, it is taken to write what the latest one did. */
void ballast_past_init(BallastPast *self, json_object *runs, json_object *today);
void ballast_past_clear(BallastPast *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastPast, ballast_past_clear)

/* The latest of all, or NULL. */
json_object *ballast_past_last(const BallastPast *self);

/* How many runs there have been after one of them. */
gdouble ballast_past_count_since(const BallastPast *self, json_object *run);

/* A new list of at most so many of the latest runs that are alike, succeeded, and had just these
 * moves. NULL `moves` is Hive's own plan. */
GPtrArray *ballast_past_select(const BallastPast *self, json_object *moves, guint most);

/* What a plan is expected to take today, by its own runs. It is all 0 if there is none. */
typedef struct {
    gdouble seconds;
    gdouble job_seconds; /* the part that grows with the data */
    gdouble task_seconds;
} BallastForecast;

BallastForecast ballast_past_forecast(const BallastPast *self, json_object *moves);

/* Of a field that grows with the input, at so many bytes. NULL is the whole time. */
gdouble ballast_past_median(const GPtrArray *runs, const gchar *field, gdouble bytes);

/* The seconds that a run would have taken to read so many bytes. */
gdouble ballast_run_seconds_at(json_object *run, gdouble bytes);
gboolean ballast_run_has_moves(json_object *run, json_object *moves);
#define ballast_run_moves(run) ballast_json_get(run, "moves")
#define ballast_run_is_own(run) (ballast_json_length(ballast_run_moves(run)) == 0)
/* New text: "lanes, batch". */
gchar *ballast_run_name_moves(json_object *run);

/* Sorts an array of doubles, and gives its middle one, or the lower of two: a run is more often
 * delayed than hurried. 0 if it is empty. */
gdouble ballast_median(GArray *numbers);
