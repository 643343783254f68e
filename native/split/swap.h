/* ballast.split=apply: the multi-insert runs in place of the statement.
 *
 * The bridge asks first about a trial compilation, as the reshaper does. If the reply has
 * `changes.split`, it compiles that plan's multi-insert. Each branch then comes back as an insert
 * of its own, with `changes.split` as `applied`, and with its number from 1 as `branch`.
 */
#pragma once

#include "gain.h"

/* Estimates a trial that the core had no need to, since its shape will not change. */
gboolean ballast_swap_estimate(BallastDecision *decision, GError **error);

/* Adds `changes.split` to the reply and returns NULL, or else returns why not. */
const gchar *ballast_swap_order(const BallastDecision *decision, const BallastGain *gain,
                                json_object *plan, json_object *reply);

/* Makes a branch's reply tell of the split. */
void ballast_swap_report(const BallastDecision *decision, json_object *section, json_object *reply);
