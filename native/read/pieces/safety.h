/* Whether every batch of a split plan would see the rows that the one statement sees. */
#pragma once

#include "read/reading.h"

/* NULL if they would, or else why not. The reading must have its `syntax`. */
const gchar *ballast_safety_check(const BallastReading *reading, json_object *target);
