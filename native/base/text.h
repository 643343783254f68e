/* Formats numbers and users' text for a person to read in a log or on a terminal. The caller frees
 * the strings that are returned. */
#pragma once

#include <glib.h>

/* FALSE for a character that could control a terminal, or hide or reorder a part of a line. */
gboolean ballast_char_is_visible(gunichar c);

/* Whether `text` is valid UTF-8, and all visible but for tabs and line ends. */
gboolean ballast_text_is_plain(const gchar *text);

/* Spells out control and invisible characters, and bytes that are not UTF-8, as \x1b or \u202e.
 * With `block`, tabs and line ends are kept. */
gchar *ballast_text_visible(const gchar *text, gboolean block);

/* `text` on one line and in valid UTF-8, with what is not visible escaped, cut if it is long. */
gchar *ballast_text_printable(const gchar *text);

/* A formatted number. It is returned by value and needs no freeing, so it can be an argument of
 * printf: ballast_count(n).text */
typedef struct {
    gchar text[32];
} BallastShort;

BallastShort ballast_count(gdouble count);   /* 61, 1,113, 337k, 3.0M */
BallastShort ballast_size(gdouble bytes);    /* 512 B, 64 KB, 1.5 GB: binary units */
BallastShort ballast_percent(gdouble share); /* 90%, 3.2% */

/* Whether `word` is one of the `words`, which have single spaces between them. */
gboolean ballast_text_is_among(const gchar *word, const gchar *words);

/* Whether a regular expression matches all of `text`. */
gboolean ballast_text_matches(const gchar *text, const gchar *pattern);

/* The first of two reasons that is not NULL. `later` is evaluated only if it is needed. */
#define BALLAST_OR(first, later) __extension__((first) ?: (later))
