/*
 * Explains the failure of a task that writes more partitions than Hive allows, where no evidence
 * foresaw them.
 */
#pragma once

#include "planner/decision.h"

/*
 * New text to show if that happens to a statement with this list of BallastDecision. NULL if none
 * of them has dynamic partitions.
 */
gchar *ballast_overflow_explain(const GPtrArray *decisions);

/* The most partitions that an insert surely writes with no limit raised. */
gdouble ballast_overflow_capacity(const BallastRequest *request);
