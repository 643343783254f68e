/* quick-stats: the column statistics that Hive gathers of an insert skip values that they have just
 * counted. They come out the same, since a sketch of distinct values is not changed by a repeat.
 *
 * It gains only on columns with few values. */
#include "move.h"

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch G_GNUC_UNUSED,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    if (!ballast_hive_runs_tez(reading->hive))
        return "Ballast shortens column statistics only on Tez";
    json_object *target = NULL;
    BALLAST_OPERATORS (op, reading->graph->operators) {
        if (!ballast_operator_is(op, "FileSinkDesc") || !op->table)
            continue;
        /* The edit is to the whole plan, and the admin may have kept Ballast from one table. */
        if (target && op->table != target)
            return "the statement writes several tables";
        target = op->table;
    }
    return ballast_json_flag(reading->request, "again")
               ? "Hive is running the statement a second time, after a failure"
               : NULL;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    candidate->skips_repeats = TRUE;
    return job->request->repeating > 0;
}

static void edit(const BallastJob *job G_GNUC_UNUSED, const BallastCandidate *chosen G_GNUC_UNUSED,
                 BallastEdits *edits)
{
    ballast_edits_add(edits->now, "quick-stats");
}

static void tell(BallastAccount *account)
{
    if (!ballast_candidate_has(account->chosen, "quick-stats"))
        return;
    ballast_account_explain(account, NULL, "column statistics skip repeated values");
    ballast_say(account->lines, "%s the column statistics skip values that they have just counted",
                account->acts ? "had" : "would have");
}

const BallastMove ballast_move_quick_stats = {.name = "quick-stats",
                                              .keeps_files = TRUE,
                                              .hinder = hinder,
                                              .offer = offer,
                                              .edit = edit,
                                              .tell = tell};
