/* Split plans: the statement, rewritten over balanced ranges of its partitions. */
#pragma once

#include "decide/decision.h"

/* Adds a plan, where there is one, to a reply's record, lines and changes. */
void ballast_split_add(BallastDecision *decision, json_object *reply);
