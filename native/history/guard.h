/* The guard keeps a statement from staying slower with a move than without. It has no state of its
 * own: every server draws the same conclusions from the same runs.
 *
 * Two slow runs may be a busy cluster. So they only earn a control run, with Hive's own plan, and
 * a move is dropped if that is clearly faster. */
#pragma once

#include "past.h"

/* A new object with each move that is dropped, and why. */
json_object *ballast_guard_find_drops(const BallastPast *past);

/* NULL, or a new `guard` for the log, if today's run is to have no move at all. With `measures`,
 * the admin wants one such run of every statement. */
json_object *ballast_guard_find_hold(const BallastPast *past, gboolean measures);
