/* Saved requests of version 1. Each was of one insert, and already held the facts that read/ now
 * finds in a plan, with its `evidence` beside them. */
#pragma once

#include "base/json.h"

/* Turns one into today's facts, in place. */
void ballast_migrate_request(json_object *request);
