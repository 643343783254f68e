/* blocks: the sorted shuffle carries blocks of columns, and no longer single rows. Hive serializes
 * each row, and Tez sorts and merges them one by one.
 *
 * Hive's reduce sink still makes each row's key and hash, so every row reaches the reducer and the
 * file that it would have. */
#include "cost/costs.h"
#include "cost/predict.h"
#include "move.h"

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    /* A plan without the shuffle is offered this move only if `sort` is to give it one. */
    if (!branch->sorted)
        return ballast_kernel_hinder(reading);
    if (branch->fixed && branch->plan.most_reducers > 0)
        return ballast_graph_keep(reading->graph,
                                  "Tez would count its reducers by the blocks' bytes, and %s",
                                  branch->fixed);
    const gchar *unknown =
        ballast_json_text(branch->json, "unrecognised", "its shuffle was not recognised");
    return BALLAST_OR(ballast_kernel_hinder(reading),
                      ballast_json_flag(branch->json, "takes_blocks")
                          ? NULL
                          : ballast_json_text(branch->json, "no_blocks", unknown));
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastLimit *limit = &job->request->hive.partitions_per_node;
    candidate->blocks = TRUE;
    if (ballast_candidate_may_regroup(candidate) && limit->users)
        ballast_candidate_refuse(candidate, NULL,
                                 "Tez would count its reducers by the blocks' bytes, and fewer "
                                 "might pass the session's %s",
                                 limit->name);
    return ballast_plan_hashes_keys(&candidate->plan);
}

static void edit(const BallastJob *job, const BallastCandidate *chosen G_GNUC_UNUSED,
                 BallastEdits *edits)
{
    const BallastRequest *request = job->request;
    json_object *json = ballast_edits_add_own(edits, edits->now, "blocks");
    gdouble span = ballast_predict_span_bytes(request);
    ballast_json_set_count(json, "span_bytes", span);
    gdouble heap = request->hive.task_memory;
    gdouble left =
        heap > 0 ? CLAMP(1 - request->hash_tables / heap, BALLAST_LEAST_HEAP_LEFT, 1) : 1;
    ballast_json_set_ratio(json, "heap_share",
                           left * BALLAST_SPAN_HEAP_SHARE / request->senders_beside);
    ballast_json_set_count(json, "block_bytes", span / BALLAST_BLOCKS_IN_SPAN);
    ballast_edits_name_faults(json);
}

static void tell(BallastAccount *account)
{
    ballast_account_tell_saving(account, "blocks", "the shuffle carries blocks of columns");
}

const BallastMove ballast_move_blocks = {.name = "blocks",
                                         .needs = "packer",
                                         .keeps_files = TRUE,
                                         .hinder = hinder,
                                         .offer = offer,
                                         .edit = edit,
                                         .tell = tell};
