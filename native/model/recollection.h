/*
 * What the history remembers of one insert, from its statement's earlier runs. Without a history,
 * every member is 0.
 */
#pragma once

#include "factors.h"
#include "moves.h"

/* When a run takes place, and how much it reads. */
typedef struct {
    gdouble time; /* in milliseconds */
    gdouble date; /* the latest date that the statement names, in days; or 0 */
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

/*
 * What a plan is expected to take today, judging by the earlier runs that used the same moves. It
 * is all 0 if there was no such run.
 */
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
    BallastPastLoad before; /* the load before `last`; empty if `last` is */
    GArray *forecasts;      /* BallastForecast, one for each plan that has run; or NULL */
    BallastRefusals barred; /* the moves that the guard forbids: see history/guard.h */
    gboolean outgrew;       /* a recent run needed a higher per-node limit on partitions */
} BallastRecollection;
