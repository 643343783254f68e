/* Which candidates may run at all. Prices are not compared here. */
#pragma once

#include "cost/candidate.h"

/* Refuses a priced candidate that would run out of memory, set off Hive's merge, or pass a limit
 * that the session has set. */
void ballast_admission_refuse(const BallastJob *job, BallastCandidate *candidate);

/*
 * Whether the candidate is still possible. Once the statement is compiled, that needs exactly the
 * early moves that the analyzer hook made.
 */
gboolean ballast_admission_fits(const BallastRequest *request, const BallastCandidate *candidate);

/*
 * A new list of the candidates that fit and are not refused. A twin, which adds the moves that keep
 * the files, replaces its plain candidate. Call this after `gains` is set on each. It also refuses
 * those that a quota or a trigger leaves no room for.
 */
GPtrArray *ballast_admission_list(const BallastJob *job, const GPtrArray *candidates);
