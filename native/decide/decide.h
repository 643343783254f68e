/* The library's one way in: a request in, a reply out. docs/architecture.md gives both formats.
 *
 *   request -> estimate/ -> balance.c or reshape.c (route/) -> guardrails.c -> reply.c
 *
 * Any number of threads may decide at once.
 */
#pragma once

#include "model/host.h"
#include "model/json.h"

/* Always answers: a failure is a reply whose outcome is "error", and that changes nothing. */
json_object *ballast_decide(json_object *request, const BallastHost *host);

/* The same, from and to JSON text. */
GBytes *ballast_decide_bytes(GBytes *request, const BallastHost *host);
