/*
 * rand-distribution: DISTRIBUTE BY rand() can lose or double rows. A task that is run again draws
 * other numbers, or the same ones for other rows, while some reducers have already taken its first
 * output. A hash of the row spreads as well, and repeats.
 */
#include "advise/edit.h"
#include "advise/sql.h"

#define PRIME "1000003"

static void mend(BallastTextEdit *edit, const BallastRandomClause *clause)
{
    if (clause->calls->len == 0 || clause->columns->len == 0) {
        ballast_edit_replace(edit, clause->span, "");
        return;
    }
    /* From 0 to 1 like rand(), since it may stand in floor(rand() * 20). */
    g_autoptr(GString) hash = g_string_new("(pmod(hash(");
    for (guint i = 0; i < clause->columns->len; i++)
        ballast_sql_name(g_string_append(hash, i > 0 ? ", " : ""), clause->columns->pdata[i]);
    g_string_append(hash, "), " PRIME ") / " PRIME ")");
    for (guint i = 0; i < clause->calls->len; i++)
        ballast_edit_replace(edit, g_array_index(clause->calls, BallastTextSpan, i), hash->str);
}

void ballast_rule_rand_distribution(BallastAdvice *self)
{
    const GPtrArray *clauses = self->statement->random_distributions;
    const BallastRequest *request = self->decision ? self->decision->job.request : NULL;
    gboolean replaced = request && request->distributes &&
                        ballast_moves_have(request->made, BALLAST_MOVE_SORT) &&
                        ballast_decision_may_act(self->decision);
    if (clauses->len <= (replaced ? 1 : 0))
        return;
    BallastRemark *piece = ballast_advice_give(
        self, self->written.label,
        "distributing by rand(), with a seed or without, can lose rows and double others with no "
        "error when a task is run again. Distribute by a hash of the row's columns, or not at all");
    ballast_piece_count(piece, "clauses", clauses->len);
    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    for (guint i = 0; i < clauses->len; i++)
        mend(&edit, clauses->pdata[i]);
    ballast_edit_suggest(&edit, piece);
}
