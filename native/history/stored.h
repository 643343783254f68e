/*
 * Converts a run to and from the JSON of the history's files. The store keeps runs as JSON, so that
 * fields which another release wrote are not lost.
 */
#pragma once

#include "base/json.h"
#include "ending.h"

/* It borrows from `json`. */
BallastRun ballast_run_read(json_object *json);
/* Reads a JSON list of runs into a new list of BallastRun. */
GPtrArray *ballast_runs_read(json_object *list);

/*
 * A new object with what is known when the run starts. If its `gain` is 0, nothing was predicted.
 */
json_object *ballast_run_write_start(const BallastRun *self);

/*
 * Adds what the run's end showed to that object. `measured` is the request's field of that name,
 * from which some counts are copied unread.
 */
void ballast_run_write_end(json_object *json, const BallastEnding *ending, json_object *measured);

/*
 * These three work on the log's records too, and keep the names of moves that this release does not
 * know.
 */
#define ballast_run_moves(json) ballast_json_get(json, "moves")
#define ballast_run_is_own(json) (ballast_json_length(ballast_run_moves(json)) == 0)
/* New text: "lanes, batch". */
gchar *ballast_run_name_moves(json_object *json);
