/*
 * strict-mode: the session's settings forbid the insert's dynamic partitions, which is Hive's error
 * 10095 or 10096.
 */
#include "advise/edit.h"

void ballast_rule_strict_mode(BallastAdvice *self)
{
    const BallastPartitionSpec *spec = &self->statement->partition_spec;
    gboolean off = self->statement->session.forbids_dynamic;
    /* Hive checks the mode only where PARTITION is written out. */
    gboolean strict = self->statement->session.strict && spec->written && spec->static_keys == 0;
    if (!spec->present || (!off && !strict))
        return;

    BallastRemark *piece = ballast_advice_give(
        self, self->written.label, "the insert will not compile, because %s",
        off ? BALLAST_DYNAMIC " is false and a partition key has no value"
            : BALLAST_DYNAMIC_MODE " is strict and no partition key has a value. Give the first "
                                   "key one, or leave strict mode");
    ballast_piece_count(piece, "static_keys", spec->static_keys);
    if (off)
        ballast_piece_suggest(piece, "SET " BALLAST_DYNAMIC "=true");
    if (strict)
        ballast_piece_suggest(piece, "SET " BALLAST_DYNAMIC_MODE "=nonstrict");
    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    ballast_edit_suggest(&edit, piece);
}
