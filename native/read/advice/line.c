#include "line.h"

static gboolean is_hidden(const BallastSyntax *syntax, gint token)
{
    return !*ballast_json_text_at(syntax->words, (guint)token);
}

void ballast_line_init(BallastLine *self, const BallastReading *reading, json_object *json)
{
    const BallastSyntax *syntax = reading->syntax;
    *self = (BallastLine){syntax, g_new0(gsize, (gsize)syntax->end + 1)};
    g_autoptr(GString) line = g_string_new(NULL);
    gboolean spaced = TRUE;
    for (gint i = syntax->explained ? MAX(syntax->root->first, 0) : 0; i < syntax->end; i++) {
        g_string_append(line, is_hidden(syntax, i) && !spaced
                                  ? " "
                                  : ballast_json_text_at(syntax->words, (guint)i));
        spaced = is_hidden(syntax, i);
        self->offsets[i + 1] = line->len;
    }
    if (ballast_json_flag(reading->request, "logs_values") &&
        !ballast_json_flag(ballast_json_get(reading->request, "statement"), "redacted"))
        ballast_json_set_text(json, "text", line->str);
}

void ballast_line_clear(BallastLine *self)
{
    g_free(self->offsets);
}

static json_object *new_span(const BallastLine *self, gint first, gint last)
{
    json_object *span = json_object_new_array_ext(2);
    while (first >= 0 && first < last && is_hidden(self->syntax, first))
        first++;
    if (first >= 0 && first <= last) {
        json_object_array_add(span, json_object_new_uint64(self->offsets[first]));
        json_object_array_add(span, json_object_new_uint64(self->offsets[last + 1]));
    }
    return span;
}

json_object *ballast_line_span(const BallastLine *self, const BallastNode *first,
                               const BallastNode *last)
{
    return new_span(self, first ? first->first : -1, last ? last->last : -1);
}

void ballast_line_set_span(const BallastLine *self, json_object *json, const gchar *key,
                           const BallastNode *node)
{
    json_object_object_add(json, key, ballast_line_span(self, node, node));
}

json_object *ballast_line_body(const BallastLine *self, const BallastNode *clause)
{
    return new_span(self, clause->first + 1, clause->last);
}
