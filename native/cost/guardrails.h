/*
 * Hive's three limits on a dynamic-partition insert: on partitions, on partitions per node and on
 * created files. Ballast raises them together, for one statement, and only as far as
 * ballast.max.partitions allows, so that a key built by mistake still fails.
 */
#pragma once

#include "candidate.h"

/* The new value of each limit. 0 leaves a limit alone. */
typedef struct {
    gdouble partitions;
    gdouble per_node;
    gdouble files;
    gdouble per_writer; /* the per-node limit of a changed plan, with room for new keys */
} BallastRaises;

/* Refuses a candidate that might pass a limit which the session has set. */
void ballast_limits_respect(const BallastJob *job, BallastCandidate *candidate);

/* Whether the candidate might pass a limit that the session has set. Ballast never raises those. */
gboolean ballast_limits_may_stop(const BallastJob *job, const BallastCandidate *candidate);

/* How far the limits must go up if the candidate runs. */
BallastRaises ballast_limits_raise(const BallastJob *job, const BallastCandidate *candidate);

/* A new array of the BallastLimit that the statement is expected to need, with their new values. */
GArray *ballast_raises_list(const BallastRaises *self, const BallastHive *hive);
