/* Prices are predictions, so a small gain may be none. */
#pragma once

#include "cost/candidate.h"

/* Sets each priced candidate's `gains`: whether it beats Hive's own plan, which is the first, by
 * more than the doubt. */
void ballast_doubt_weigh(const BallastJob *job, const GPtrArray *candidates);

/* Of the candidates, Hive's own writers with the moves that keep their files; or else Hive's own
 * plan. */
const BallastCandidate *ballast_doubt_own_at_best(const GPtrArray *candidates);
