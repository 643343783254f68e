/* statistics: the kernel gathers the insert's column statistics, a column of a batch at a time.
 * Hive keeps each sketch in a map of boxed numbers, and walks to it again for every aggregate.
 *
 * The results are those of Hive's own aggregates, and go to Hive's own reducers. */
#include "move.h"

static const gchar *hinder_sink(const BallastReading *reading G_GNUC_UNUSED,
                                const BallastOperator *sink)
{
    return ballast_json_flag(sink->json, "takes_statistics")
               ? NULL
               : ballast_json_text(sink->json, "no_statistics",
                                   "its statistics were not recognised");
}

static gboolean offer(const BallastJob *job G_GNUC_UNUSED, BallastCandidate *candidate)
{
    candidate->sketches = TRUE;
    return TRUE;
}

static void edit(const BallastJob *job, const BallastCandidate *chosen G_GNUC_UNUSED,
                 BallastEdits *edits)
{
    json_object *json = ballast_edits_add(edits->now, "statistics");
    ballast_json_share(json, "sinks", job->request->sinks);
    ballast_edits_name_faults(json);
}

static void tell(BallastAccount *account)
{
    ballast_account_tell_saving(account, "statistics", "column statistics are gathered in C");
}

const BallastMove ballast_move_statistics = {.name = "statistics",
                                             .needs = "gatherer",
                                             .keeps_files = TRUE,
                                             .serves_static = TRUE,
                                             .hinder = ballast_kernel_hinder,
                                             .hinder_sink = hinder_sink,
                                             .offer = offer,
                                             .edit = edit,
                                             .tell = tell};
