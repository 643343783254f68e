/*
 * static-key: a leading dynamic key has one value, and could be given in PARTITION. That is known
 * only where Hive's compiler has folded the key to a constant. Statistics are no proof: if they
 * were wrong, a static key would put other rows in the wrong partition.
 */
#include <string.h>

#include "advise/division.h"
#include "advise/edit.h"
#include "advise/sql.h"

/* Hive takes a static value as it is written, so it must need no escape. */
static gboolean is_plain(const gchar *value, const gchar *type)
{
    g_autoptr(GString) literal = g_string_new(NULL);
    ballast_sql_value(literal, value, type);
    return !strchr(literal->str, '\\');
}

static void append_key(GString *spec, const BallastKey *key, const gchar *value,
                       BallastTextEdit *edit)
{
    g_string_append(spec, spec->len > 0 ? ", " : "PARTITION (");
    ballast_sql_name(spec, key->name);
    if (!value)
        return;
    g_string_append_c(spec, '=');
    ballast_sql_value(spec, value, key->type);
    if (!is_plain(value, key->type))
        ballast_edit_spoil(edit);
}

static void suggest_static(BallastAdvice *self, BallastRemark *piece, guint count)
{
    const BallastRequest *request = self->decision->job.request;
    const BallastSelect *select = &self->statement->select;
    const GPtrArray *constants = self->statement->constant_keys;
    guint first = self->statement->target.columns->len;
    if (select->list.items->len != first + request->keys->len || select->sorted ||
        select->positional)
        return;
    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);

    g_autoptr(GString) spec = g_string_new(NULL);
    for (guint i = 0; i < request->static_keys->len; i++) {
        const BallastKey *key = &g_array_index(request->static_keys, BallastKey, i);
        append_key(spec, key, key->value, &edit);
    }
    for (guint i = 0; i < request->keys->len; i++)
        append_key(spec, ballast_request_key(request, i), i < count ? constants->pdata[i] : NULL,
                   &edit);
    g_string_append_c(spec, ')');
    if (select->partition.end > 0)
        ballast_edit_replace(&edit, select->partition, spec->str);
    else
        ballast_edit_insert_after(&edit, select->table, g_string_prepend_c(spec, ' ')->str);

    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i < select->list.items->len; i++) {
        if (i < first || i >= first + count)
            g_array_append_val(kept, i);
    }
    ballast_edit_arrange(&edit, &select->list, kept);
    ballast_edit_suggest(&edit, piece);
}

void ballast_rule_static_key(BallastAdvice *self)
{
    const BallastDivision *written = &self->written;
    guint count = self->statement->constant_keys->len;
    if (!self->decision || !written->large || count == 0 || count > written->keys->len)
        return;
    /* With no rows, an overwrite empties a static partition, and leaves dynamic ones alone. */
    if (count == written->keys->len && !self->statement->appends && --count == 0)
        return;

    g_autoptr(GString) names = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append_printf(names, "%s%s", i > 0 ? " and " : "",
                               ballast_division_key(written, i)->name);
    BallastRemark *piece = ballast_advice_give(
        self, written->label,
        "every row of this load has the same %s. Give the value in PARTITION, and %s", names->str,
        count == written->keys->len ? "Hive need not sort by partition, nor lock the whole table"
                                    : "Hive need not compute it for each row");
    ballast_piece_count(piece, "constant_keys", count);
    ballast_piece_count(piece, "dynamic_keys", written->keys->len);
    if (!self->private_values)
        suggest_static(self, piece, count);
}
