/* Keeps a split plan within the limit on a job's counters. A job fails when it has more than its
 * engine allows, 120 by default. Hive makes one for each operator, vertex and file sink, so each
 * branch of a multi-insert uses up some. */
#pragma once

#include "statement.h"

/* Whether a batch, which is the statement with a condition, stays within the limit. */
gboolean ballast_counters_allow_batch(const BallastStatement *statement);

/* The most branches with which a multi-insert surely stays within the limit. */
guint ballast_counters_most_branches(const BallastStatement *statement);
