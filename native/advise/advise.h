/* Advice, one rule a file. */
#pragma once

#include "decide/decision.h"

/* Adds what the rules have to say to a reply's record and lines. */
void ballast_advise_add(BallastDecision *decision, json_object *reply);
