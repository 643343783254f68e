/* The one place where candidates are compared. */
#pragma once

#include "cost/candidate.h"

/* The cheapest of the priced `candidates`, if it beats the first, Hive's own plan, by more than the
 * doubt. Each that is cheaper than the result ends up refused, with the reason. */
const BallastCandidate *ballast_choose(const BallastJob *job, GPtrArray *candidates);

/* A new list of the same candidates, best first: the chosen, the rest by price, and the refused. */
GPtrArray *ballast_rank(const GPtrArray *candidates, const BallastCandidate *chosen);
