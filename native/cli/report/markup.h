/* Writing HTML so that text stays text. */
#pragma once

#include <glib.h>

/* Like g_string_append_printf(), but arguments are escaped: only `format` can hold markup. */
void ballast_markup(GString *out, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* An element with text from a log, whose control characters are spelled out too. */
void ballast_markup_text(GString *out, const gchar *tag, const gchar *text);

/* Which statement, and when. */
void ballast_markup_query(GString *out, const gchar *query_id, const gchar *time);

/* Text in a <pre>, which keeps its lines. */
void ballast_markup_block(GString *out, const gchar *text);
