#include "sql.h"

#include <string.h>

#include "base/quote.h"
#include "base/text.h"
#include "estimate/mapping.h"

void ballast_sql_name(GString *out, const gchar *name)
{
    g_autofree gchar *quoted = ballast_quote_name(name);
    g_string_append(out, quoted);
}

void ballast_sql_names(GString *out, GStrv names)
{
    for (guint i = 0; names[i]; i++) {
        g_string_append(out, i > 0 ? ", " : "");
        ballast_sql_name(out, names[i]);
    }
}

void ballast_sql_table(GString *out, const gchar *db, const gchar *table)
{
    ballast_sql_name(out, db);
    g_string_append_c(out, '.');
    ballast_sql_name(out, table);
}

void ballast_sql_value(GString *out, const gchar *value, const gchar *type)
{
    if (ballast_type_is_integer(type) &&
        g_ascii_string_to_signed(value, 10, G_MININT64, G_MAXINT64, NULL, NULL)) {
        g_string_append(out, value);
        return;
    }
    g_string_append_c(out, '\'');
    g_autofree gchar *valid = g_utf8_make_valid(value, -1);
    for (const gchar *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar c = g_utf8_get_char(at);
        /* Hive expands ${name} before it parses, and clients cut scripts at semicolons. */
        if (ballast_char_is_visible(c) && !strchr("'\\$;", *at))
            g_string_append_unichar(out, c);
        else
            ballast_quote_escape(out, c);
    }
    g_string_append_c(out, '\'');
}

/*
 * The metastore keeps a struct's field names unquoted, even reserved words, so they are quoted
 * here.
 */
gboolean ballast_sql_type(GString *out, const gchar *type)
{
    gint depth = 0;
    if (!g_ascii_isalpha(*type))
        return FALSE;
    for (const gchar *at = type; *at && depth >= 0; at++) {
        gsize word = strcspn(at, "<>(),:");
        g_autofree gchar *text = g_strndup(at, word);
        if (at[word] == ':')
            ballast_sql_name(out, text);
        else if (strspn(at, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "_ ") == word)
            g_string_append(out, text);
        else
            return FALSE;
        at += word;
        if (!*at)
            break;
        depth += (*at == '<' || *at == '(') - (*at == '>' || *at == ')');
        if (depth == 0 && (*at == ',' || *at == ':'))
            return FALSE;
        g_string_append_c(out, *at);
    }
    return depth == 0;
}
