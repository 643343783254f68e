#include "quote.h"

#include <string.h>

gchar *ballast_quote_name(const gchar *name)
{
    GString *quoted = g_string_new(name);
    g_string_replace(quoted, "`", "``", 0);
    g_string_prepend_c(quoted, '`');
    return g_string_free(g_string_append_c(quoted, '`'), FALSE);
}

gchar *ballast_quote_text(const gchar *text)
{
    g_autofree gchar *valid = g_utf8_make_valid(text, -1);
    g_autofree gunichar2 *units = g_utf8_to_utf16(valid, -1, NULL, NULL, NULL);
    GString *quoted = g_string_new("'");
    for (const gunichar2 *unit = units; unit && *unit; unit++) {
        if (*unit < ' ' || *unit > '~' || strchr("'\"\\`;$", *unit))
            g_string_append_printf(quoted, "\\u%04x", *unit);
        else
            g_string_append_c(quoted, (gchar)*unit);
    }
    return g_string_free(g_string_append_c(quoted, '\''), FALSE);
}
