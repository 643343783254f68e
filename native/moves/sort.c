/* sort: gives a plan Hive's sorted shuffle, which saves files and memory and can be routed. It
 * takes the place of a DISTRIBUTE BY of the partition keys or of rand(). Where a SORT BY follows,
 * the statement's own shuffle is made into one, by sorting on the keys first.
 *
 * Reducers may take their rows from different attempts of one feeder, so the rows and their keys
 * must be sure to repeat: with a key from rand(), a row could reach two reducers, or none. */
#include "cost/costs.h"
#include "cost/predict.h"
#include "cost/price.h"
#include "move.h"
#include "read/counters.h"
#include "read/distribution.h"

#include "read/planners.h"
#include "read/repeats.h"

#define MERGES_SHUFFLES "hive.optimize.reducededuplication"

/* Whether every INSERT of a query ends in a LIMIT. */
static gboolean has_limit(const BallastNode *query)
{
    BALLAST_CHILDREN (insert, query, "TOK_INSERT") {
        if (!ballast_node_child(insert, "TOK_LIMIT"))
            return FALSE;
    }
    return ballast_node_child(query, "TOK_INSERT") != NULL;
}

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings G_GNUC_UNUSED)
{
    const gchar *sorting = ballast_hive_sort_setting(reading->hive);
    gboolean always = ballast_hive_sorts_always(reading->hive);
    BallastDistribution own =
        branch ? ballast_distribution_find(reading->syntax, branch) : (BallastDistribution){0};
    gboolean clause = ballast_node_has(reading->syntax->root, "TOK_DISTRIBUTEBY TOK_CLUSTERBY");
    /* Whoever writes the clause has asked for a shuffle, whatever the session says of Hive's. */
    if (!always && ballast_setting_is_users(reading->hive, sorting) &&
        !(branch ? own.replaceable : clause))
        return ballast_graph_keep(reading->graph, "the session sets %s", sorting);
    if (always && !clause)
        return "it is sorted already";
    if (!branch) /* refusing this early may spare the statement its trial */
        return has_limit(reading->syntax->root) ? BALLAST_LIMIT_VARIES : NULL;
    if (own.clause && branch->compacts)
        return BALLAST_COMPACTS;
    /* Only the trial shows whether the rows repeat without rand(). */
    const gchar *unsafe = own.replaceable && own.random ? branch->fixed : branch->no_shuffle;
    if (unsafe)
        return unsafe;
    /* Hive's sorted shuffle drops a sort by expressions, and gives all columns one direction. */
    if (ballast_statement_sorts(reading->syntax,
                                own.replaceable ? BALLAST_OR(own.sort, own.clause) : NULL))
        return "that shuffle might not keep the order that the statement asks for";
    if (!own.replaceable && (own.clause || branch->plan.shape == BALLAST_SHAPE_DISTRIBUTED) &&
        branch->buckets == 0)
        return "only a DISTRIBUTE BY of the partition keys or of rand(), on the insert itself and "
               "with no LIMIT, can be replaced";
    if (own.replaceable && own.sort &&
        (!ballast_hive_runs_tez(reading->hive) || reading->branches->len > 1))
        return "a SORT BY is kept only on Tez, in a statement with one insert";
    return branch->garbled;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    BallastPlan *plan = &candidate->plan;
    if (plan->shape == BALLAST_SHAPE_SORTED || !ballast_candidate_is_own(candidate->from))
        return FALSE;
    if (job->estimate.count.likely <= 0 && !ballast_plan_hashes_keys(plan) &&
        request->buckets == 0) {
        /* Lack of evidence replaces any other reason, since the admin can mend it first. */
        g_clear_pointer(&candidate->refused, g_free);
        ballast_candidate_refuse(
            candidate, BALLAST_CAUSE_NO_EVIDENCE, "%s",
            BALLAST_OR(job->estimate.lacking, "it is expected to write no partition"));
    }
    /* A new stage takes time to start, which may eat all that more writers gain. */
    gdouble work =
        ballast_job_bytes(job) + job->partitions * job->load.file_cost * BALLAST_WRITERS_FILE_SHARE;
    if (!ballast_plan_hashes_keys(plan) && request->buckets == 0 && !request->distributes)
        candidate->doubt +=
            MIN(BALLAST_STAGE_SECONDS, work * BALLAST_SECONDS_PER_BYTE / candidate->write.writers);
    plan->no_route = NULL;
    plan->no_lanes = NULL;
    plan->no_blocks = NULL;
    if (request->distributes && (plan->shape == BALLAST_SHAPE_FUSED || request->sorts_files))
        /* The feeders were the clause's own reducers. Assume mappers until a trial shows others. */
        plan->feeders = 0;
    if (ballast_moves_have(request->made, BALLAST_MOVE_SORT))
        *plan = request->shaped;
    plan->shape = BALLAST_SHAPE_SORTED;
    plan->reducers = ballast_predict_reducers(job, plan, FALSE);
    plan->most_reducers = 0;
    candidate->exchange.added = TRUE;
    candidate->exchange.reshuffled = TRUE;
    ballast_predict_unrouted(job, candidate);
    return TRUE;
}

/*
 * The sorted shuffle's writer cannot go back to a file that it has closed. So keys that share a
 * folder, such as NULL and '', must be folded into one before the sort, whatever the pre-execution
 * hook does later.
 */
static void fold_keys(const BallastCandidate *chosen, const BallastBranch *branch,
                      BallastEdits *edits)
{
    ballast_edits_add(edits, edits->after, BALLAST_EDIT_ROUTE)->route.reducers =
        chosen->write.writers;
    if (branch->buckets > 0)
        ballast_edits_add(edits, edits->after, BALLAST_EDIT_KEEP_ROW_COUNTS);
}

static void add_sorted_shuffle(const BallastReading *reading, const BallastNode *clause,
                               BallastEdits *edits)
{
    ballast_edits_set(edits->now, ballast_hive_sort_setting(reading->hive),
                      ballast_hive_sort_always(reading->hive));
    /* Hive 3's sorted shuffle gathers no column statistics, yet leaves the old ones as current. */
    if (ballast_hive_is_3(reading->hive))
        ballast_edits_set(edits->now, BALLAST_AUTOGATHER, "false");
    if (clause)
        ballast_edits_add(edits, edits->now, BALLAST_EDIT_DROP_CLAUSE)->clause =
            (BallastClauseEdit){.branch = clause->parent->place, .clause = clause->place};
    if (clause && !reading->optimized) /* see read/planners.h */
        ballast_edits_set(edits->now, "hive.cbo.enable", "false");
}

/*
 * Makes the statement's own DISTRIBUTE BY ... SORT BY sort on the keys first. Two of Hive's
 * optimizations are turned off for that. One would put a second shuffle behind this one. The other
 * would merge the column statistics' shuffle into it, and each partition would then have to stay on
 * one reducer.
 */
static void sort_own_shuffle(const BallastReading *reading, const BallastBranch *branch,
                             const BallastDistribution *own, BallastEdits *edits)
{
    ballast_edits_set(edits->now, ballast_hive_sort_setting(reading->hive),
                      ballast_hive_sort_never(reading->hive));
    ballast_edits_set(edits->now, MERGES_SHUFFLES, "false");
    GArray *terms = ballast_distribution_list_order(own);
    ballast_edits_add(edits, edits->now, BALLAST_EDIT_SORT_BY_KEYS)->clause = (BallastClauseEdit){
        .branch = own->clause->parent->place,
        .clause = own->sort->place,
        .keys = own->clause->place,
        .terms = terms,
        .nulls = ballast_branch_order(branch, "null_order", terms->len),
    };
}

static void prepare(const BallastJob *job G_GNUC_UNUSED, const BallastCandidate *chosen,
                    const BallastReading *reading, const BallastBranch *branch, BallastEdits *edits)
{
    BallastDistribution own = ballast_distribution_find(reading->syntax, branch);
    if (own.replaceable && own.sort)
        sort_own_shuffle(reading, branch, &own, edits);
    else
        add_sorted_shuffle(reading, own.replaceable ? own.clause : NULL, edits);
    fold_keys(chosen, branch, edits);
}

static const gchar *check(const BallastTrial *trial)
{
    const BallastBranch *before = trial->before;
    const BallastBranch *after = trial->after;
    const gchar *obstacle = ballast_trial_check_alike(trial);
    if (obstacle)
        return obstacle;
    if (ballast_reading_spare_counters(trial->tried) < 0)
        return "the job could then pass its limit on counters";
    gboolean chosen = ballast_candidate_has(trial->chosen, BALLAST_MOVE_SORT);
    if (chosen && after->plan.no_route)
        return ballast_graph_keep(trial->stock->graph, "even then it could not be routed: %s",
                                  after->plan.no_route);
    if (chosen && after->no_shuffle)
        return after->no_shuffle;
    const gchar *fault = BALLAST_OR(ballast_hive_sort_fault(trial->stock->hive, after->table),
                                    after->sorted ? after->garbled : NULL);
    if (fault && !before->sorted)
        return fault;
    BallastDistribution own = ballast_distribution_find(trial->stock->syntax, before);
    g_autoptr(GArray) terms = ballast_distribution_list_order(&own);
    if (chosen && own.sort)
        return (before->sorts_files || !before->sorted) &&
                       ballast_branch_ends_alike(before, after, terms->len)
                   ? NULL
                   : "the files would not keep the order that Hive gives them";
    /* A vector holds an int in 64 bits and a float as a double, until a shuffle cuts them. */
    if (own.replaceable && ballast_branch_writers_compute(before) &&
        !ballast_planners_select_plainly(trial->stock->syntax, after))
        return "a computed column would be cast before the shuffle, not after, and might change";
    return !chosen && after->sorted != before->sorted
               ? "that would also shuffle another branch, which is better without"
               : NULL;
}

static void edit(const BallastJob *job, const BallastCandidate *chosen G_GNUC_UNUSED,
                 BallastEdits *edits)
{
    if (job->request->sorter)
        ballast_edits_set(edits->now, job->request->sorter, "ballast.task.StableSort");
}

static gchar *say_why(const BallastAccount *account)
{
    const BallastJob *job = account->job;
    const BallastCandidate *own = account->own;
    gdouble memory = ballast_price_memory(job, own);
    if (memory > BALLAST_WRITER_MEMORY_SHARE)
        return g_strdup_printf("each writer would hold %s files open, in about %s of its %s",
                               ballast_count(ballast_predict_open_files(job, &own->plan)).text,
                               ballast_size(memory * job->request->hive.task_memory).text,
                               ballast_size(job->request->hive.task_memory).text);
    if (own->plan.shape == BALLAST_SHAPE_DISTRIBUTED)
        return g_strdup("DISTRIBUTE BY would give each partition one reducer");
    if (own->plan.shape == BALLAST_SHAPE_FUSED && job->request->distributes)
        return g_strdup("it spreads the rows as DISTRIBUTE BY rand() would, and cannot lose any");
    if (own->plan.shape == BALLAST_SHAPE_BUCKET_LOCKED)
        return g_strdup_printf("Hive would have one reducer for each of the %u buckets, not %u",
                               own->write.writers, account->chosen->write.writers);
    return g_strdup_printf("it writes about %s files without a shuffle%s and %s with one",
                           ballast_count(own->write.files).text,
                           own->price.files < own->write.files ? ", for a second job to merge,"
                                                               : "",
                           ballast_count(account->chosen->price.files).text);
}

static void tell(BallastAccount *account)
{
    const BallastCandidate *own = account->own;
    gboolean adds =
        own->plan.shape == BALLAST_SHAPE_MAP_ONLY || own->plan.shape == BALLAST_SHAPE_FUSED;
    const BallastCandidate *sorted = ballast_account_find(account, own, BALLAST_MOVE_SORT);
    if (ballast_candidate_has(account->chosen, BALLAST_MOVE_SORT)) {
        g_autofree gchar *why = say_why(account);
        ballast_account_explain(account,
                                adds || !account->chosen->exchange.routing ? BALLAST_CAUSE_RESHAPED
                                                                           : BALLAST_CAUSE_NONE,
                                "%s", why);
        ballast_account_tell_deed(account, "gave", "give", "it a sorted shuffle");
        ballast_say(account->lines, "%s this %s plan a sorted shuffle: %s",
                    account->acts ? "gave" : "would give", ballast_shape_name(own->plan.shape),
                    why);
    } else if (account->cause || !ballast_candidate_keeps_files(account->chosen) || !adds ||
               !sorted) {
        return;
    } else if (sorted->cause == BALLAST_CAUSE_NO_EVIDENCE) {
        ballast_account_explain(account, sorted->cause, "%s", sorted->refused);
    } else {
        ballast_account_explain(account, BALLAST_CAUSE_SHUFFLE_COST,
                                "it writes about %s files without a shuffle and %s with one, "
                                "which is not worth its cost",
                                ballast_count(own->price.files).text,
                                ballast_count(sorted->price.files).text);
    }
}

const BallastMove ballast_move_sort = {.needs = "router",
                                       .cause = BALLAST_CAUSE_SHAPE,
                                       .hinder = hinder,
                                       .offer = offer,
                                       .prepare = prepare,
                                       .check = check,
                                       .edit = edit,
                                       .tell = tell};
