/* Writing HTML so that text stays text. */
#pragma once

#include "cli/report/record.h"

/* Like g_string_append_printf(), but arguments are escaped: only `format` can hold markup. */
void ballast_markup(GString *out, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* An element with text from a log, whose control characters are spelled out too. */
void ballast_markup_text(GString *out, const gchar *tag, const gchar *text);

/* Which statement, and when. */
void ballast_markup_query(GString *out, const gchar *query_id, const gchar *time);

/* A line of its own for who ran a statement. */
void ballast_markup_author(GString *out, const BallastAuthor *author);

/* Text in a <pre>, which keeps its lines. */
void ballast_markup_block(GString *out, const gchar *text);
