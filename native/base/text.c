#include "text.h"

#include <math.h>
#include <string.h>

#define MAX_CHARS 300

gboolean ballast_char_is_visible(gunichar c)
{
    return g_unichar_isprint(c) && c != 0x2028 && c != 0x2029;
}

gboolean ballast_text_is_plain(const gchar *text)
{
    if (!g_utf8_validate(text, -1, NULL))
        return FALSE;
    for (const gchar *at = text; *at; at = g_utf8_next_char(at)) {
        gboolean spacing = *at == '\t' || *at == '\n' || (*at == '\r' && at[1] == '\n');
        if (!spacing && !ballast_char_is_visible(g_utf8_get_char(at)))
            return FALSE;
    }
    return TRUE;
}

gchar *ballast_text_visible(const gchar *text, gboolean block)
{
    GString *out = g_string_new(NULL);
    while (*text) {
        gunichar c = g_utf8_get_char_validated(text, -1);
        if (!g_unichar_validate(c)) {
            g_string_append_printf(out, "\\x%02x", (guchar)*text++);
            continue;
        }
        text = g_utf8_next_char(text);
        if (block && c == '\r' && *text == '\n')
            continue;
        if (ballast_char_is_visible(c) || (block && (c == '\n' || c == '\t')))
            g_string_append_unichar(out, c);
        else if (c < 0x80)
            g_string_append_printf(out, "\\x%02x", c);
        else
            g_string_append_printf(out, "\\u%04x", c);
    }
    return g_string_free(out, FALSE);
}

gchar *ballast_text_printable(const gchar *text)
{
    g_autofree gchar *valid = g_utf8_make_valid(text, -1);
    GString *shown = g_string_new(NULL);
    const gchar *at = valid;
    for (guint chars = 0; *at && chars < MAX_CHARS; chars++, at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        if (!ballast_char_is_visible(c))
            g_string_append_printf(shown, "\\u%04x", c);
        else
            g_string_append_unichar(shown, c);
    }
    if (*at)
        g_string_append(shown, "...");
    return g_string_free(shown, FALSE);
}

/* The JVM sets the process's locale from its environment, so printf could write a decimal comma. */
static BallastShort with_unit(gdouble value, gboolean tenths, const gchar *unit)
{
    BallastShort result;
    g_ascii_formatd(result.text, sizeof result.text, tenths ? "%.1f" : "%.0f", value);
    g_strlcat(result.text, unit, sizeof result.text);
    return result;
}

BallastShort ballast_count(gdouble count)
{
    if (count >= 1e9)
        return with_unit(count / 1e9, TRUE, "G");
    if (count >= 999500)
        return with_unit(count / 1e6, TRUE, "M");
    if (count >= 99999.5)
        return with_unit(count / 1e3, FALSE, "k");
    gint whole = (gint)lround(MAX(count, 0));
    if (whole < 1000)
        return with_unit(whole, FALSE, "");
    BallastShort result;
    g_snprintf(result.text, sizeof result.text, "%d,%03d", whole / 1000, whole % 1000);
    return result;
}

BallastShort ballast_size(gdouble bytes)
{
    static const gchar *const units[] = {" B", " KB", " MB", " GB", " TB", " PB"};
    gsize unit = 0;
    for (; bytes >= 1024 && unit + 1 < G_N_ELEMENTS(units); unit++)
        bytes /= 1024;
    return with_unit(bytes, unit > 0 && bytes < 10, units[unit]);
}

BallastShort ballast_percent(gdouble share)
{
    return with_unit(100 * share, share < 0.0995, "%");
}

gboolean ballast_text_is_among(const gchar *word, const gchar *words)
{
    gsize length = strlen(word);
    for (const gchar *at = length > 0 ? strstr(words, word) : NULL; at; at = strstr(at + 1, word)) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return TRUE;
    }
    return FALSE;
}

gboolean ballast_text_matches(const gchar *text, const gchar *pattern)
{
    g_autofree gchar *whole = g_strconcat("(?:", pattern, ")\\z", NULL);
    return g_regex_match_simple(whole, text, G_REGEX_RAW | G_REGEX_DOTALL | G_REGEX_ANCHORED, 0);
}
