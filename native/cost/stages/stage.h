/* What the stages share in pricing themselves. Private to cost/. */
#pragma once

#include "cost/candidate.h"
#include "cost/costs.h"
#include "cost/predict.h"

/* Each adds its own work to the price. */
#define BALLAST_DECLARE_STAGE(name)                                                                \
    void ballast_price_##name(const BallastJob *job, const BallastCandidate *candidate,            \
                              BallastPrice *price);
BALLAST_STAGES(BALLAST_DECLARE_STAGE)

/*
 * Adds `bytes` of work to the price. All of it counts as tasks' time, but only `share` of it delays
 * the statement, since tasks run in parallel.
 */
void ballast_stage_add_work(const BallastJob *job, BallastPrice *price, BallastPhase phase,
                            BallastCost cost, gdouble bytes, gdouble share);

/* How many of so many tasks run at one time, and how many mappers do. */
gdouble ballast_stage_at_once(const BallastJob *job, gdouble tasks);
gdouble ballast_stage_running_mappers(const BallastJob *job);

/* The work of sending all rows into the shuffle, and of writing them all. */
gdouble ballast_stage_send_work(const BallastJob *job, const BallastCandidate *candidate);
gdouble ballast_stage_write_work(const BallastJob *job, const BallastCandidate *candidate);

/*
 * The reducers' work. They both receive and write, so the exchange and write stages both wait for
 * the same slot, the last to finish.
 */
typedef struct {
    gdouble received; /* these three are bytes of work, summed over all reducers */
    gdouble written;
    gdouble files;
    gdouble rows_share; /* the last slot's shares of the work on rows, and on files */
    gdouble files_share;
} BallastReducers;

BallastReducers ballast_stage_reducers(const BallastJob *job, const BallastCandidate *candidate);
