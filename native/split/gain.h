/* How the multi-insert is predicted to fare, beside Hive's own plan and beside routing. */
#pragma once

#include "decide/decision.h"
#include "ranges.h"

typedef struct {
    guint reducers;
    gdouble busiest;     /* writer's share of the rows */
    gdouble split;       /* the write stage's speed, as a multiple of Hive's own */
    gdouble routing;     /* the same; 0 where the plan cannot be routed */
    gboolean worthwhile; /* the multi-insert beats Hive's own plan by enough */
    const gchar *better; /* "routing", "split" or "neither" */
} BallastGain;

/* `shuffles`: each branch is sure to have reducers of its own. */
BallastGain ballast_gain_predict(const BallastDecision *decision, const BallastRanges *ranges,
                                 gboolean shuffles);
