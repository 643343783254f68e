#include "advice.h"

#include "base/text.h"

json_object *ballast_advice_give(BallastAdvice *self, const gchar *table, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree gchar *message = ballast_text_visible(text, FALSE);

    json_object *piece = ballast_json_append_object(self->pieces);
    ballast_json_set_text(piece, "rule", self->rule);
    ballast_json_set_text(piece, "table", table);
    ballast_json_set_text(piece, "message", message);
    ballast_json_add_object(piece, "numbers");
    ballast_json_add_list(piece, "statements");
    return piece;
}

gboolean ballast_advice_has(const BallastAdvice *self, const gchar *rule)
{
    for (guint i = 0; i < ballast_json_length(self->pieces); i++) {
        if (g_str_equal(ballast_json_text(ballast_json_at(self->pieces, i), "rule", ""), rule))
            return TRUE;
    }
    return FALSE;
}

void ballast_piece_count(json_object *piece, const gchar *name, gdouble count)
{
    ballast_json_set_count(ballast_json_get(piece, "numbers"), name, count);
}

void ballast_piece_ratio(json_object *piece, const gchar *name, gdouble ratio)
{
    ballast_json_set_ratio(ballast_json_get(piece, "numbers"), name, ratio);
}

void ballast_piece_suggest(json_object *piece, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree gchar *statement = g_utf8_make_valid(text, -1);
    json_object_array_add(ballast_json_get(piece, "statements"), json_object_new_string(statement));
}

json_object *ballast_advice_get(const BallastAdvice *self, const gchar *field)
{
    return ballast_json_get(self->statement, field);
}

gboolean ballast_advice_setting_is(const BallastAdvice *self, const gchar *name, const gchar *value)
{
    return g_ascii_strcasecmp(ballast_json_text(ballast_advice_get(self, "settings"), name, ""),
                              value) == 0;
}

gboolean ballast_advice_is_large(const BallastAdvice *self, json_object *scan)
{
    return ballast_json_flag(scan, "direct") &&
           ballast_json_number(scan, "bytes") >= (gdouble)MAX(self->settings->min_bytes, 1);
}
