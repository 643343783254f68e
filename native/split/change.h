/* What a DELETE or an UPDATE has to read, as a profile. */
#pragma once

#include "estimate/facts.h"
#include "model/profile.h"

/* `section` has the table's `keys`, and the names of the `partitions` that are left after pruning.
 */
BallastProfile *ballast_change_profile(BallastFacts *facts, json_object *section, GError **error);
