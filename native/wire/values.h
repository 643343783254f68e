/*
 * Converts the types of model/ to and from JSON, for the memo, the log and the history. What a
 * reader returns borrows its texts from the JSON. A writer returns a new value.
 */
#pragma once

#include "base/json.h"
#include "model/request.h"

/* A list of names. */
BallastMoveSet ballast_moves_read(json_object *names);
json_object *ballast_moves_write(BallastMoveSet moves);

/* An object with a reason under the name of each move. */
BallastRefusals ballast_refusals_read(json_object *json);
json_object *ballast_refusals_write(const BallastRefusals *self);

BallastPlan ballast_plan_read(json_object *json);
json_object *ballast_plan_write(const BallastPlan *plan);

/* A factor that `json` lacks is taken from `otherwise`. */
BallastFactors ballast_factors_read(json_object *json, const BallastFactors *otherwise);
json_object *ballast_factors_write(const BallastFactors *self);
