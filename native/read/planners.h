/* Hive has two planners, and they disagree on some results: on `text NOT IN (1, 7)`, on a cast of a
 * cast, and on whether two uses of a subquery's uuid() are one value. Up to Hive 4.0, DISTRIBUTE BY
 * anywhere in a statement turns the cost-based one off. So adding or dropping that clause is safe
 * only if the planner stays, or the statement leaves them nothing to disagree on. */
#pragma once

#include "reading.h"

/* Whether the two planners are sure to agree, because the insert only copies the columns of one
 * table, perhaps through a few plain functions (PLAIN_FUNCTIONS in planners.c). */
gboolean ballast_planners_agree(const BallastSyntax *syntax, const BallastBranch *branch);

/* A part of that test: whether every select item is a column, at most through those functions. */
gboolean ballast_planners_select_plainly(const BallastSyntax *syntax, const BallastBranch *branch);
