/*
 * What the pre-execution hook knows of a run. Java hands it, unread, to the hook that follows the
 * statement, where remember.c adds what happened. Its fields are:
 *
 * - `kept`: the run as the history will have it.
 * - `statement`: its fingerprint.
 * - `private`: whether partition values must be kept out of the history.
 * - `inserts`: for each audit, the place of its `load` and its count of dynamic `keys`. Where
 *   limits are raised because of an earlier run, also its `capacity` in partitions without that.
 * - `overflow`: what to say if a task passes the limit on its partitions.
 * - `advised`: the moves that would have been made.
 * - `predicted`: the statement's seconds.
 * - `task_gain`, `waste_share` and `remedy`: for the log.
 * - `phases`: for wire/lessons.h, if the plan is plain enough to learn from.
 * - `writer`: the vertex that writes the table in such a plan.
 * - `guard`: as in the decision, if the guard left the run without moves.
 * - `drops`: the moves that were dropped before this run.
 */
#pragma once

#include "outlook.h"

json_object *ballast_run_write(const BallastOutlook *outlook, const BallastRecall *recall);

/* Reads the request of the post-execution or the failure hook, which has that `run` in it. The
 * ending borrows from the request. */
BallastEnding ballast_run_read_ending(json_object *request);
