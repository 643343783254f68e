/* The routing as the host ships it to tasks. docs/architecture.md gives the format. */
#pragma once

#include "decision.h"

/* Only for a decision that routes. */
json_object *ballast_directions_new(const BallastDecision *self);
