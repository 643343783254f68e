#include "cli/report/markup.h"

#include "cli/report/phrases.h"
#include "cli/text.h"

void ballast_markup(GString *out, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *markup = g_markup_vprintf_escaped(format, arguments);
    va_end(arguments);
    g_string_append(out, markup);
}

static void add_element(GString *out, const gchar *tag, const gchar *text, gboolean block)
{
    g_autofree gchar *visible = ballast_text_visible(text, block);
    ballast_markup(out, "<%s>%s</%s>", tag, visible, tag);
}

void ballast_markup_text(GString *out, const gchar *tag, const gchar *text)
{
    add_element(out, tag, text, FALSE);
}

void ballast_markup_block(GString *out, const gchar *text)
{
    add_element(out, "pre", text, TRUE);
}

void ballast_markup_query(GString *out, const gchar *query_id, const gchar *time)
{
    ballast_markup_text(out, "code", query_id);
    ballast_markup(out, " at ");
    ballast_markup_text(out, "time", time);
}

void ballast_markup_author(GString *out, const BallastAuthor *author)
{
    g_autofree gchar *phrase = ballast_phrase_author(author);
    ballast_markup(out, "<div class='aside'>");
    ballast_markup_text(out, "span", phrase);
    ballast_markup(out, "</div>");
}
