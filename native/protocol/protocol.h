/* The library's one way in: a request in, a reply out. protocol/ at the project's root has the
 * schema of each.
 *
 *   request -> read/ -> for each insert: planner/, advise/ -> analyzer.c or launch.c -> reply
 *
 * It keeps nothing between calls, and any number of threads may call at once.
 */
#pragma once

#include "base/host.h"
#include "base/json.h"

#define BALLAST_REQUEST_VERSION 2

/* Always answers: a failure changes nothing, and is the reply's `error` or a decision's outcome.
 * With a NULL `host`, the request's own evidence must do. The request may be changed. */
json_object *ballast_answer(json_object *request, const BallastHost *host);

/* The same, from and to JSON text. */
GBytes *ballast_answer_bytes(GBytes *request, const BallastHost *host);
