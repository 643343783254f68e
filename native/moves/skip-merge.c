/* skip-merge: where Hive is set to merge small files, its job would join the pieces of a spread
 * partition again. This leaves that job out.
 *
 * Whoever turned merging on wants few files, so it must have had few to remove. */
#include "cost/price.h"
#include "move.h"

#define MERGE_UNDER "hive.merge.smallfiles.avgsize"
#define MOST_REMOVED 0.1

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch G_GNUC_UNUSED,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    return ballast_setting_is_users(reading->hive, MERGE_UNDER) ? "the session sets " MERGE_UNDER
                                                                : NULL;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    gdouble removed = ballast_price_merging(job, candidate).removed;
    if (!candidate->merges || !candidate->routing || removed == 0)
        return FALSE;
    if (job->estimate.profile->any_value)
        ballast_candidate_refuse(candidate, NULL,
                                 "a key that is new in each load may take several values, and each "
                                 "would have as many pieces");
    if (removed > MOST_REMOVED * candidate->written_files)
        ballast_candidate_refuse(candidate, NULL, "the merge removes %s of the %s files",
                                 ballast_count(removed).text,
                                 ballast_count(candidate->written_files).text);
    candidate->merges = FALSE;
    return TRUE;
}

static void edit(const BallastJob *job G_GNUC_UNUSED, const BallastCandidate *chosen G_GNUC_UNUSED,
                 BallastEdits *edits)
{
    ballast_edits_set(edits->now, MERGE_UNDER, "0");
}

static void tell(BallastAccount *account)
{
    if (!ballast_candidate_has(account->chosen, "skip-merge"))
        return;
    ballast_json_set_flag(account->record, "skip_merge", TRUE);
    ballast_say(account->lines, "%s the job that merges files: it would remove only %s of %s",
                account->acts ? "skipped" : "would skip",
                ballast_count(ballast_price_merging(account->job, account->chosen).removed).text,
                ballast_count(account->chosen->files).text);
}

const BallastMove ballast_move_skip_merge = {
    .name = "skip-merge", .hinder = hinder, .offer = offer, .edit = edit, .tell = tell};
