/* Writes the reply's edits, in the form that protocol/reply.json gives. */
#pragma once

#include "base/json.h"
#include "moves/edits.h"

/* A new JSON list, from a list of BallastEdit. */
json_object *ballast_edits_write(const GPtrArray *edits);

/* The new name of the folder in which an insert's tasks leave their counts of rows. */
gchar *ballast_edits_name_tallies(guint insert);
