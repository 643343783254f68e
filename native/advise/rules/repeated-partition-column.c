/*
 * repeated-partition-column: CREATE TABLE lists a partition key among the columns too, which is
 * Hive's error 10035.
 */
#include "advise/edit.h"

void ballast_rule_repeated_partition_column(BallastAdvice *self)
{
    const BallastCreate *create = &self->statement->create;
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(guint));
    g_autoptr(GString) repeated = g_string_new(NULL);
    gboolean used = FALSE;
    for (guint i = 0; i < create->list.items->len; i++) {
        const gchar *name = ballast_list_item(&create->list, i)->name;
        if (ballast_names_find(create->keys, name) < 0) {
            g_array_append_val(kept, i);
            continue;
        }
        g_string_append_printf(repeated, "%s%s", repeated->len ? ", " : "", name);
        used = used || ballast_names_find(create->used, name) >= 0;
    }
    if (repeated->len == 0)
        return;

    BallastRemark *piece = ballast_advice_give(
        self, self->written.label,
        "the table cannot be created, because it declares %s twice. A key in PARTITIONED BY is a "
        "column already, so leave it out of the column list%s",
        repeated->str, used ? ", and do not bucket or sort by it" : "");
    ballast_piece_count(piece, "repeated_columns", create->list.items->len - kept->len);
    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    ballast_edit_arrange(&edit, &create->list, kept);
    if (!used)
        ballast_edit_suggest(&edit, piece);
}
