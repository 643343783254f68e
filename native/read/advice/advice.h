/* Fills in a description's `advice` section: facts for the rules, and no judgement.
 * docs/contributing.md lists its fields. */
#pragma once

#include "read/reading.h"

/* `target` is the table that is written, and `branch` its dynamic insert. Either may be NULL. */
void ballast_read_advice(json_object *json, const BallastReading *reading, json_object *target,
                         const BallastBranch *branch);

/* The table that the statement inserts into, if there is just one; or NULL. */
json_object *ballast_read_only_target(const BallastReading *reading);

/* Of a statement that may be about to fail in the compiler. Returns the new name of the table that
 * it fails on, or NULL if it will not. */
gchar *ballast_read_failure(json_object *json, const BallastReading *reading);
