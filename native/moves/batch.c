/* batch: the rows of a vectorized task reach the ORC writer a column at a time. Hive takes each
 * batch apart into rows, and the writer puts them together again.
 *
 * The files have the same bytes, so this goes with any plan. It gains only where neighbouring rows
 * belong to one partition. */
#include "cost/predict.h"
#include "move.h"

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    if (!ballast_hive_runs_tez(reading->hive))
        return "Ballast hands over whole batches only on Tez";
    if (ballast_json_flag(reading->request, "again"))
        return BALLAST_SECOND_RUN;
    g_autoptr(GPtrArray) sinks =
        branch ? g_ptr_array_ref(branch->sinks) : ballast_reading_static_sinks(reading);
    BALLAST_OPERATORS (sink, sinks) {
        if (!ballast_json_flag(sink->json, "takes_batches"))
            return ballast_json_text(sink->json, "no_batches", "its writers were not recognised");
    }
    return NULL;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    gboolean runs = request->keys->len == 0 ||
                    (request->buckets == 0 && !request->sorts_files &&
                     candidate->plan.shape == BALLAST_SHAPE_SORTED) ||
                    (candidate->plan.shape == BALLAST_SHAPE_MAP_ONLY &&
                     ballast_predict_follows_source(request));
    if (!runs || (ballast_candidate_has(candidate, "split") && request->branch == 0))
        return FALSE;
    candidate->batches = TRUE;
    return TRUE;
}

static const gchar *check(const BallastTrial *trial)
{
    return trial->after && trial->chosen->batches ? hinder(trial->tried, trial->after, NULL) : NULL;
}

static void edit(const BallastJob *job, const BallastCandidate *chosen G_GNUC_UNUSED,
                 BallastEdits *edits)
{
    ballast_json_share(ballast_edits_add(edits->now, "batch"), "sinks", job->request->sinks);
}

static void tell(BallastAccount *account)
{
    const BallastCandidate *alone = ballast_account_find(account, "batch");
    if (account->job->request->keys->len == 0 && alone && alone->barred)
        ballast_account_explain(
            account, BALLAST_OR(alone->cause, "shape"),
            "it writes no dynamic partitions, and cannot have whole batches: %s", alone->refused);
    if (!ballast_candidate_has(account->chosen, "batch"))
        return;
    ballast_account_explain(account, NULL, "the ORC writers get whole batches of rows");
    ballast_say(account->lines, "%s the ORC writers whole batches of rows, not one row at a time",
                account->acts ? "gave" : "would give");
}

const BallastMove ballast_move_batch = {.name = "batch",
                                        .needs = "batches",
                                        .keeps_files = TRUE,
                                        .serves_static = TRUE,
                                        .hinder = hinder,
                                        .offer = offer,
                                        .check = check,
                                        .edit = edit,
                                        .tell = tell};
