/* The plain lines that go to Hive's log and to Beeline. */
#pragma once

#include <glib.h>

/* A new, empty list, which owns its texts. */
GPtrArray *ballast_lines_new(void);

/* Adds one line: "Ballast: ", the formatted text with its line ends made spaces, and a full
 * stop. */
void ballast_say(GPtrArray *lines, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Adds copies of `more`. */
void ballast_lines_extend(GPtrArray *lines, const GPtrArray *more);
