/* A DISTRIBUTE BY that only chooses an insert's writers, which the sorted shuffle does too. */
#pragma once

#include "reading.h"

/* The insert's DISTRIBUTE or CLUSTER BY, if it names just dynamic keys and nothing depends on it;
 * or NULL. Only for a table that one clause alone writes, so that clause and insert surely match.
 */
const BallastNode *ballast_distribution_by_keys(const BallastSyntax *syntax,
                                                const BallastBranch *branch);
