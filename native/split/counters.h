/* A job fails when it has more counters than its engine allows, 120 by default. Hive makes one for
 * each operator, vertex and file sink, so each branch of a multi-insert uses up some.
 *
 * The request's `split.counters` has:
 *   spare       how many more the statement's own plan may have
 *   copies      how many vertices of a union repeat what follows it, or 1
 *   per_edge    what each shuffle adds beyond its operators
 *   statistics  whether each branch gathers column statistics
 */
#pragma once

#include "statement.h"

/* Whether a batch, which is the statement with a condition, stays within the limit. */
gboolean ballast_counters_allow_batch(const BallastStatement *statement);

/* The most branches that surely do. */
guint ballast_counters_most_branches(const BallastStatement *statement);
