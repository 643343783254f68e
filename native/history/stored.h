/* A run as the history's files have it. The store keeps it in that form, so that what another
 * release wrote is handed on whole. */
#pragma once

#include "base/json.h"
#include "ending.h"

/* It borrows from `json`. */
BallastRun ballast_run_read(json_object *json);
/* A new list of the BallastRun of a list. */
GPtrArray *ballast_runs_read(json_object *list);

/* A new object with what is known when it starts. Without a `gain`, nothing was predicted. */
json_object *ballast_run_write_start(const BallastRun *self);

/* Adds to that what its end showed. `measured` is the request's, for the counts that are only
 * handed on. */
void ballast_run_write_end(json_object *json, const BallastEnding *ending, json_object *measured);

/* These three also serve the log's records, and keep the names of moves that are unknown. */
#define ballast_run_moves(json) ballast_json_get(json, "moves")
#define ballast_run_is_own(json) (ballast_json_length(ballast_run_moves(json)) == 0)
/* New text: "lanes, batch". */
gchar *ballast_run_name_moves(json_object *json);
