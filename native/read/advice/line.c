#include "line.h"

#include "base/json.h"

static gboolean is_hidden(const BallastSyntax *syntax, gint token)
{
    return !*ballast_json_text_at(syntax->words, (guint)token);
}

static gint find_first(const BallastSyntax *syntax)
{
    return syntax->explained ? MAX(syntax->root->first, 0) : 0;
}

/* Spaces and comments that follow one another come to one space. */
static const gchar *spell(const BallastSyntax *syntax, gint token)
{
    if (!is_hidden(syntax, token))
        return ballast_json_text_at(syntax->words, (guint)token);
    return token > find_first(syntax) && !is_hidden(syntax, token - 1) ? " " : "";
}

static gboolean may_show(const BallastReading *reading)
{
    return ballast_json_flag(reading->request, "logs_values") && !reading->redacted;
}

void ballast_line_init(BallastLine *self, const BallastReading *reading, BallastAdviceFacts *facts)
{
    const BallastSyntax *syntax = reading->syntax;
    *self = (BallastLine){syntax, g_new0(gsize, (gsize)syntax->end + 1)};
    g_autoptr(GString) line = g_string_new(NULL);
    for (gint i = find_first(syntax); i < syntax->end; i++)
        self->offsets[i + 1] = g_string_append(line, spell(syntax, i))->len;
    if (may_show(reading))
        facts->text = g_strdup(line->str);
}

gchar *ballast_line_start(const BallastReading *reading, guint characters)
{
    const BallastSyntax *syntax = reading->syntax;
    if (!may_show(reading))
        return NULL;
    GString *line = g_string_new(NULL);
    glong length = 0;
    for (gint i = find_first(syntax); i < syntax->end && length <= characters; i++)
        length = g_utf8_strlen(g_string_append(line, spell(syntax, i))->str, -1);
    if (length > characters) {
        g_string_truncate(line,
                          (gsize)(g_utf8_offset_to_pointer(line->str, characters) - line->str));
        g_string_append(line, "…");
    }
    return g_string_free(line, FALSE);
}

void ballast_line_clear(BallastLine *self)
{
    g_free(self->offsets);
}

static BallastTextSpan find_span(const BallastLine *self, gint first, gint last)
{
    while (first >= 0 && first < last && is_hidden(self->syntax, first))
        first++;
    return first >= 0 && first <= last
               ? (BallastTextSpan){self->offsets[first], self->offsets[last + 1]}
               : (BallastTextSpan){0};
}

BallastTextSpan ballast_line_span(const BallastLine *self, const BallastNode *first,
                                  const BallastNode *last)
{
    return find_span(self, first ? first->first : -1, last ? last->last : -1);
}

BallastTextSpan ballast_line_body(const BallastLine *self, const BallastNode *clause)
{
    return find_span(self, clause->first + 1, clause->last);
}
