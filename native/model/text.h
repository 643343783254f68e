/* Numbers and users' text, as a person reads them in a line of a log. Results are the caller's. */
#pragma once

#include <glib.h>

/* `text` on one line and in valid UTF-8, with control characters escaped, cut if it is long. */
gchar *ballast_text_printable(const gchar *text);

/* These fit in a fixed buffer, so that they can stand in a printf call: ballast_count(n).text */
typedef struct {
    gchar text[32];
} BallastShort;

BallastShort ballast_count(gdouble count);   /* 61, 1,113, 337k, 3.0M */
BallastShort ballast_size(gdouble bytes);    /* 512 B, 64 KB, 1.5 GB: binary units */
BallastShort ballast_percent(gdouble share); /* 90%, 3.2% */
