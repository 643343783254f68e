/* Takes a statement apart for a split plan. The pieces are new, and have an `obstacle` where no
 * plan is safe. They borrow from the reading. */
#pragma once

#include "model/pieces.h"
#include "read/reading.h"

BallastPieces *ballast_read_split_insert(const BallastReading *reading,
                                         const BallastBranch *branch);

/* The same for a DELETE or an UPDATE. `bytes` gets how much of the table it reads. */
BallastPieces *ballast_read_split_change(const BallastReading *reading, json_object *table,
                                         gdouble *bytes);
