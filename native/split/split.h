/* Split plans: the statement, rewritten over balanced ranges of its partitions.
 *
 *   profile -> ranges.c (key.c, pruning.c, counters.c, cut.c) -> condition.c -> statement.c
 *           -> gain.c -> swap.c
 *
 * statement.h gives the request's `split` section. It has `obstacle` instead of the pieces where
 * the bridge found that no plan is safe. docs/plans.md gives the rest.
 */
#pragma once

#include "decide/decision.h"

/* Of all the statements of one plan together. */
#define BALLAST_SPLIT_MAX_TEXT (512 << 10)

/* Adds a plan, where there is one, to a reply's record, lines and changes. */
void ballast_split_add(BallastDecision *decision, json_object *reply);
