/* The routing as the bridge ships it to tasks. protocol/reply.json gives the format. */
#pragma once

#include "cost/candidate.h"

/* Adds a candidate's routing to a `route` edit. */
void ballast_directions_add(json_object *json, const BallastJob *job, const BallastCandidate *self);
