/* Predicts how many counters a statement's jobs will use. A job fails when it has more than its
 * engine allows, and Hive makes one for each operator. Counters that a user's own code makes cannot
 * be foreseen. */
#pragma once

#include "model/pieces.h"
#include "reading.h"

/* How many more counters the job that is nearest to its limit may have. Negative if that job is
 * expected to fail. */
gdouble ballast_reading_spare_counters(const BallastReading *reading);

BallastCounters ballast_reading_describe_counters(const BallastReading *reading);
