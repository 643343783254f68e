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

/*
 * Fills in the facts of a statement that is not compiled yet. If the compiler is going to refuse
 * it, returns the name of the table at fault as new text. Otherwise returns NULL.
 */
gchar *ballast_read_failure(BallastAdviceFacts *facts, const BallastReading *reading);
