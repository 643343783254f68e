#include "advice.h"

#include "base/text.h"

BallastRemark *ballast_advice_give(BallastAdvice *self, const gchar *table, const gchar *format,
                                   ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree gchar *message = ballast_text_visible(text, FALSE);

    return ballast_remarks_add(self->pieces, self->rule, table, message);
}

gboolean ballast_advice_has(const BallastAdvice *self, const gchar *rule)
{
    for (guint i = 0; i < self->pieces->len; i++) {
        if (g_str_equal(ballast_remark_at(self->pieces, i)->rule, rule))
            return TRUE;
    }
    return FALSE;
}

void ballast_piece_count(BallastRemark *piece, const gchar *name, gdouble count)
{
    g_array_append_vals(piece->numbers, (&(BallastRemarkNumber){name, count, TRUE}), 1);
}

void ballast_piece_ratio(BallastRemark *piece, const gchar *name, gdouble ratio)
{
    g_array_append_vals(piece->numbers, (&(BallastRemarkNumber){name, ratio, FALSE}), 1);
}

void ballast_piece_suggest(BallastRemark *piece, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_ptr_array_add(piece->statements, g_utf8_make_valid(text, -1));
}

gboolean ballast_advice_is_large(const BallastAdvice *self, const BallastScan *scan)
{
    return scan->direct && scan->bytes >= (gdouble)MAX(self->settings->min_bytes, 1);
}
