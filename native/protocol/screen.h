/* Whether a statement is worth a trial compilation, by what is known of it without one. */
#pragma once

#include "model/settings.h"
#include "read/reading.h"

/*
 * NULL, or why a statement with this `outline` gets no trial. The bridge asks this first, since
 * anything more that it could tell would take a call to the metastore and a second parse.
 */
const gchar *ballast_screen_outline(json_object *outline, const BallastSettings *settings);

/* NULL, or why a trial could not pay. */
const gchar *ballast_screen_trial(const BallastReading *reading, const BallastSettings *settings);
