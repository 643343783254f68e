/* An insert's ORDER, CLUSTER, DISTRIBUTE and SORT BY, which move from its query to each range. */
#pragma once

#include "columns.h"

/* Adds each clause to the list `tail`. Returns FALSE if one cannot be moved. */
gboolean ballast_tail_describe(json_object *tail, const BallastSyntax *syntax,
                               const BallastBranch *branch, const BallastColumns *columns);
