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
/* Their folders are named alike with a shuffle and without, and a batch has them as longs or text.
 */
#define KEY_TYPES "string|(var)?char\\(\\d+\\)|(tiny|small|big)?int|boolean|date"
#define MOST_WRITER 999999 /* a file's name has six digits for it */

/* As under a subquery's SORT BY: a reducer's rows then depend on the order in which they were sent.
 */
static gboolean deals_rows_blindly(const BallastReading *reading, const BallastBranch *branch)
{
    BALLAST_OPERATORS (op, branch->upstream) {
        if (op->parents->len > 0 || op->work == branch->writer ||
            !ballast_work_is(op->work, "reduce") ||
            ballast_json_number(op->work->json, "tasks") == 1)
            continue;
        g_autoptr(GPtrArray) senders = ballast_graph_shuffled(reading->graph, op);
        BALLAST_OPERATORS (sender, senders) {
            if (ballast_json_length(ballast_operator_get(sender, "partition_by")) == 0)
                return TRUE;
        }
    }
    return FALSE;
}

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    if (!ballast_hive_runs_tez(reading->hive))
        return "lanes need Tez";
    if (ballast_setting_is(reading->hive, PIPELINING, "true"))
        return PIPELINING " lets reducers take rows before a task has settled its lanes";
    /* It commits what a failed attempt wrote, and keeps every attempt's transactional files. */
    if (ballast_hive_is_3(reading->hive) &&
        (ballast_json_flag(branch->table, "transactional") ||
         ballast_setting_is(reading->hive, SPECULATION, "true")))
        return "on Hive 3, a transactional table or speculation could keep the files of two "
               "attempts of one task";
    if (ballast_distribution_find(reading->syntax, branch).sort)
        return "the statement sorts the rows of each partition";
    /* Its files are written in place. */
    if (branch->reads_target && ballast_json_flag(branch->table, "transactional"))
        return "the statement reads the transactional table that it writes, and would see the "
               "files of its own lanes";
    if (deals_rows_blindly(reading, branch))
        return "an earlier shuffle has no key, so a task that is run again may get other rows";
    json_object *types = ballast_json_get(branch->json, "key_types");
    for (guint key = 0; key < ballast_json_length(types); key++) {
        const gchar *type = ballast_json_text_at(types, key);
        if (!ballast_text_matches(type, KEY_TYPES))
            return ballast_graph_keep(reading->graph, "a key has the type %s", type);
    }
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

/* Tez holds its sort buffers to a share of the heap. */
static gdouble find_reserved_bytes(const BallastRequest *request)
{
    return request->hash_tables + request->senders_beside * ballast_predict_span_bytes(request) +
           MIN(request->senders_beside * request->hive.sort_bytes,
               BALLAST_MOST_SORT_SHARE * request->hive.task_memory);
}

static gdouble find_heap_share(const BallastRequest *request)
{
    return BALLAST_WRITER_MEMORY_SHARE / request->inserts;
}

static gdouble find_memory(const BallastRequest *request)
{
    return MAX(request->hive.task_memory - find_reserved_bytes(request), 0) *
           find_heap_share(request);
}

static gdouble count_lanes(const BallastRequest *request)
{
    gdouble most = MIN(BALLAST_MOST_LANES, request->hive.partitions_per_node.value);
    return floor(MIN(find_memory(request) / find_writer_bytes(request), most));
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
        while (candidate->laned < most && job->load.bytes[candidate->laned] >= least)
            candidate->lane_share += job->load.bytes[candidate->laned++] / total;
    }
    if (candidate->laned == 0 && least <= total &&
        (!job->estimate.profile || job->estimate.profile->shares_doubt))
        candidate->lane_share = BALLAST_GUESSED_LANE_SHARE;
    if (candidate->lane_share == 0) {
        if (least >= total)
            ballast_candidate_refuse(
                candidate, NULL,
                "it writes too little for a partition to earn a file in each task");
        else
            ballast_candidate_refuse(
                candidate, NULL,
                "no partition has the %s of the rows that earn a file in each task",
                ballast_percent(least / total).text);
        return;
    }
    candidate->lane_share = MIN(candidate->lane_share, 1);
    candidate->adds_files = TRUE;
    candidate->lane_files =
        (gdouble)MAX(candidate->laned, 1) * ballast_predict_feeders(job->request, &candidate->plan);
    BallastJob tail = ballast_job_tail(job, candidate->laned, candidate->lane_share);
    gdouble files = candidate->laned > 0 ? tail.partitions : candidate->written_files;
    if (candidate->laned > 0 && tail.load.partitions > 0)
        ballast_predict_unrouted(&tail, candidate);
    for (guint i = 0; i < candidate->writers; i++)
        candidate->shares[i] *= 1 - candidate->lane_share;
    candidate->written_files = files + candidate->lane_files;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    if (candidate->plan.shape != BALLAST_SHAPE_SORTED || request->buckets > 0 ||
        candidate->from->refused || ballast_candidate_has(candidate, "split"))
        return FALSE;
    const gchar *obstacle = BALLAST_OR(candidate->plan.no_lanes, request->no_more_files);
    if (obstacle || request->may_merge)
        ballast_candidate_refuse(candidate, NULL, "%s",
                                 BALLAST_OR(obstacle, BALLAST_SETS_MERGE_OFF));
    else if (ballast_request_fixed_reducers(request) > 0)
        ballast_candidate_refuse(candidate, NULL, "the session fixes the count of writers");
    else if (candidate->writers + 2.0 * ballast_predict_feeders(request, &candidate->plan) >
             find_most_writer(request))
        ballast_candidate_refuse(
            candidate, NULL,
            "its writers might number over 4,096, which ACID row ids have no room for");
    else if (count_lanes(request) < 1)
        ballast_candidate_refuse(candidate, NULL, "a task's heap has no room for an open file");
    else
        open_lanes(job, candidate);
    return TRUE;
}

static const gchar *check(const BallastTrial *trial)
{
    if (!trial->after || !ballast_candidate_has(trial->chosen, "lanes"))
        return NULL;
    return BALLAST_OR(trial->after->plan.no_lanes, hinder(trial->tried, trial->after, NULL));
}

static void edit(const BallastJob *job, const BallastCandidate *chosen, BallastEdits *edits)
{
    const BallastRequest *request = job->request;
    const BallastProfile *profile = job->estimate.profile;
    json_object *json = ballast_edits_add_own(edits, edits->now, "lanes");
    ballast_edits_name_folder(edits, json, "lanes");
    ballast_edits_name_folder(edits, ballast_json_add_object(json, "tallies"), "tallies");
    ballast_edits_name_folder(edits, ballast_json_add_object(json, "restarts"), "restarts");
    json_object *expected = ballast_json_add_list(json, "expected");
    for (guint i = 0; i < chosen->laned; i++)
        json_object_array_add(
            expected,
            ballast_json_new_strv((const gchar *const *)ballast_profile_part(profile, i)->values));
    ballast_json_set_count(json, "any_value", profile ? profile->any_value : 0);
    ballast_json_set_ratio(json, "least_share", BALLAST_LEAST_LANE_SHARE);
    ballast_json_set_count(json, "least_bytes", ballast_request_least_file_bytes(request));
    /* By default that is some thousand rows, and copying them costs little. */
    ballast_json_set_count(json, "span_bytes", ballast_request_least_file_bytes(request));
    ballast_json_set_count(json, "most_open", count_lanes(request));
    ballast_json_set_count(json, "most_writer", find_most_writer(request));
    ballast_json_set_count(json, "writer_bytes", find_writer_bytes(request));
    ballast_json_set_count(json, "reserved_bytes", find_reserved_bytes(request));
    ballast_json_set_ratio(json, "heap_share", find_heap_share(request));
    ballast_json_set_count(json, "memory", find_memory(request));
    ballast_json_set_ratio(json, "buffered_share", BALLAST_BUFFERED_SHARE);
    ballast_json_set_flag(json, "removes_earlier", request->hive.keeps_larger_file);
    ballast_json_set_flag(json, "batches", ballast_candidate_has(chosen, "batch"));
}

static void tell(BallastAccount *account)
{
    const BallastCandidate *chosen = account->chosen;
    if (!ballast_candidate_has(chosen, "lanes"))
        return;
    g_autofree gchar *name = chosen->laned == 1 ? ballast_job_name_part(account->job, 0) : NULL;
    g_autofree gchar *what = chosen->laned == 0 ? g_strdup("any partition that it finds heavy")
                             : name             ? g_steal_pointer(&name)
                                    : g_strdup_printf("the %u largest partitions", chosen->laned);
    g_autofree gchar *rest =
        chosen->laned == 0
            ? g_strdup("How the rows are divided is unknown")
            : g_strdup_printf("Rows shuffled: %s -> %s. Files: %s -> %s",
                              ballast_plan_hashes_keys(&account->own->plan) ? "100%" : "0%",
                              ballast_percent(1 - chosen->lane_share).text,
                              ballast_count(account->own->files).text,
                              ballast_count(chosen->files).text);
    ballast_account_explain(account, "laned", "each task that feeds the shuffle writes %s itself",
                            what);
    ballast_account_tell_deed(account, "had", "have", "each task write %s itself", what);
    ballast_say(account->lines, "%s each task write %s itself, with no shuffle. %s",
                account->acts ? "had" : "would have", what, rest);
}

const BallastMove ballast_move_lanes = {
    .name = "lanes",
    .needs = "gate",
    .settings = (const gchar *const[]){SPECULATION, PIPELINING, NULL},
    .hinder = hinder,
    .offer = offer,
    .check = check,
    .edit = edit,
    .tell = tell,
};
