/*
 * Reads saved requests of version 1. Each was for one insert, and held the facts that read/ now
 * finds in a plan, with its `evidence` beside them. A description borrows from the JSON.
 */
#pragma once

#include "base/json.h"
#include "read/describe.h"

/* The facts of the insert, with no move refused or made. */
BallastDescription *ballast_legacy_describe(json_object *json, const BallastSettings *settings);

/* Adds what such a request says of the moves. */
void ballast_legacy_add_moves(BallastRequest *request, json_object *json);
