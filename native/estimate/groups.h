/* Counts the groups of a GROUP BY from a sample of its source. */
#pragma once

#include "wire/questions.h"

/* Summed over the partitions. */
typedef struct {
    gdouble likely;
    gdouble least;
    gdouble most;
} BallastGroups;

/*
 * Adds one partition, `key`, of a sample that read the share `coverage` of the source. Returns the
 * groups that this partition is likely to have.
 */
gdouble ballast_groups_add(BallastGroups *self, const BallastSampleKey *key, gdouble coverage);

/* Whether the likely count is within a factor of 2 of both bounds. */
gboolean ballast_groups_are_close(const BallastGroups *self);
