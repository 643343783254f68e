/* Reads an insert's "tail": its ORDER, CLUSTER, DISTRIBUTE and SORT BY. A split plan moves those
 * clauses from the query to each range. */
#pragma once

#include "columns.h"
#include "model/pieces.h"

/* Adds each clause to `pieces->tail`. `pieces->columns` must be filled in already. Returns FALSE if
 * a clause cannot be moved. */
gboolean ballast_tail_describe(BallastPieces *pieces, const BallastSyntax *syntax,
                               const BallastBranch *branch, const BallastColumns *columns);
