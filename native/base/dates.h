/* Dates inside names and values: 2024-01-08, 2024/01/08, 2024_01_08 or 20240108. */
#pragma once

#include <glib.h>

/* The first date in `text`, as a count of days; or 0. */
gint ballast_date_in(const gchar *text);

/* New text, with its first date so many days later. */
gchar *ballast_date_shift(const gchar *text, gint days);

/* New text, without its dates. */
gchar *ballast_date_remove(const gchar *text);
