#include "lines.h"

#include "text.h"

void ballast_say(json_object *lines, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Reasons may quote an exception or an expression, and a line must stay one line. */
    g_autofree gchar *visible = ballast_text_visible(g_strdelimit(text, "\r\n", ' '), FALSE);
    g_autofree gchar *line = g_strconcat("Ballast: ", visible, ".", NULL);
    json_object_array_add(lines, json_object_new_string(line));
}
