/* Takes a statement apart for a split plan. Each function fills in a description's `split` section,
 * which split/statement.h explains, or gives it an `obstacle` where no plan is safe. */
#pragma once

#include "read/reading.h"

void ballast_read_split_insert(json_object *json, const BallastReading *reading,
                               const BallastBranch *branch);

/* Of a DELETE or an UPDATE. Returns the bytes that it reads of the table. */
gdouble ballast_read_split_change(json_object *json, const BallastReading *reading,
                                  json_object *table);
