/* What the cluster allows a statement, beyond Hive's own limits: HDFS's quota on names, and the
 * triggers of workload management. A changed plan must not pass either where Hive's own would not.
 */
#pragma once

#include "candidate.h"

/* Refuses a priced candidate that has other writers than Hive's, if it might. This asks the host.
 */
void ballast_room_respect(const BallastJob *job, BallastCandidate *candidate);
