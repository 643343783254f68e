#include "move.h"

#define ENTRY(constant, file, name) &ballast_move_##file,
const BallastMove *const ballast_moves[] = {BALLAST_MOVES(ENTRY)};

BallastMoveSet ballast_moves_early(void)
{
    BallastMoveSet moves = 0;
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES)
        moves |= ballast_moves[id]->prepare ? ballast_moves_only(id) : 0;
    return moves;
}

BallastMoveSet ballast_moves_using(BallastUses uses)
{
    BallastMoveSet moves = 0;
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES)
        moves |= ballast_uses_have(uses, ballast_moves[id]->use) ? ballast_moves_only(id) : 0;
    return moves;
}

BallastMoveSet ballast_moves_off(const BallastSettings *settings)
{
    BallastMoveSet moves = 0;
    for (GStrv name = settings->moves_off; *name; name++)
        moves |= ballast_moves_only(ballast_move_named(*name));
    return moves & BALLAST_ALL_MOVES;
}

static const gchar *find_mistyped(const BallastReading *reading, const GPtrArray *sinks)
{
    BALLAST_OPERATORS (sink, sinks) {
        const gchar *types = ballast_sink_read(sink).mistyped;
        if (types)
            return ballast_graph_keep(
                reading->graph,
                "Hive's plan takes a value of type %s, as after a CASE with a constant condition",
                types);
    }
    return NULL;
}

const gchar *ballast_move_hinder_sinks(const BallastMove *self, const BallastReading *reading,
                                       const GPtrArray *sinks)
{
    const gchar *obstacle = find_mistyped(reading, sinks);
    for (guint i = 0; self->hinder_sink && !obstacle && i < sinks->len; i++) {
        BallastSink sink = ballast_sink_read(ballast_operator_at(sinks, i));
        obstacle = self->hinder_sink(reading, &sink);
    }
    return obstacle;
}

/*
 * When Hive runs a failed statement again, it is left without the code that Ballast put into the
 * tasks of the first run.
 */
static const gchar *find_obstacle(BallastMoveId id, const BallastReading *reading,
                                  const BallastBranch *branch, const GPtrArray *sinks,
                                  const BallastSettings *settings)
{
    const BallastMove *move = ballast_moves[id];
    if ((move->needs || move->keeps_files) && !move->prepare && reading->again)
        return "Hive is running the statement a second time, after a failure";
    const gchar *obstacle = ballast_move_hinder_sinks(move, reading, sinks);
    if (!obstacle && move->needs)
        obstacle = ballast_reading_lacks(reading, move->needs);
    if (!obstacle && move->prepare)
        obstacle = reading->no_syntax;
    if (!obstacle && move->hinder)
        obstacle = move->hinder(reading, branch, settings);
    return BALLAST_OR(obstacle, ballast_tested_hinder(reading, sinks, id, move->use));
}

BallastRefusals ballast_moves_hinder(BallastMoveSet moves, const BallastReading *reading,
                                     const BallastBranch *branch, const GArray *sinks,
                                     const BallastSettings *settings)
{
    BallastRefusals refusals = {0};
    g_autoptr(GPtrArray) operators = g_ptr_array_new();
    for (guint i = 0; sinks && i < sinks->len; i++)
        g_ptr_array_add(operators,
                        reading->graph->operators->pdata[g_array_index(sinks, guint, i)]);
    BALLAST_EACH_MOVE (id, moves) {
        if (branch || ballast_moves[id]->prepare || ballast_moves[id]->serves_static)
            refusals.of[id] = find_obstacle(id, reading, branch, operators, settings);
    }
    return refusals;
}

const gchar *ballast_kernel_hinder(const BallastReading *reading,
                                   const BallastBranch *branch G_GNUC_UNUSED,
                                   const BallastSettings *settings G_GNUC_UNUSED)
{
    if (!ballast_hive_runs_tez(reading->hive))
        return "Ballast's kernel runs only on Tez";
    if (reading->on_llap)
        return "Ballast loads no C into LLAP's daemons, which run everyone's queries";
    return reading->kernel_failed ? "a worker could not load Ballast's kernel within the last hour"
                                  : NULL;
}

const gchar *ballast_trial_check_types(const BallastTrial *self)
{
    const gchar *obstacle = NULL;
    for (guint i = 0; !obstacle && i < self->tried->branches->len; i++)
        obstacle = find_mistyped(self->stock, ballast_reading_branch(self->tried, i)->sinks);
    return obstacle;
}

const gchar *ballast_trial_check_alike(const BallastTrial *self)
{
    if (self->tried->optimized != self->stock->optimized)
        return "Hive would then use its other planner";
    if (self->tried->branches->len != self->stock->branches->len ||
        self->after->table != self->before->table)
        return "Hive then plans other branches";
    return ballast_branch_sorts_alike(self->before, self->after)
               ? ballast_trial_check_types(self)
               : "the files would not keep the directions, or the place of NULLs, of the SORTED BY";
}

gboolean ballast_statement_sorts(const BallastSyntax *syntax, const BallastNode *but)
{
    BALLAST_BELOW (clause, syntax->root, "TOK_SORTBY TOK_ORDERBY TOK_CLUSTERBY") {
        if (clause != but && ballast_node_is(clause->parent, "TOK_INSERT"))
            return TRUE;
    }
    return FALSE;
}
