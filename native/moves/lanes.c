/* lanes: each feeder writes its heavy partitions itself, and only the rest is shuffled. This sets
 * the policy. The gate in each feeder holds back a span of rows to see which partitions are heavy,
 * and opens a partition's file only once its rows are enough for one.
 *
 * Hive keeps the files of a feeder's last attempt, and reducers may have the rows of its first. So
 * every attempt must shuffle the same rows. A plan's `no_lanes` says if that is not proved. */
#include <math.h>

#include "cost/costs.h"
#include "cost/predict.h"
#include "move.h"
#include "read/distribution.h"

#define SPECULATION "tez.am.speculation.enabled"
#define PIPELINING "tez.runtime.pipelined-shuffle.enabled"
/*
 * The types of key that lanes allow. Their folders get the same names with a shuffle and without,
 * and a batch holds their values as longs or as text.
 */
#define KEY_TYPES "string|(var)?char\\(\\d+\\)|(tiny|small|big)?int|boolean|date"
#define MOST_WRITER 999999 /* a file's name has six digits for its writer's number */

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    if (!ballast_hive_runs_tez(reading->hive))
        return "lanes need Tez";
    if (ballast_setting_is(reading->hive, PIPELINING, "true"))
        return PIPELINING " lets reducers take rows before a task has settled its lanes";
    /* Hive 3 commits what a failed attempt wrote, and keeps every attempt's transactional files. */
    if (ballast_hive_is_3(reading->hive) &&
        (branch->transactional || ballast_setting_is(reading->hive, SPECULATION, "true")))
        return "on Hive 3, a transactional table or speculation could keep the files of two "
               "attempts of one task";
    if (ballast_distribution_find(reading->syntax, branch).sort)
        return "the statement sorts the rows of each partition";
    /* A transactional table's files are written straight into its folders. */
    if (branch->reads_target && branch->transactional)
        return "the statement reads the transactional table that it writes, and would see the "
               "files of its own lanes";
    if (ballast_branch_deals_rows_blindly(branch, reading->graph))
        return "an earlier shuffle has no key, so a task that is run again may get other rows";
    const gchar *type = ballast_branch_find_key_type_outside(branch, KEY_TYPES);
    if (type)
        return ballast_graph_keep(reading->graph, "a key has the type %s", type);
    return BALLAST_OR(BALLAST_OR(branch->garbled, branch->fixed),
                      ballast_hive_scratch_fault(reading->hive));
}

/* The most that one lane can come to hold: its file, or before that, the copies of its rows. */
static gdouble find_writer_bytes(const BallastRequest *request)
{
    return MAX(ballast_predict_writer_memory(request, 1, G_MAXDOUBLE),
               MAX(BALLAST_OPEN_FILE_BYTES,
                   BALLAST_HELD_ROWS_MEMORY * ballast_request_least_file_bytes(request)));
}

/*
 * The heap that a feeder needs apart from lanes: hash tables, spans for blocks, and sort buffers,
 * which Tez holds to a share of the heap.
 */
static gdouble find_reserved_bytes(const BallastRequest *request)
{
    return request->hash_tables + request->senders_beside * ballast_predict_span_bytes(request) +
           MIN(request->senders_beside * request->hive.sort_bytes,
               BALLAST_MOST_SORT_SHARE * request->hive.task_memory);
}

/* The statement's inserts share what the rest of a task leaves of its heap. */
static BallastLaneLimit find_limit(const BallastRequest *request, gdouble heap)
{
    gdouble memory = MAX(heap - find_reserved_bytes(request), 0) * BALLAST_WRITER_MEMORY_SHARE /
                     request->inserts;
    gdouble most = MIN(BALLAST_MOST_LANES, request->hive.partitions_per_node.value);
    return (BallastLaneLimit){.heap = heap,
                              .most_open = floor(MIN(memory / find_writer_bytes(request), most)),
                              .buffered_bytes = memory * BALLAST_BUFFERED_SHARE};
}

static gdouble count_lanes(const BallastRequest *request)
{
    return find_limit(request, request->hive.task_memory).most_open;
}

/* A row's ACID id has 12 bits for its writer, and any ORC table may be made transactional later. */
static gdouble find_most_writer(const BallastRequest *request)
{
    return request->orc_columns > 0 ? BALLAST_MAX_REDUCERS - 1 : MOST_WRITER;
}

static gdouble find_least_share(const BallastJob *job, const BallastPlan *plan)
{
    gdouble each = ballast_job_bytes(job) / ballast_predict_feeders(job->request, plan);
    return MAX(ballast_request_least_file_bytes(job->request) / each, BALLAST_LEAST_LANE_SHARE);
}

static void open_lanes(const BallastJob *job, BallastCandidate *candidate)
{
    gdouble total = ballast_job_bytes(job);
    gdouble least = find_least_share(job, &candidate->plan) * total;
    gdouble most = MIN(count_lanes(job->request), job->load.partitions);
    if (job->estimate.profile) {
        while (candidate->feed.lanes < most && job->load.bytes[candidate->feed.lanes] >= least)
            candidate->feed.lane_share += job->load.bytes[candidate->feed.lanes++] / total;
    }
    if (candidate->feed.lanes == 0 && least <= total &&
        (!job->estimate.profile || job->estimate.profile->shares_doubt))
        candidate->feed.lane_share = BALLAST_GUESSED_LANE_SHARE;
    if (candidate->feed.lane_share == 0) {
        if (least >= total)
            ballast_candidate_refuse(
                candidate, BALLAST_CAUSE_NONE,
                "it writes too little for a partition to earn a file in each task");
        else
            ballast_candidate_refuse(
                candidate, BALLAST_CAUSE_NONE,
                "no partition has the %s of the rows that earn a file in each task",
                ballast_percent(least / total).text);
        return;
    }
    candidate->feed.lane_share = MIN(candidate->feed.lane_share, 1);
    candidate->write.adds_files = TRUE;
    candidate->feed.lane_files = (gdouble)MAX(candidate->feed.lanes, 1) *
                                 ballast_predict_feeders(job->request, &candidate->plan);
    BallastJob tail = ballast_feed_tail(&candidate->feed, job);
    gdouble files = candidate->feed.lanes > 0 ? tail.partitions : candidate->write.files;
    if (candidate->feed.lanes > 0 && tail.load.partitions > 0)
        ballast_predict_unrouted(&tail, candidate);
    for (guint i = 0; i < candidate->write.writers; i++)
        candidate->write.shares[i] *= 1 - candidate->feed.lane_share;
    candidate->write.files = files + candidate->feed.lane_files;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    if (candidate->plan.shape != BALLAST_SHAPE_SORTED || request->buckets > 0 ||
        candidate->from->refused || candidate->exchange.split)
        return FALSE;
    candidate->feed.gated = TRUE;
    const gchar *obstacle = BALLAST_OR(candidate->plan.no_lanes, request->no_more_files);
    if (obstacle || request->may_merge)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE, "%s",
                                 BALLAST_OR(obstacle, BALLAST_SETS_MERGE_OFF));
    else if (ballast_request_fixed_reducers(request) > 0)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE,
                                 "the session fixes the count of writers");
    else if (candidate->write.writers + 2.0 * ballast_predict_feeders(request, &candidate->plan) >
             find_most_writer(request))
        ballast_candidate_refuse(
            candidate, BALLAST_CAUSE_NONE,
            "its writers might number over 4,096, which ACID row ids have no room for");
    else if (count_lanes(request) < 1)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE,
                                 "a task's heap has no room for an open file");
    else
        open_lanes(job, candidate);
    return TRUE;
}

static const gchar *check(const BallastTrial *trial)
{
    if (!trial->after || !ballast_candidate_has(trial->chosen, BALLAST_MOVE_LANES))
        return NULL;
    return BALLAST_OR(trial->after->plan.no_lanes, hinder(trial->tried, trial->after, NULL));
}

static void edit(const BallastJob *job, const BallastCandidate *chosen, BallastEdits *edits)
{
    const BallastRequest *request = job->request;
    BallastLanesEdit *lanes = &ballast_edits_add(edits, edits->now, BALLAST_EDIT_LANES)->lanes;
    *lanes = (BallastLanesEdit){
        .profile = job->estimate.profile,
        .expected = chosen->feed.lanes,
        .least_share = BALLAST_LEAST_LANE_SHARE,
        .least_bytes = ballast_request_least_file_bytes(request),
        /*
         * The rows that the gate holds back. By default that is some thousands, and copying them
         * costs little.
         */
        .span_bytes = ballast_request_least_file_bytes(request),
        .most_writer = find_most_writer(request),
        .writer_bytes = find_writer_bytes(request),
        .removes_earlier = request->hive.keeps_larger_file,
        .batches = chosen->write.takes_batches,
    };
    /* A task may be given less heap than the settings promise, and only the task can see that. So
     * it gets the limits for smaller heaps too, and looks its own up. */
    for (guint step = 0; step <= BALLAST_HEAP_STEPS; step++)
        lanes->limits[step] = find_limit(
            request, request->hive.task_memory * (BALLAST_HEAP_STEPS - step) / BALLAST_HEAP_STEPS);
}

static void tell(BallastAccount *account)
{
    const BallastCandidate *chosen = account->chosen;
    if (!ballast_candidate_has(chosen, BALLAST_MOVE_LANES))
        return;
    g_autofree gchar *name =
        chosen->feed.lanes == 1 ? ballast_job_name_part(account->job, 0) : NULL;
    g_autofree gchar *what = chosen->feed.lanes == 0 ? g_strdup("any partition that it finds heavy")
                             : name
                                 ? g_steal_pointer(&name)
                                 : g_strdup_printf("the %u largest partitions", chosen->feed.lanes);
    g_autofree gchar *rest =
        chosen->feed.lanes == 0
            ? g_strdup("How the rows are divided is unknown")
            : g_strdup_printf("Rows shuffled: %s -> %s. Files: %s -> %s",
                              ballast_plan_hashes_keys(&account->own->plan) ? "100%" : "0%",
                              ballast_percent(1 - chosen->feed.lane_share).text,
                              ballast_count(account->own->price.files).text,
                              ballast_count(chosen->price.files).text);
    ballast_account_explain(account, BALLAST_CAUSE_LANED,
                            "each task that feeds the shuffle writes %s itself", what);
    ballast_account_tell_deed(account, "had", "have", "each task write %s itself", what);
    ballast_say(account->lines, "%s each task write %s itself, with no shuffle. %s",
                account->acts ? "had" : "would have", what, rest);
}

const BallastMove ballast_move_lanes = {
    .needs = "gate",
    .use = BALLAST_USE_SEVERAL,
    .settings = (const gchar *const[]){SPECULATION, PIPELINING, NULL},
    .hinder = hinder,
    .offer = offer,
    .check = check,
    .edit = edit,
    .tell = tell,
};
