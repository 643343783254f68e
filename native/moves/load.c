/* load: after the job, Hive asks the metastore about each partition in turn. With this move, the
 * threads that load partitions make one call for all of them. On S3A it also spares two renames of
 * the staging folder, each of which copies every byte. On HDFS it spares writers a wait.
 *
 * Hive's own tasks still do the loading, and each thread waits for its own answer or error. */
#include "cost/predict.h"
#include "move.h"
#include "read/hive.h"

/*
 * One call serves a partition for each loader thread, so more loaders mean fewer calls. Each loader
 * has its own pool of movers, the threads that move files, so even Hive's 15 loaders may run 225
 * movers.
 */
#define MOST_LOADERS 128
#define MOST_MOVERS 256
/* How long threads wait for one that is slow, or has failed. */
#define PATIENCE_MILLIS 200
/*
 * A file cannot be closed before the NameNode has heard of its last block, which takes a few
 * milliseconds. If it has not, HDFS's client sleeps 400 ms, and doubles that in each of 5 tries: 12
 * s in all. These values start with a much shorter sleep, and wait as long in all.
 */
#define HDFS_DELAY_MILLIS 7
#define HDFS_RETRIES 11

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    if (ballast_setting_number(reading->hive, BALLAST_MOVE_THREADS, -1) < 0)
        return "the request does not have Hive's settings for loading";
    if (ballast_hive_trims_partitions(reading->hive))
        return "the metastore's client is set to fetch partitions without some columns or "
               "properties";
    if (branch->temporary)
        return "the metastore does not know a temporary table";
    if (branch->list_bucketed)
        return "load has not been tested with STORED AS DIRECTORIES";
    return ballast_hive_is_3(reading->hive) && branch->transactional && !branch->full_acid
               ? "on Hive 3, nothing tells which partitions of an insert-only table were written"
               : NULL;
}

static gboolean offer(const BallastJob *job G_GNUC_UNUSED, BallastCandidate *candidate)
{
    candidate->load.bulk_calls = TRUE;
    return TRUE;
}

/* Hive 4 adds and alters partitions together by itself. Hive 3's metastore makes one event of all
 * that a call adds, so where DML events are on, as replication needs, each is added alone. */
static BallastLoadEdit choose_calls(const BallastHive *hive)
{
    return (BallastLoadEdit){
        .alters = hive->loads_singly,
        .adds = hive->loads_singly && !hive->dml_events,
        .announces = !hive->loads_singly && hive->dml_events,
        /*
         * The partitions' counts would be sent together once the task has ended. That is too late
         * to fail the task, as hive.stats.reliable demands.
         */
        .counts = !hive->loads_singly && !hive->reliable_statistics,
        .patience_millis = PATIENCE_MILLIS,
    };
}

static gboolean shortens_naps(const BallastRequest *request)
{
    return request->hive.naps && g_str_has_prefix(request->location, "hdfs:");
}

/*
 * The movers are capped only in a plan where partitions have several files. Where most have one,
 * the few that have many keep all their movers.
 */
static void edit(const BallastJob *job, const BallastCandidate *chosen, BallastEdits *edits)
{
    const BallastHive *hive = &job->request->hive;
    if (shortens_naps(job->request)) {
        ballast_edits_set_number(edits->now, BALLAST_HDFS_DELAY, HDFS_DELAY_MILLIS);
        ballast_edits_set_number(edits->now, BALLAST_HDFS_RETRIES, HDFS_RETRIES);
    }
    BallastLoadEdit *load = &ballast_edits_add(edits, edits->now, BALLAST_EDIT_LOAD)->load;
    *load = choose_calls(hive);
    load->hands_over = job->request->staged_on_s3a && hive->copies_twice;
    if (!ballast_predict_sizes_pools(job->request))
        return;
    load->loaders = MOST_LOADERS;
    if (!ballast_plan_hashes_keys(&chosen->plan) || job->request->buckets > 0)
        load->movers = MOST_MOVERS;
}

static void tell(BallastAccount *account)
{
    ballast_account_tell_saving(account, BALLAST_MOVE_LOAD,
                                "a few calls to the metastore load the partitions");
    if (shortens_naps(account->job->request))
        ballast_account_tell_saving(account, BALLAST_MOVE_LOAD,
                                    "writers wait less for HDFS to close a file");
}

const BallastMove ballast_move_load = {.keeps_files = TRUE,
                                       .serves_tiny = TRUE,
                                       .hinder = hinder,
                                       .offer = offer,
                                       .edit = edit,
                                       .tell = tell};
