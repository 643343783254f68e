/* Turns a reading into the facts that the planner and the advice rules work from: the JSON that
 * model/request.h parses. Each function returns a new object. */
#pragma once

#include "reading.h"

/* Of one insert, perhaps with the sections for split plans and for advice. */
json_object *ballast_describe_insert(const BallastReading *reading, const BallastBranch *branch,
                                     gboolean splits, gboolean advises);

/* Of a statement with no dynamic-partition insert, or one that is yet to be compiled. NULL if there
 * is nothing to comment on. */
json_object *ballast_describe_other(const BallastReading *reading, gboolean splits);

/* What the host needs to evaluate or to sample one of an insert's sources, added to a question. */
void ballast_describe_origin(json_object *question, const BallastOrigin *origin, gboolean sample);

/* Of a table that the statement writes in a way that no move serves. Its `left` says how. */
json_object *ballast_describe_left(const BallastReading *reading, const gchar *label);
