#include "cli/text.h"

#include "base/error.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

void ballast_text_line(GString *out, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *line = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree gchar *visible = ballast_text_visible(line, FALSE);
    g_string_append_printf(out, "%s\n", visible);
}

void ballast_text_progress(guint before, guint done, guint total, const gchar *things)
{
    const guint64 lines = 10; /* how many to print in all, if standard error is not a terminal */
    gboolean terminal = isatty(STDERR_FILENO);
    if (terminal || before * lines / total != done * lines / total)
        g_printerr("%sread %s of %s %s%s", terminal ? "\r" : "", ballast_figure(done).text,
                   ballast_figure(total).text, things, terminal && done < total ? "" : "\n");
}

gchar *ballast_text_name(const gchar *written)
{
    g_autofree gchar *name = g_strstrip(g_ascii_strdown(written, -1));
    gsize length = strlen(name);
    gboolean quoted = length >= 2 && name[0] == '`' && name[length - 1] == '`';
    return quoted ? g_strndup(name + 1, length - 2) : g_steal_pointer(&name);
}

void ballast_text_print_json(json_object *root)
{
    int flags = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_SPACED | JSON_C_TO_STRING_NOSLASHESCAPE;
    /* A path may have any bytes, and JSON must be valid UTF-8. */
    g_autofree gchar *text = g_utf8_make_valid(json_object_to_json_string_ext(root, flags), -1);
    printf("%s\n", text);
}

G_GNUC_PRINTF(1, 2) static BallastFigure figure(const gchar *format, ...)
{
    BallastFigure result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

BallastFigure ballast_figure(guint64 count)
{
    if (count < 1000)
        return figure("%u", (guint)count);
    return figure("%s,%03u", ballast_figure(count / 1000).text, (guint)(count % 1000));
}

BallastFigure ballast_figure_of(guint64 count, const gchar *noun)
{
    return figure("%s %s%s", ballast_figure(count).text, noun, count == 1 ? "" : "s");
}

gsize ballast_text_bom_length(const gchar *bytes, gsize length)
{
    return length >= 3 && memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

gboolean ballast_text_refuse_utf16(const gchar *path, const gchar *bytes, gsize length,
                                   GError **error)
{
    if (length < 2 || (memcmp(bytes, "\xff\xfe", 2) != 0 && memcmp(bytes, "\xfe\xff", 2) != 0))
        return TRUE;
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                "%s is UTF-16, and only UTF-8 is read: convert it with iconv -f UTF-16 -t UTF-8",
                path);
    return FALSE;
}

gchar *ballast_text_read(const gchar *path, GError **error)
{
    g_autofree gchar *bytes = NULL;
    gsize length;
    if (!g_file_get_contents(path, &bytes, &length, error) ||
        !ballast_text_refuse_utf16(path, bytes, length, error))
        return NULL;
    gsize mark = ballast_text_bom_length(bytes, length);
    return g_utf8_make_valid(bytes + mark, (gssize)(length - mark));
}
