/* What a statement's earlier runs say of one of its inserts. It is all 0 without a history. */
#pragma once

#include "factors.h"
#include "moves.h"

/* When a run is, and what it reads. */
typedef struct {
    gdouble time; /* in milliseconds */
    gdouble date; /* the latest in the statement, in days; or 0 */
    gdouble bytes;
} BallastOccasion;

typedef struct {
    gdouble rows;
    gdouble bytes;
    GStrv values;
} BallastPastKey;

/* What the insert wrote in one run. */
typedef struct {
    BallastOccasion when;
    BallastMoveSet moves;
    gdouble input_rows;
    gdouble rows;
    gdouble written_bytes;
    gdouble partitions;
    GArray *keys; /* BallastPastKey, the largest first; NULL if there is no such load */
} BallastPastLoad;

/* What a plan is expected to take today, by its own runs. It is all 0 if there is none. */
typedef struct {
    BallastMoveSet moves;
    gdouble seconds;
    gdouble job_seconds; /* the part that grows with the data */
    gdouble task_seconds;
    gdouble hook_seconds; /* the part that Ballast's own hooks take */
} BallastForecast;

typedef struct {
    BallastOccasion today;
    BallastPastLoad last;
    BallastPastLoad before; /* there is none without the last */
    GArray *forecasts;      /* BallastForecast, one for each plan that has run; or NULL */
    BallastRefusals barred; /* by the guard */
    gboolean outgrew;       /* a recent run needed the limit on partitions for one task raised */
} BallastRecollection;
