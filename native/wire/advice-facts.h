/* The `advice` of a saved request of version 1, where Java had gathered the facts for the rules.
 * That format is closed, so a new fact needs nothing here. */
#pragma once

#include "base/json.h"
#include "model/advice-facts.h"

/* New facts, which borrow from `json`. */
BallastAdviceFacts *ballast_advice_facts_read(json_object *json);
