/* The command's text input and output. Names, keys and statements come from outside, and must not
 * be able to control a terminal or a browser, so they are printed through these functions. */
#pragma once

#include "base/json.h"
#include "base/text.h"

/* Appends one line and its line end. Control and invisible characters are spelt out, as \x1b. */
void ballast_text_line(GString *out, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Says on standard error how far a long reading has come. The count of `things` that are read has
 * just gone from `before` to `done`. */
void ballast_text_progress(guint before, guint done, guint total, const gchar *things);

/* A database's or a table's name as Hive keeps it: in lower case and without backticks, though
 * people paste it with both. Free with g_free(). */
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
