/* What the cluster allows a statement, beyond Hive's own limits: HDFS's quota on names, and the
 * triggers of workload management. A changed plan must not pass either where Hive's own would not.
 */
#pragma once

#include "candidate.h"

/*
 * Refuses a priced candidate that might pass the quota or set off a trigger. Call it only for one
 * whose writers differ from Hive's, since it asks the host.
 */
void ballast_room_respect(const BallastJob *job, BallastCandidate *candidate);
