/* Names and text as HiveQL reads them. Results are the caller's. */
#pragma once

#include <glib.h>

gchar *ballast_quote_name(const gchar *name);

/* Appends the escape that stands for `c` in a literal. */
void ballast_quote_escape(GString *out, gunichar c);

/* The literal is ASCII, and has nothing that Beeline or variable substitution would act on. */
gchar *ballast_quote_text(const gchar *text);
