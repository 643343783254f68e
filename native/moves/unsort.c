/* unsort: takes away the sorted shuffle that Hive plans once it expects more than a handful of
 * partitions. Its feeders then write the table, or one reducer for each bucket.
 *
 * Each writer then holds a file open for every partition that it meets, and one that runs out of
 * memory fails the statement. So this takes a bound on the partitions from statistics that Hive
 * vouches for, and never an estimate. */
#include "cost/costs.h"
#include "cost/predict.h"
#include "move.h"

static gboolean has_current_statistics(const BallastBranch *branch)
{
    for (guint i = 0; i < branch->origins->len; i++) {
        json_object *table = ballast_branch_origin(branch, i)->scan->table;
        g_autoptr(json_object) columns =
            ballast_origin_columns(ballast_branch_origin(branch, i), FALSE);
        BALLAST_EACH (column, columns) {
            const gchar *name = json_object_get_string(column);
            if (ballast_definition_is_partitioned(table)
                    ? ballast_fields_find(ballast_json_get(table, "keys"), name) < 0
                    : !ballast_definition_has_current_statistics(table, name))
                return FALSE;
        }
    }
    return TRUE;
}

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    const gchar *sorting = ballast_hive_sort_setting(reading->hive);
    /* Any threshold but 0 is someone's own limit on open files. */
    if (ballast_hive_is_3(reading->hive) || ballast_hive_sorts_always(reading->hive) ||
        !ballast_setting_is(reading->hive, sorting, "0") ||
        ballast_setting_is_users(reading->hive, sorting))
        return ballast_graph_keep(reading->graph, "%s asks for the sorted shuffle", sorting);
    gboolean distributes = FALSE;
    BALLAST_BELOW (clause, reading->syntax->root, "TOK_DISTRIBUTEBY")
        distributes |= ballast_node_is(clause->parent, "TOK_INSERT");
    if (distributes || ballast_statement_sorts(reading->syntax, NULL))
        return "the statement has a SORT, ORDER, CLUSTER or DISTRIBUTE BY";
    if (!branch)
        return NULL;
    if (!branch->sorted || branch->fixed || !ballast_json_get(branch->json, "sorts_files"))
        return branch->plan.no_route;
    if (reading->branches->len > 1 || branch->senders->len != 1)
        return "it is not one insert whose shuffle is fed by one stage";
    if (branch->buckets > 0 && branch->plan.feeders > 0)
        return "its buckets are fed by the reducers of a join, an aggregation or a window";
    if (branch->buckets == 0 && ballast_graph_overcounts(reading->graph, branch->senders))
        return "Hive would then count the rows of its lateral view twice in \"rows affected\"";
    const gchar *fault =
        BALLAST_OR(branch->garbled, ballast_hive_sort_fault(reading->hive, branch->table));
    if (fault || (branch->buckets > 0 && branch->no_shuffle))
        return BALLAST_OR(fault, branch->no_shuffle);
    return has_current_statistics(branch) ? NULL
                                          : "the statistics of its key are missing or out of date";
}

/* The files of the source partitions, or -1 unless the statistics of every source are exact. */
static gdouble count_source_files(const BallastJob *job)
{
    gdouble files = job->request->sources->len > 0 ? 0 : -1;
    for (guint i = 0; i < job->request->sources->len; i++) {
        const BallastSourceSize *size =
            ballast_facts_get_size(job->facts, ballast_request_source(job->request, i), NULL);
        if (!size || !size->exact)
            return -1;
        for (guint p = 0; p < size->partitions->len; p++)
            files +=
                (gdouble)MAX(((BallastPartition *)size->partitions->pdata[p])->counts.files, 1);
    }
    return files;
}

static const gchar *find_obstacle(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    gdouble open = job->estimate.bound;
    /* No statistic shows a hot bucket or join key, so one reducer may get every row. */
    gdouble bytes =
        ballast_job_most_bytes(job) / (candidate->plan.reducers > 0 ? 1 : candidate->writers);
    if (request->orc_columns == 0)
        return "Ballast knows the memory of an open file only for ORC";
    if (ballast_predict_slots(request) == 0)
        return "the reducer count is fixed, or the slots are not known";
    if (candidate->writers > BALLAST_MAX_REDUCERS / 2)
        return "its writers might number over 4,096, which ACID row ids have no room for";
    if (request->bucket_values < BALLAST_VALUES_PER_BUCKET * request->buckets)
        return "the statistics do not show enough values in the bucket column to fill the buckets "
               "evenly";
    if (open > MIN(BALLAST_MOST_OPEN_FILES, (gdouble)request->settings.max_partitions))
        return "the statistics do not rule out more partitions than a task can hold files open for";
    if (ballast_predict_writer_memory(request, open, bytes) >
        (request->hive.task_memory - request->hash_tables) * BALLAST_WRITER_MEMORY_SHARE)
        return "a writer's open files might take over half of its heap";
    return NULL;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    if (candidate->plan.shape != BALLAST_SHAPE_SORTED || ballast_json_length(candidate->moves) > 1)
        return FALSE;
    gdouble feeders = candidate->plan.feeders;
    candidate->plan = (BallastPlan){.shape = request->buckets > 0 ? BALLAST_SHAPE_BUCKET_LOCKED
                                             : feeders > 0        ? BALLAST_SHAPE_FUSED
                                                                  : BALLAST_SHAPE_MAP_ONLY,
                                    .reducers = request->buckets > 0 ? request->buckets : feeders,
                                    .no_route = "there is no sorted shuffle"};
    candidate->reshuffled = TRUE;
    ballast_predict_unrouted(job, candidate);
    /* The NULLs of the bucket column all go to the first writer. */
    for (guint i = 0; request->buckets > 0 && i < candidate->writers; i++)
        candidate->shares[i] =
            (1 - request->bucket_nulls) / candidate->writers + (i == 0 ? request->bucket_nulls : 0);
    const gchar *obstacle = find_obstacle(job, candidate);
    gdouble read = obstacle || candidate->refused ? -1 : count_source_files(job);
    if (read < 0)
        ballast_candidate_refuse(
            candidate, NULL, "%s",
            BALLAST_OR(obstacle, "the statistics of its source are not exact"));
    /* Tez may give a source file to any mapper, so each may become a file of its own. */
    else if (candidate->plan.shape == BALLAST_SHAPE_MAP_ONLY &&
             ballast_predict_follows_source(request))
        candidate->written_files =
            MIN(candidate->writers * job->partitions, candidate->writers + read);
    return TRUE;
}

static void prepare(const BallastJob *job, const BallastCandidate *chosen,
                    const BallastReading *reading, const BallastBranch *branch G_GNUC_UNUSED,
                    BallastEdits *edits)
{
    ballast_edits_set(edits->now, ballast_hive_sort_setting(reading->hive),
                      ballast_hive_sort_never(reading->hive));
    /* The shape stays even if the pre-execution hook then fails. */
    if (ballast_candidate_feeds_merge(chosen, job))
        ballast_edits_add(edits->after, "guard-merge");
}

static const gchar *check(const BallastTrial *trial)
{
    const BallastPlan *wanted = &trial->chosen->plan;
    const gchar *obstacle = ballast_trial_check_alike(trial);
    return obstacle || (trial->after->plan.shape == wanted->shape &&
                        trial->after->plan.reducers == wanted->reducers)
               ? obstacle
               : "Hive would then plan other writers than the tasks that feed its shuffle";
}

static void tell(BallastAccount *account)
{
    if (!ballast_candidate_has(account->chosen, "unsort"))
        return;
    BallastShape shape = account->chosen->plan.shape;
    const gchar *writers = shape == BALLAST_SHAPE_MAP_ONLY ? "the mappers write"
                           : shape == BALLAST_SHAPE_FUSED  ? "the reducers that fed it write"
                                                           : "one reducer for each bucket writes";
    BallastShort open =
        ballast_count(MIN(account->job->estimate.bound, account->chosen->written_files));
    ballast_account_explain(
        account, "unsorted",
        "without the sorted shuffle %s the table, each with at most %s files open", writers,
        open.text);
    ballast_say(account->lines,
                "%s the sorted shuffle: %s the table, each with at most %s files open",
                account->acts ? "took away" : "would take away", writers, open.text);
}

const BallastMove ballast_move_unsort = {.name = "unsort",
                                         .hinder = hinder,
                                         .offer = offer,
                                         .prepare = prepare,
                                         .check = check,
                                         .tell = tell};
