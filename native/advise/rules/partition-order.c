/*
 * partition-order: the select list has the partition keys in the wrong places. Hive matches the
 * list to the table by position. The names prove a mistake only if every key is there by name, and
 * a key's place holds an item that is named like another column of the table.
 */
#include "advise/division.h"
#include "advise/edit.h"

/* The place of the only item of that name, or -1. */
static gint find_item(const BallastTextList *list, const gchar *name)
{
    gint found = -1;
    for (guint i = 0; i < list->items->len; i++) {
        if (!g_str_equal(ballast_list_item(list, i)->name, name))
            continue;
        if (found >= 0)
            return -1;
        found = (gint)i;
    }
    return found;
}

static gboolean is_key(const BallastDivision *written, const gchar *name)
{
    for (guint key = 0; key < written->keys->len; key++) {
        if (g_str_equal(ballast_division_key(written, key)->name, name))
            return TRUE;
    }
    return FALSE;
}

void ballast_rule_partition_order(BallastAdvice *self)
{
    const BallastDivision *written = &self->written;
    const BallastTextList *list = &self->statement->select.list;
    const GPtrArray *columns = self->statement->target.columns;
    guint first = columns->len;
    if (list->items->len != first + written->keys->len)
        return;

    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < list->items->len; i++) {
        if (!is_key(written, ballast_list_item(list, i)->name))
            g_array_append_val(order, i);
    }
    g_autoptr(GString) wrong = g_string_new(NULL);
    guint misplaced = 0;
    for (guint key = 0; key < written->keys->len; key++) {
        const gchar *name = ballast_division_key(written, key)->name;
        const gchar *given = ballast_list_item(list, first + key)->name;
        gint place = find_item(list, name);
        if (place < 0)
            return;
        g_array_append_val(order, place);
        if (!g_str_equal(given, name) &&
            (is_key(written, given) || ballast_names_find(columns, given) >= 0))
            g_string_append_printf(wrong, "%s%s gets the values of %s", misplaced++ ? ", " : "",
                                   name, given);
    }
    if (misplaced == 0)
        return;

    BallastRemark *piece = ballast_advice_give(
        self, written->label,
        "Hive takes the last columns of the SELECT as partition keys, in the table's order and "
        "whatever their names, so %s",
        wrong->str);
    ballast_piece_count(piece, "misplaced_keys", misplaced);
    self->done = TRUE;
    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    ballast_edit_arrange(&edit, list, order);
    if (!self->statement->select.positional)
        ballast_edit_suggest(&edit, piece);
}
