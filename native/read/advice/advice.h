/* Gathers the facts in model/advice-facts.h from a statement and its plan. They borrow from the
 * reading. */
#pragma once

#include "model/advice-facts.h"
#include "read/reading.h"

/* New facts. `target` is the table that is written, and `branch` its dynamic insert. Either may
 * be NULL. */
BallastAdviceFacts *ballast_read_advice(const BallastReading *reading, json_object *target,
                                        const BallastBranch *branch);

/* The table that the statement inserts into, if there is just one; or NULL. */
json_object *ballast_read_only_target(const BallastReading *reading);

/* Of a statement that may be about to fail in the compiler. Returns the new name of the table that
 * it fails on, or NULL if it will not. */
gchar *ballast_read_failure(BallastAdviceFacts *facts, const BallastReading *reading);
