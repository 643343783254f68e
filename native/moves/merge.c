/* merge: Hive's own job joins the small files of each partition, after tasks that each wrote their
 * own. It lets a statement do without the sorted shuffle, and leave no more files.
 *
 * Hive copies whole stripes only of a table with its own ORC reader. It reads any other back and
 * writes it again, which is slow, and would store whatever a user's reader makes of the rows. And
 * files that are each in order are no longer so when joined. */
#include "cost/predict.h"
#include "cost/price.h"
#include "move.h"
#include "read/advice/advice.h"

#define MERGING "hive.merge.tezfiles"
#define BY_STRIPES "hive.merge.orcfile.stripe.level"

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings)
{
    if (reading->compiled && !branch && !ballast_price_merge_can_pay((gdouble)settings->file_cost))
        return "at this ballast.file.cost.bytes, a file costs less than it takes to merge it";
    /* Hive 3 gives a partition whose name is escaped another name as it merges. */
    if (!ballast_hive_runs_tez(reading->hive) || ballast_hive_is_3(reading->hive))
        return "Ballast has files merged only on Hive 4 with Tez";
    if (ballast_setting_is_users(reading->hive, MERGING))
        return "the session sets " MERGING;
    if (!ballast_setting_is(reading->hive, BY_STRIPES, "true"))
        return BY_STRIPES " is off, so every row would be written twice";
    if (ballast_statement_sorts(reading->syntax, NULL))
        return "the statement asks for an order, which joined files would not have";
    if (!reading->compiled)
        return ballast_hive_sorts_always(reading->hive) ? "every insert gets the sorted shuffle"
                                                        : NULL;
    g_autoptr(GPtrArray) sinks =
        branch ? g_ptr_array_ref(branch->sinks) : ballast_reading_static_sinks(reading);
    json_object *table = branch ? branch->table : ballast_read_only_target(reading);
    if (reading->branches->len > 1 || sinks->len > 1)
        return "it has several branches, or a union";
    if (!ballast_definition_is_plain_orc(table))
        return "the table is not plain ORC: it has another format or reader, transactions, list "
               "bucketing, a column with a time zone, or other ORC options than compression and "
               "sizes";
    if (!ballast_text_matches(ballast_json_text(table, "location", ""), "(hdfs|viewfs|file):.*"))
        return "the table is not on HDFS";
    return branch ? branch->fixed : NULL;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    if (candidate->merges || ballast_plan_hashes_keys(&candidate->plan) ||
        job->request->buckets > 0 || ballast_candidate_has(candidate, "split"))
        return FALSE;
    if (job->estimate.count.likely <= 0)
        ballast_candidate_refuse(candidate, "no-evidence",
                                 "nothing shows how many partitions it writes");
    candidate->merges = TRUE;
    return TRUE;
}

static void prepare(const BallastJob *job G_GNUC_UNUSED,
                    const BallastCandidate *chosen G_GNUC_UNUSED,
                    const BallastReading *reading G_GNUC_UNUSED,
                    const BallastBranch *branch G_GNUC_UNUSED, BallastEdits *edits)
{
    ballast_edits_set(edits->now, MERGING, "true");
    /* If Hive cannot list the files to merge, it loads none of them, and reports success. If it
     * merges them, it reports 0 rows affected. */
    ballast_edits_add(edits->after, "guard-merge");
    g_clear_pointer(&edits->otherwise, json_object_put);
}

static const gchar *check(const BallastTrial *trial)
{
    gboolean alone = ballast_reading_count_merges(trial->tried, FALSE) == 1 &&
                     ballast_reading_count_merges(trial->tried, TRUE) == (trial->before ? 1 : 0);
    return alone ? ballast_trial_check_alike(trial)
                 : "Hive would then merge other files too, or not this table's";
}

static void tell(BallastAccount *account)
{
    const BallastCandidate *chosen = account->chosen;
    if (!ballast_candidate_has(chosen, "merge"))
        return;
    ballast_account_explain(account, "merged", "a second job joins about %s small files into %s",
                            ballast_count(chosen->written_files).text,
                            ballast_count(chosen->files).text);
    ballast_say(account->lines,
                "%s Hive merge the small files of each partition. Files: about %s -> %s",
                account->acts ? "had" : "would have", ballast_count(chosen->written_files).text,
                ballast_count(chosen->files).text);
}

const BallastMove ballast_move_merge = {
    .name = "merge",
    .serves_static = TRUE,
    .settings = (const gchar *const[]){MERGING, BY_STRIPES, NULL},
    .hinder = hinder,
    .offer = offer,
    .prepare = prepare,
    .check = check,
    .tell = tell,
};
