/* Text for people. Names, keys and statements come from outside, and must not steer a terminal
 * or a browser: all that is printed passes through here. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Appends one line, made visible, and its line end. */
void ballast_text_line(GString *out, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Says on standard error how far a long reading has come, from `before` to `done`. */
void ballast_text_progress(guint before, guint done, guint total, const gchar *things);

/* A database's or a table's name as Hive keeps it: people paste them in capitals, and in backticks.
 * Free with g_free(). */
gchar *ballast_text_name(const gchar *written);

/* Prints `root` on standard output. */
void ballast_text_print_json(json_object *root);

/* Returned by value, so that `ballast_figure(n).text` can stand in a printf call. */
typedef struct {
    gchar text[64];
} BallastFigure;

BallastFigure ballast_figure(guint64 count);                       /* 1,234,567: never rounded */
BallastFigure ballast_figure_of(guint64 count, const gchar *noun); /* 1 line, 2 lines */

/* The length of the UTF-8 byte-order mark that `bytes` starts with, or 0. */
gsize ballast_text_bom_length(const gchar *bytes, gsize length);

/* Fails if `bytes` starts with the byte-order mark of UTF-16. */
gboolean ballast_text_refuse_utf16(const gchar *path, const gchar *bytes, gsize length,
                                   GError **error);

/* A whole file as valid UTF-8, without its byte-order mark. Free with g_free(). */
gchar *ballast_text_read(const gchar *path, GError **error);
