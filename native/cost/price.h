/* The one cost function. It prices a candidate in seconds, on the slots that there are: the sum of
 * its stages, and what its files cost their readers. */
#pragma once

#include "candidate.h"

/* Sets the candidate's `price`. */
void ballast_price(const BallastJob *job, BallastCandidate *candidate);

/* A priced candidate's seconds under other factors, less what its files cost their readers. */
gdouble ballast_price_with(const BallastCandidate *candidate, const BallastFactors *factors);

/*
 * If one of the priced candidates has run before, scales all their prices so that this one costs
 * what it really took. Their order stays the same: only the guard (history/guard.h) concludes from
 * measured times that a plan is slower.
 */
void ballast_price_recall(const BallastJob *job, const GPtrArray *candidates);

/* The seconds that the candidate waits for its busiest reducer, beyond an even share. */
gdouble ballast_price_straggling(const BallastJob *job, const BallastCandidate *candidate);

/* Of a task's heap, the share that the candidate's open files take; 0 if that is not known. */
gdouble ballast_price_memory(const BallastJob *job, const BallastCandidate *candidate);
