#include "edit.h"

#include <string.h>

#include "sql.h"

typedef struct {
    gsize start;
    gsize end;
    gchar *text;
} Change;

static void clear_change(gpointer change)
{
    g_free(((Change *)change)->text);
}

void ballast_edit_init(BallastTextEdit *self, const BallastAdvice *advice)
{
    self->text = advice->statement->text;
    self->changes = g_array_new(FALSE, FALSE, sizeof(Change));
    g_array_set_clear_func(self->changes, clear_change);
}

void ballast_edit_clear(BallastTextEdit *self)
{
    g_array_unref(self->changes);
}

void ballast_edit_spoil(BallastTextEdit *self)
{
    self->text = NULL;
}

static gboolean check_span(BallastTextEdit *self, BallastTextSpan span)
{
    if (!self->text || span.end <= span.start || span.end > strlen(self->text))
        ballast_edit_spoil(self);
    return self->text != NULL;
}

void ballast_edit_copy(BallastTextEdit *self, BallastTextSpan span, GString *out)
{
    if (check_span(self, span))
        g_string_append_len(out, self->text + span.start, (gssize)(span.end - span.start));
}

static void add_change(BallastTextEdit *self, BallastTextSpan span, gboolean after,
                       const gchar *text)
{
    if (!check_span(self, span))
        return;
    Change change = {after ? span.end : span.start, span.end, g_strdup(text)};
    g_array_append_val(self->changes, change);
}

void ballast_edit_replace(BallastTextEdit *self, BallastTextSpan span, const gchar *text)
{
    add_change(self, span, FALSE, text);
}

void ballast_edit_insert_after(BallastTextEdit *self, BallastTextSpan span, const gchar *text)
{
    add_change(self, span, TRUE, text);
}

void ballast_edit_arrange(BallastTextEdit *self, const BallastTextList *list, const GArray *order)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < order->len; i++) {
        const BallastListItem *item = ballast_list_item(list, g_array_index(order, guint, i));
        g_string_append(text, i > 0 ? ", " : "");
        if (item->starred)
            ballast_sql_name(text, item->name);
        else
            ballast_edit_copy(self, item->span, text);
    }
    if (order->len == 0)
        ballast_edit_spoil(self);
    ballast_edit_replace(self, list->span, text->str);
}

static gint compare_changes(gconstpointer left, gconstpointer right)
{
    const Change *a = left;
    const Change *b = right;
    return (a->start > b->start) - (a->start < b->start);
}

void ballast_edit_suggest(BallastTextEdit *self, BallastRemark *piece)
{
    if (!self->text)
        return;
    g_array_sort(self->changes, compare_changes);
    g_autoptr(GString) out = g_string_new(NULL);
    gsize done = 0;
    for (guint i = 0; i < self->changes->len; i++) {
        const Change *change = &g_array_index(self->changes, Change, i);
        if (change->start < done)
            return;
        g_string_append_len(out, self->text + done, (gssize)(change->start - done));
        g_string_append(out, change->text);
        done = change->end;
    }
    g_string_append(out, self->text + done);
    ballast_piece_suggest(piece, "%s", g_strchomp(out->str));
}
