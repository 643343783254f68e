/*
 * Reads the `advice` of a saved request of version 1, in which Java had gathered the facts for the
 * rules. That format no longer changes, so a new fact needs nothing here.
 */
#pragma once

#include "base/json.h"
#include "model/advice-facts.h"

/* New facts, which borrow from `json`. */
BallastAdviceFacts *ballast_advice_facts_read(json_object *json);
