/*
 * Turns a routing into directions: the form in which the bridge ships it to tasks, with the key's
 * values and the reducers of each partition.
 */
#pragma once

#include "cost/candidate.h"
#include "edits.h"

/* The candidate must have a routing. */
BallastRouteEdit ballast_directions_new(const BallastJob *job, const BallastCandidate *self);
