/* Quotes names and text for use in HiveQL. The caller frees the results. */
#pragma once

#include <glib.h>

gchar *ballast_quote_name(const gchar *name);

/* Appends the escape for `c` in a string literal: \u00e9, or a pair of such for a surrogate
 * pair. */
void ballast_quote_escape(GString *out, gunichar c);

/* `text` as a string literal. The literal is ASCII, and has nothing that Beeline or variable
 * substitution would act on. */
gchar *ballast_quote_text(const gchar *text);
