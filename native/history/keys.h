/*
 * The stored form of what a run put in each partition. A run's `loads` has an object like this for
 * each insert:
 *
 * {"rows": 3000000, "written_bytes": 9e7, "partitions": 61, "keys": [[ROWS, BYTES, VALUE...]]}
 *
 * Each of the `keys` is a partition, and the largest is first.
 */
#pragma once

#include "base/json.h"
#include "model/recollection.h"

/* A new object of that form, with as many of the largest keys as are worth keeping. */
json_object *ballast_keys_write(const BallastPastLoad *load);

/* Reads one of the `loads` of a run. The caller owns the result's `keys`. */
BallastPastLoad ballast_keys_read(json_object *load, json_object *run);

/*
 * Drops what is no longer of use from a run, by its `age`; the latest run has age 0. The two before
 * it keep only their largest keys, and older ones lose their `loads`.
 */
void ballast_keys_trim(json_object *run, guint age);

/* Takes all partition values and dates out of the runs, for when values may no longer be logged. */
void ballast_keys_forget(json_object *runs);
