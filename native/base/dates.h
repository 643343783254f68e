/* Finds and changes dates inside names and values, such as 2024-01-08, 2024/01/08, 2024_01_08 or
 * 20240108. Only the years 1900 to 2099 are recognised. */
#pragma once

#include <glib.h>

/* The first date in `text`, as a day's number in which 0001-01-01 is 1. Returns 0 for no date. */
gint ballast_date_in(const gchar *text);

/* A copy of `text` in which the first date is `days` later, in the same format. */
gchar *ballast_date_shift(const gchar *text, gint days);

/* A copy of `text` without its dates. */
gchar *ballast_date_remove(const gchar *text);
