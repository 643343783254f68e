/* Whether every batch of a split plan would see the rows that the one statement sees. */
#pragma once

#include "read/reading.h"

/* NULL, or why not. The reading has its syntax. */
const gchar *ballast_safety_check(const BallastReading *reading, json_object *target);
