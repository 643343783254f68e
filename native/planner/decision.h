/* The one planner. For one insert:
 *
 *   estimate -> each move offers candidates -> price -> admit -> choose -> edits, and a verdict
 */
#pragma once

#include "cost/guardrails.h"
#include "moves/move.h"

typedef struct {
    BallastJob job;
    GPtrArray *candidates; /* as they were offered, so Hive's own plan is first */
    const BallastCandidate *chosen;
    const BallastCandidate *routed; /* NULL, or the plan that the log shows as `routed` */
    BallastRaises raises;
    gboolean small;     /* it reads too little for other writers to be weighed */
    BallastCause cause; /* SMALL or RUNAWAY, if no other writers were weighed */
} BallastDecision;

void ballast_decision_init(BallastDecision *self, const BallastRequest *request,
                           const BallastHost *host);
void ballast_decision_clear(BallastDecision *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastDecision, ballast_decision_clear)

gboolean ballast_decision_make(BallastDecision *self, GError **error);

/* Whether the statement may be changed at all: not in advise mode, nor under EXPLAIN. */
gboolean ballast_decision_may_act(const BallastDecision *self);

/* The chosen candidate if it may, or else Hive's own plan. */
const BallastCandidate *ballast_decision_running(const BallastDecision *self);

/* Whether Hive's own plan might fail, for want of memory or on a limit, where the chosen would not.
 */
gboolean ballast_decision_needs_moves(const BallastDecision *self);

/* How many times as fast as Hive's own plan the chosen is predicted to be; or 0 if there is no
 * such figure to tell. */
gdouble ballast_decision_gain(const BallastDecision *self);

/* The candidate whose time may be promised. That is the chosen one, unless its lanes are a guess.
 * Then it is Hive's own writers with the moves that keep their files, whose gain needs no evidence.
 */
const BallastCandidate *ballast_decision_promised(const BallastDecision *self);

/* Whether a sample might yet change what the analyzer hook should do. */
gboolean ballast_decision_wants_sample(const BallastDecision *self);

/* The analyzer hook's edits, and the pre-execution hook's. */
void ballast_decision_prepare(const BallastDecision *self, const BallastReading *reading,
                              const BallastBranch *branch, BallastEdits *edits);
void ballast_decision_edit(const BallastDecision *self, BallastEdits *edits);

#define ballast_decision_own(self) ((const BallastCandidate *)(self)->candidates->pdata[0])
