/* Fits the cost function's factors to the runs of one cluster. Each run has `phases`, such as
 *
 *   {"feed": {"seconds": 4.1, "read": 2.2, "shuffle": 0.1, "write": 2.4}, "rest": {...}}
 *
 * with the seconds that were measured, and those that each kind of work was priced at with a
 * factor of 1. */
#pragma once

#include "candidate.h"

/* A new `phases` for a run of the candidate, as yet with nothing measured. */
json_object *ballast_fit_describe(const BallastCandidate *candidate);

/* Starts from `prior`, and stays near it in whatever the runs do not tell apart. It leaves out the
 * runs of the statement `without`, which may be NULL. */
BallastFactors ballast_fit(json_object *runs, const gchar *without, const BallastFactors *prior);

json_object *ballast_factors_to_json(const BallastFactors *self);
/* Each factor that `json` lacks is that of `otherwise`. */
BallastFactors ballast_factors_from_json(json_object *json, const BallastFactors *otherwise);
