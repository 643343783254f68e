/*
 * parallel-stages: MapReduce jobs wait for each other without need, because hive.exec.parallel is
 * off. On Tez that setting has no effect: one DAG runs its independent vertices at once, and two
 * DAGs never overlap.
 */
#include "advise/advice.h"

void ballast_rule_parallel_stages(BallastAdvice *self)
{
    gdouble stages = self->statement->independent_stages;
    if (stages < 2 || !self->statement->session.serial ||
        self->decision->job.request->input_bytes < (gdouble)self->settings->min_bytes)
        return;
    BallastRemark *piece = ballast_advice_give(
        self, self->written.label,
        "%s MapReduce stages do not depend on each other, but run one after another",
        ballast_count(stages).text);
    ballast_piece_count(piece, "stages", stages);
    ballast_piece_suggest(piece, "SET " BALLAST_PARALLEL "=true");
}
