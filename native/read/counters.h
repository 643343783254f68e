/* A job fails when it has more counters than its engine allows, and Hive makes one for each of its
 * operators. Counters that a user's own code makes cannot be foreseen. */
#pragma once

#include "reading.h"

/* How many more the fullest job may have. Negative if it is expected to fail. */
gdouble ballast_reading_spare_counters(const BallastReading *reading);

/* Adds the `counters` that split/counters.h explains. */
void ballast_reading_describe_counters(json_object *section, const BallastReading *reading);
