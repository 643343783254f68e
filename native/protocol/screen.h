/* Whether a statement is worth a trial compilation, by what is known of it without one. */
#pragma once

#include "model/settings.h"
#include "read/reading.h"

/* NULL, or why a trial could not pay. */
const gchar *ballast_screen_trial(const BallastReading *reading, const BallastSettings *settings);
