/* What a run put in each partition. A run's `loads` has one of these for each insert:
 *
 *   {"rows": 3000000, "written_bytes": 9e7, "partitions": 61, "keys": [[ROWS, BYTES, VALUE...]]}
 *
 * The largest key is first.
 */
#pragma once

#include "base/json.h"
#include "model/recollection.h"

/* A new one of those, with as many of the largest keys as are worth keeping. */
json_object *ballast_keys_write(const BallastPastLoad *load);

/* One of the `loads` of a run. Its `keys` are new. */
BallastPastLoad ballast_keys_read(json_object *load, json_object *run);

/* The latest run has `age` 0. Of earlier ones only the largest keys are of use, and then none. */
void ballast_keys_trim(json_object *run, guint age);

/* Takes all values out of the runs, where the log may no longer show them. */
void ballast_keys_forget(json_object *runs);
