#include "quote.h"

#include <string.h>

gchar *ballast_quote_name(const gchar *name)
{
    GString *quoted = g_string_new(name);
    g_string_replace(quoted, "`", "``", 0);
    g_string_prepend_c(quoted, '`');
    return g_string_free(g_string_append_c(quoted, '`'), FALSE);
}

void ballast_quote_escape(GString *out, gunichar c)
{
    g_autofree gunichar2 *units = g_ucs4_to_utf16(&c, 1, NULL, NULL, NULL);
    for (const gunichar2 *unit = units; unit && *unit; unit++)
        g_string_append_printf(out, "\\u%04x", *unit);
}

gchar *ballast_quote_text(const gchar *text)
{
    g_autofree gchar *valid = g_utf8_make_valid(text, -1);
    GString *quoted = g_string_new("'");
    for (const gchar *at = valid; *at; at = g_utf8_next_char(at)) {
        if (!g_ascii_isprint(*at) || strchr("'\"\\`;$", *at))
            ballast_quote_escape(quoted, g_utf8_get_char(at));
        else
            g_string_append_c(quoted, *at);
    }
    return g_string_free(g_string_append_c(quoted, '\''), FALSE);
}
