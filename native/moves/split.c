/* split: runs a multi-insert over balanced ranges of the partitions in place of the statement,
 * where ballast.split=apply asks for that. Otherwise the plan is only priced and logged.
 *
 * Two branches that share a partition lose rows; split/ draws ranges that cannot. Each branch comes
 * back to the pre-execution hook as an insert of its own, with its number as the request's
 * `branch`. */
#include <math.h>

#include "cost/guardrails.h"
#include "cost/predict.h"
#include "move.h"
#include "read/counters.h"
#include "read/planners.h"
#include "split/split.h"

#define REDACTORS "hive.exec.query.redactor.hooks"
#define ONLY_SUGGESTED "it is only logged, unless ballast.split=apply"

static const gchar *hinder(const BallastReading *reading, const BallastBranch *branch G_GNUC_UNUSED,
                           const BallastSettings *settings)
{
    if (settings->split != BALLAST_SPLIT_APPLY)
        return ONLY_SUGGESTED;
    /*
     * To apply a mask, Hive edits the original text at the positions of the tree's tokens, which a
     * rewritten statement would not match.
     */
    if (reading->masks)
        return "a mask or a row filter applies";
    if (!ballast_hive_runs_tez(reading->hive))
        return "Ballast applies a split only on Tez";
    if (ballast_hive_is_3(reading->hive))
        return "on this Hive, branches that write one table can spoil its rows and statistics";
    return ballast_setting_is(reading->hive, REDACTORS, "") ? NULL
                                                            : "a hook may redact the statement";
}

/* Hive sizes each branch's reducers by its input, unless buckets or the user fix the count. */
static guint count_reducers(const BallastJob *job, gdouble share)
{
    const BallastRequest *request = job->request;
    gdouble whole = ballast_plan_hashes_keys(&request->stock)
                        ? request->stock.reducers
                        : ballast_job_bytes(job) / MAX(request->hive.bytes_per_reducer, 1);
    gdouble reducers = request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED ? request->stock.reducers
                       : request->hive.user_reducers > 0 ? request->hive.user_reducers
                                                         : ceil(whole * share);
    return (guint)CLAMP(reducers, 1, BALLAST_MAX_REDUCERS);
}

static void add_branch(GArray *shares, const BallastJob *job, const BallastRange *range)
{
    guint reducers = count_reducers(job, range->share);
    guint first = shares->len;
    gdouble *loads = &g_array_index(g_array_set_size(shares, first + reducers), gdouble, first);
    g_autofree gdouble *rows = g_new(gdouble, range->parts->len);
    gdouble total = G_MINDOUBLE;
    for (guint i = 0; i < range->parts->len; i++) {
        rows[i] = ((const BallastPart *)range->parts->pdata[i])->rows;
        total += rows[i];
    }
    gboolean locked = job->request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED;
    BallastRouteInput input = {.bytes = rows,
                               .partitions = range->parts->len,
                               .buckets = job->load.buckets,
                               .reducers = reducers};
    if (!locked)
        ballast_route_predict_hashed(&input, loads);
    for (guint i = 0; i < reducers; i++)
        loads[i] = range->share * (locked ? 1.0 / reducers : loads[i] / total);
}

static void predict(const BallastJob *job, const BallastSplit *split, BallastCandidate *candidate)
{
    if (!split->shuffles && !ballast_plan_hashes_keys(&candidate->plan))
        return;
    g_autoptr(GArray) shares = g_array_new(FALSE, TRUE, sizeof(gdouble));
    for (guint i = 0; i < split->ranges.list->len; i++)
        add_branch(shares, job, ballast_ranges_at(&split->ranges, i));
    ballast_candidate_set_writers(candidate, shares->len, (gdouble *)shares->data, 1);
    candidate->write.files = job->partitions * MAX(job->load.buckets, 1);
    if (!ballast_plan_hashes_keys(&candidate->plan) && job->load.buckets == 0)
        candidate->plan.shape = BALLAST_SHAPE_DISTRIBUTED;
}

/*
 * The per-node limit that the branches need, so that nothing fails which stock Hive would run. One
 * reducer of a branch may get the partitions that all of Hive's writers shared, and may count each
 * bucket against the limit where they did not.
 */
static gdouble need_per_node(const BallastRequest *request, const BallastRaises *raises)
{
    gdouble width = MAX(request->buckets, 1);
    gdouble each = MAX(request->hive.partitions_per_node.value, raises->per_node);
    gdouble all = MAX(request->hive.partitions.value, raises->partitions) * width;
    gdouble shared = request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED
                         ? each * width
                         : each * ballast_predict_writers(request, &request->stock);
    return MIN(MAX(MIN(shared, all), each), G_MAXINT32);
}

/* Notes the limits that the statement would have had unsplit. */
static void note_limits(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastHive *hive = &job->request->hive;
    BallastRaises raises = ballast_limits_raise(job, candidate);
    gdouble per_node = need_per_node(job->request, &raises);
    if (job->runaway || job->estimate.count.likely > MAX(hive->partitions.value, raises.partitions))
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE,
                                 "it is expected to pass the limit on partitions");
    if (hive->partitions_per_node.users && per_node > hive->partitions_per_node.value)
        ballast_candidate_refuse(
            candidate, BALLAST_CAUSE_NONE,
            "a branch might pass the limit on each task's partitions that the session sets");
    BallastSplitPlan *plan = candidate->exchange.split;
    plan->limits.per_node = round(per_node);
    plan->limits.partitions = raises.partitions;
    plan->limits.files = raises.files;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    if (request->branch > 0) {
        /* The limit on files is for the whole job, and no branch knows how many the others make. */
        candidate->exchange.split = ballast_split_plan_ref(request->split);
        candidate->write.file_limit = request->split->limits.files;
        return TRUE;
    }
    if (request->settings.split != BALLAST_SPLIT_APPLY)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE, ONLY_SUGGESTED);
    if (request->may_merge)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE, BALLAST_SETS_MERGE_OFF);
    gboolean to_run = request->compiling || ballast_moves_have(request->made, BALLAST_MOVE_SPLIT);
    g_autoptr(BallastSplit) split = ballast_split_new(job, to_run);
    if (!split)
        return FALSE;
    candidate->exchange.split = ballast_split_plan_ref(split->plan);
    /*
     * No other move is added now. Once the multi-insert is compiled, each branch gets its own
     * decision.
     */
    candidate->closed = TRUE;
    const gchar *obstacle = BALLAST_OR(split->plan->obstacle, split->plan->no_multi_insert);
    if (obstacle) {
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NONE, "%s", obstacle);
        return TRUE;
    }
    note_limits(job, candidate);
    predict(job, split, candidate);
    candidate->wanted = TRUE;
    return TRUE;
}

static void prepare(const BallastJob *job G_GNUC_UNUSED, const BallastCandidate *chosen,
                    const BallastReading *reading G_GNUC_UNUSED,
                    const BallastBranch *branch G_GNUC_UNUSED, BallastEdits *edits)
{
    const BallastSplitPlan *plan = chosen->exchange.split;
    /* The compiler copies this limit into each branch, where it holds whatever fails later. */
    ballast_edits_set_number(edits->now, BALLAST_MAX_PER_NODE, plan->limits.per_node);
    if (plan->needs_fresh_vectors)
        ballast_edits_set(edits->now, BALLAST_REUSE_VECTORS, "false");
    ballast_edits_add(edits, edits->now, BALLAST_EDIT_REWRITE)->text = plan->multi_insert;
    ballast_edits_add(edits, edits->after, BALLAST_EDIT_JOIN_BRANCHES)->most =
        plan->limits.partitions;
}

static const gchar *check(const BallastTrial *trial)
{
    const BallastSplitPlan *plan = trial->chosen->exchange.split;
    const BallastBranch *whole = trial->before;
    if (!plan || trial->tried->branches->len != plan->ranges->len)
        return "Hive then plans other branches";
    if (trial->tried->optimized != trial->stock->optimized &&
        !ballast_planners_agree(trial->stock->syntax, whole))
        return "Hive would then use its other planner";
    g_autoptr(GHashTable) writers = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < trial->tried->branches->len; i++) {
        const BallastBranch *branch = ballast_reading_branch(trial->tried, i);
        if (branch->table != whole->table || branch->keys != whole->keys)
            return "Hive then plans other branches";
        if (!ballast_branch_sorts_alike(branch, whole))
            return "the branches would not keep the directions of the table's SORTED BY";
        if (branch->plan.reducers == 0 || !g_hash_table_add(writers, (gpointer)branch->writer))
            return "Hive would not give each range reducers of its own";
    }
    return ballast_reading_spare_counters(trial->tried) < 0
               ? "its branches would pass the limit on a job's counters"
               : ballast_trial_check_types(trial);
}

/*
 * Records in the split plan how the multi-insert compares with Hive's own plan and with routing.
 * Returns the same as a phrase.
 */
static const gchar *compare(const BallastAccount *account, const BallastCandidate *split)
{
    BallastSplitPlan *plan = split->exchange.split;
    const BallastCandidate *routed = NULL;
    for (guint i = 0; i < account->candidates->len; i++) {
        const BallastCandidate *some = account->candidates->pdata[i];
        if (some->exchange.routing && some->gains && !some->keeps_files &&
            (!some->refused || account->chosen == split) &&
            (!routed || some->price.seconds < routed->price.seconds))
            routed = some;
    }
    gboolean whole = plan->multi_insert != NULL;
    gboolean best =
        whole && split->gains && (!routed || split->price.seconds < routed->price.seconds);
    if (whole) {
        plan->predicted.reducers = split->write.writers;
        plan->predicted.busiest_share = split->write.shares[0];
        plan->predicted.gain = account->own->price.write_seconds / split->price.write_seconds;
        if (routed)
            plan->predicted.routing_gain =
                account->own->price.write_seconds / routed->price.write_seconds;
    }
    plan->better = best     ? BALLAST_BETTER_SPLIT
                   : routed ? BALLAST_BETTER_ROUTING
                            : BALLAST_BETTER_NEITHER;
    if (!whole)
        return "it has only batches";
    if (best && split->price.seconds <= account->chosen->price.seconds)
        return "it is predicted to be the fastest";
    return routed && !best ? "routing is predicted to do better"
                           : "it is not predicted to be faster";
}

/* The user wrote one insert, so only the first branch has lines for Beeline. */
static void tell_made(BallastAccount *account, BallastSplitPlan *plan)
{
    const BallastRequest *request = account->job->request;
    guint branches = plan->ranges->len;
    account->silent = request->branch > 1;
    if (!account->chosen->exchange.routing)
        ballast_account_explain(account, BALLAST_CAUSE_SPLIT,
                                request->branch > 0
                                    ? "it is one of %u branches of a split plan, and is not routed"
                                    : "it would be a multi-insert of %u branches",
                                branches);
    if (account->silent || !ballast_split_plan_exists(plan))
        return;
    plan->chosen = TRUE;
    plan->applied = account->acts;
    if (request->settings.mode != BALLAST_MODE_APPLY || request->no_change)
        plan->not_applied = BALLAST_OR(request->no_change, "the settings ask only for advice");
    account->split = plan;
    ballast_account_tell_deed(account, "ran", "run", "it as a multi-insert over %u ranges",
                              branches);
    ballast_say(
        account->lines, "%s as a multi-insert over %u ranges, the largest with %s of the rows",
        account->acts ? "runs" : "would run", branches, ballast_percent(plan->largest_share).text);
}

static void tell(BallastAccount *account)
{
    const BallastRequest *request = account->job->request;
    const BallastCandidate *split = ballast_account_find(account, account->own, BALLAST_MOVE_SPLIT);
    if (!split)
        return;
    BallastSplitPlan *plan = split->exchange.split;
    const gchar *verdict =
        ballast_split_plan_exists(plan) && request->branch == 0 ? compare(account, split) : NULL;
    if (ballast_candidate_has(account->chosen, BALLAST_MOVE_SPLIT)) {
        tell_made(account, plan);
        return;
    }
    account->split = plan;
    if (!verdict)
        return;
    ballast_say(account->remarks, "a split plan of %u ranges is in the decision log; %s",
                plan->ranges->len, verdict);
    if (request->settings.split == BALLAST_SPLIT_APPLY) {
        const gchar *why = BALLAST_OR(split->refused, "it is not predicted to gain");
        g_autofree gchar *visible = ballast_text_visible(why, FALSE);
        plan->not_applied = ballast_split_plan_keep(plan, visible);
        ballast_say(account->hints, "the split was not applied: %s", why);
    }
}

const BallastMove ballast_move_split = {.settings = (const gchar *const[]){REDACTORS, NULL},
                                        .hinder = hinder,
                                        .offer = offer,
                                        .prepare = prepare,
                                        .check = check,
                                        .tell = tell};
