/* The plain lines that go to Hive's log and to Beeline, as a JSON list. */
#pragma once

#include "json.h"

/* Adds "Ballast: ", the text on one line, and a full stop. */
void ballast_say(json_object *lines, const gchar *format, ...) G_GNUC_PRINTF(2, 3);
