/* Converts a split plan to and from JSON, for the log and the memo. */
#pragma once

#include "base/json.h"
#include "model/split-plan.h"

/* The log's `split` field. The plan must have ranges and no obstacle. */
json_object *ballast_split_plan_write(const BallastSplitPlan *self);

/*
 * The memo's note of a plan that is applied: the same object under `plan`, beside the plan's
 * limits. A note without `plan` is read as a plan with no ranges.
 */
json_object *ballast_split_note_write(const BallastSplitPlan *self);
BallastSplitPlan *ballast_split_note_read(json_object *note);
