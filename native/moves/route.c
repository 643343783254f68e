/* route: chooses the reducers of the sorted shuffle, and which of them gets each partition.
 *
 * Only in that shuffle does a file's name come from the row's bucket, so that any reducer may write
 * any whole cell. A plan's `no_route`, `no_spread` and `no_cut` say how far this one allows it. */
#include <math.h>

#include "cost/costs.h"
#include "cost/predict.h"
#include "directions.h"
#include "move.h"

/* NULL, or why every partition must stay on one reducer. */
static const gchar *why_whole(const BallastJob *job, const BallastPlan *plan)
{
    const BallastRequest *request = job->request;
    if (request->buckets > 0)
        return "a bucket must have one writer";
    if (plan->no_spread || request->no_more_files)
        return BALLAST_OR(plan->no_spread, request->no_more_files);
    /* Under the user's DISTRIBUTE BY, writers compute the statistics of their whole partitions. */
    if (plan->shape != BALLAST_SHAPE_SORTED)
        return "its writer also computes statistics";
    /*
     * The merge can be skipped only if it is for this insert alone. And where a key is new in each
     * load, one large part of the profile may stand for many small partitions.
     */
    if (request->may_merge && (!request->merges || job->estimate.profile->any_value))
        return BALLAST_SETS_MERGE_OFF;
    if (ballast_job_largest_cell(job) >= 2 * job->load.least_piece)
        return NULL;
    return request->may_merge ? "Hive is set to merge small files, and its pieces could be small"
                              : "its pieces would be small files";
}

/* With even data in a sorted shuffle, Hive's reducer count is as good a choice as ours. */
static gboolean is_even(const BallastJob *job, guint reducers)
{
    const BallastRequest *request = job->request;
    return job->left_out == 0 && request->settings.min_bytes > 0 &&
           ballast_request_fixed_reducers(request) == 0 &&
           request->stock.shape == BALLAST_SHAPE_SORTED &&
           !ballast_profile_is_skewed(job->estimate.profile) &&
           ballast_job_largest_cell(job) * reducers <= ballast_job_bytes(job);
}

/*
 * Where feeders may not cut their rows, each piece of a partition gets a whole number of feeders.
 * Corrects `loads` for that, and returns how many pieces then get no feeder.
 */
static guint round_to_feeders(const BallastJob *job, const BallastCandidate *candidate,
                              gdouble *loads)
{
    const BallastRouting *routing = candidate->exchange.routing;
    gdouble feeders = ballast_predict_feeders(job->request, &candidate->plan);
    guint empty = 0;
    for (guint part = 0; part < job->load.partitions; part++) {
        gdouble start = 0;
        for (guint32 i = routing->first[part]; i < routing->first[part + 1]; i++) {
            gdouble share = (gdouble)routing->pieces[i].share / BALLAST_SHARE_UNITS;
            gdouble whole = round((start + share) * feeders) - round(start * feeders);
            gdouble *held = &loads[routing->pieces[i].reducer];
            *held = MAX(*held + (whole / feeders - share) * job->load.bytes[part], 0);
            empty += whole == 0;
            start += share;
        }
    }
    return empty;
}

static void route(const BallastJob *job, gdouble all_bytes, BallastCandidate *candidate)
{
    BallastPlan *plan = &candidate->plan;
    BallastRouteInput input = job->load;
    input.spread = !why_whole(job, plan);
    input.reducers = ballast_predict_reducers(job, plan, input.spread);
    if (is_even(job, input.reducers)) {
        input.reducers = ballast_predict_writers(job->request, &job->request->stock);
        candidate->doubt += BALLAST_DOUBT_EVEN * candidate->write.shares[0] *
                            ballast_job_bytes(job) * BALLAST_SECONDS_PER_BYTE;
        candidate->exchange.even = TRUE;
    }
    ballast_candidate_set_routing(candidate, ballast_route(&input));
    candidate->exchange.spread = input.spread;
    guint pieces = input.partitions > 0 ? candidate->exchange.routing->first[1] : 0;
    candidate->exchange.cuts_rows =
        input.spread && !plan->no_cut && pieces > 1 &&
        ballast_predict_feeders(job->request, plan) < BALLAST_FEEDERS_PER_PIECE * pieces;
    candidate->write.adds_files |=
        input.spread && candidate->exchange.routing->files > input.partitions;
    candidate->exchange.reshuffled = TRUE;
    plan->reducers = input.reducers;
    plan->most_reducers = 0;

    g_autofree gdouble *loads =
        g_memdup2(candidate->exchange.routing->load, input.reducers * sizeof(gdouble));
    gdouble empty = input.spread && plan->no_cut ? round_to_feeders(job, candidate, loads) : 0;
    gdouble unlisted = (job->partitions - input.partitions) * MAX(input.buckets, 1);
    ballast_candidate_set_writers(candidate, input.reducers, loads, all_bytes);
    candidate->write.files =
        MAX(candidate->exchange.routing->files - empty + unlisted, 1) + candidate->feed.lane_files;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastProfile *profile = job->estimate.profile;
    BallastJob tail = ballast_feed_tail(&candidate->feed, job);
    if (!ballast_plan_hashes_keys(&candidate->plan) ||
        (candidate->feed.gated &&
         (candidate->from->refused || candidate->feed.lanes == 0 || tail.load.partitions == 0)))
        return FALSE;
    if (candidate->plan.no_route)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_SHAPE, "%s", candidate->plan.no_route);
    else if (!profile)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_NO_EVIDENCE, "%s", job->estimate.lacking);
    else if (profile->rows <= 0)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_SMALL, "it writes no rows");
    else
        route(&tail, ballast_job_bytes(job), candidate);
    return TRUE;
}

static void edit(const BallastJob *job, const BallastCandidate *chosen, BallastEdits *edits)
{
    ballast_edits_add(edits, edits->now, BALLAST_EDIT_ROUTE)->route =
        ballast_directions_new(job, chosen);
    if (job->request->sorter && !chosen->exchange.blocks) /* blocks keep the order by themselves */
        ballast_edits_set(edits->now, job->request->sorter, "ballast.task.StableSort");
}

/* NULL, or why the largest cell stays whole although it holds up the rest. */
static gchar *explain_hot_cell(const BallastJob *job, const BallastCandidate *routed)
{
    const BallastPlan *plan = &routed->plan;
    gdouble share = ballast_job_largest_cell(job) / ballast_job_bytes(job);
    guint feeders = ballast_predict_feeders(job->request, plan);
    gdouble pieces = !routed->exchange.spread ? 1 : plan->no_cut ? (gdouble)feeders : G_MAXDOUBLE;
    if (share / pieces * routed->write.writers < BALLAST_STRAGGLER)
        return NULL;
    if (routed->exchange.spread)
        return g_strdup_printf(
            "one partition has %s of the rows. It gets at most one reducer for each "
            "task that sends them, about %u, because %s",
            ballast_percent(share).text, feeders, plan->no_cut);
    return g_strdup_printf("one file gets %s of the rows, and cannot be spread because %s",
                           ballast_percent(share).text,
                           BALLAST_OR(why_whole(job, plan), "its pieces would be small files"));
}

/* Hive's own plan with a shuffle added that it lacks, before any routing; or NULL. */
static const BallastCandidate *find_shuffled(const BallastAccount *account)
{
    for (guint i = 0; i < account->candidates->len; i++) {
        const BallastCandidate *candidate = account->candidates->pdata[i];
        if (candidate->from == account->own && candidate->exchange.added)
            return candidate;
    }
    return NULL;
}

static void tell_gain(BallastAccount *account)
{
    const BallastJob *job = account->job;
    const BallastCandidate *own = account->own;
    const BallastCandidate *routed = account->chosen;
    g_autofree gchar *hot_cell = explain_hot_cell(job, routed);
    gboolean even = routed->write.shares[0] * routed->write.writers < BALLAST_STRAGGLER;
    ballast_account_explain(
        account, even ? BALLAST_CAUSE_BALANCED : BALLAST_CAUSE_UNEVEN,
        "the busiest of %u reducers gets %s of the rows, where Hive's busiest of %u gets %s",
        routed->write.writers, ballast_percent(routed->write.shares[0]).text, own->write.writers,
        ballast_percent(own->write.shares[0]).text);
    guint pieces = routed->exchange.spread && job->load.partitions > 0
                       ? routed->exchange.routing->first[1]
                       : 0;
    if (routed->plan.no_cut)
        pieces = MIN(pieces, ballast_predict_feeders(job->request, &routed->plan));
    /*
     * It says "up to", since Tez chooses the count of feeders, and a feeder that does not cut its
     * rows gives them all to one reducer.
     */
    g_autofree gchar *largest = pieces > 1 ? ballast_job_name_part(job, 0) : NULL;
    g_autofree gchar *how =
        pieces > 1 ? g_strdup_printf("%s over up to %u reducers",
                                     *largest ? largest : "the largest partition", pieces)
                   : g_strdup_printf("whole %s onto %u reducers",
                                     job->request->buckets > 0 ? "buckets" : "partitions",
                                     routed->write.writers);
    const gchar *verb = pieces > 1 ? "spread" : "pack";
    const gchar *done = pieces > 1 ? "spread" : "packed";
    ballast_account_tell_deed(account, done, verb, "%s", how);
    g_autofree gchar *what =
        g_strdup_printf("%s%s %s", account->acts ? "" : "would ", account->acts ? done : verb, how);
    ballast_say(account->lines, "%s. Busiest reducer: %s of the rows -> %s. Files: %s -> %s", what,
                ballast_percent(own->write.shares[0]).text,
                ballast_percent(routed->write.shares[0]).text, ballast_count(own->price.files).text,
                ballast_count(routed->price.files).text);
    if (hot_cell) {
        ballast_account_explain(account, BALLAST_CAUSE_NONE, "%s", hot_cell);
        ballast_say(account->lines, "%s", hot_cell);
    }
    const BallastCandidate *better =
        ballast_account_find(account, find_shuffled(account), BALLAST_MOVE_ROUTE);
    if (better && better->refused && better->exchange.routing &&
        better->write.shares[0] < 0.8 * routed->write.shares[0])
        ballast_account_explain(account, BALLAST_CAUSE_NONE,
                                "without DISTRIBUTE BY it could be spread, but %s",
                                better->refused);
}

static void tell_tail(BallastAccount *account)
{
    const BallastCandidate *routed = account->chosen;
    BallastShort busiest = ballast_percent(routed->write.shares[0]);
    ballast_account_explain(
        account, BALLAST_CAUSE_NONE,
        "the busiest of %u reducers gets %s of the rows, where Hive's busiest of %u gets %s",
        routed->write.writers, busiest.text, account->own->write.writers,
        ballast_percent(account->own->write.shares[0]).text);
    ballast_say(account->lines,
                "%s the rest among %u reducers. Busiest reducer: %s of the rows -> %s",
                account->acts ? "shared" : "would share", routed->write.writers,
                ballast_percent(account->own->write.shares[0]).text, busiest.text);
}

static void tell_no_gain(BallastAccount *account, const BallastCandidate *tried)
{
    const BallastCandidate *own = account->own;
    gdouble slots = ballast_predict_slots(account->job->request);
    g_autofree gchar *hot_cell =
        tried->exchange.routing ? explain_hot_cell(account->job, tried) : NULL;
    if (tried->exchange.even)
        ballast_account_explain(account, BALLAST_CAUSE_EVEN,
                                account->job->estimate.profile->shares_doubt
                                    ? "nothing shows that a partition is larger than the others"
                                    : "the partitions are even");
    else if (slots > 0 &&
             own->write.shares[0] * ballast_predict_writer_slots(account->job->request) <=
                 BALLAST_STRAGGLER)
        ballast_account_explain(
            account, BALLAST_CAUSE_SLOTS,
            "Hive's plan already fills the %s slot%s that the queue can give, and "
            "more reducers than can run are no gain",
            ballast_count(slots).text, slots == 1 ? "" : "s");
    else if (hot_cell)
        ballast_account_explain(account, BALLAST_CAUSE_HOT_CELL, "%s", hot_cell);
    else
        ballast_account_explain(
            account, BALLAST_CAUSE_GAIN,
            "with %u reducers the statement would take %s of the time of Hive's plan",
            tried->write.writers, ballast_percent(tried->price.seconds / own->price.seconds).text);
}

static void tell(BallastAccount *account)
{
    if (ballast_candidate_has(account->chosen, BALLAST_MOVE_ROUTE)) {
        (account->chosen->feed.lanes > 0 ? tell_tail : tell_gain)(account);
        return;
    }
    if (account->cause)
        return;
    const BallastCandidate *routed =
        ballast_account_find(account, account->own, BALLAST_MOVE_ROUTE);
    const BallastCandidate *shuffled = find_shuffled(account);
    const BallastCandidate *sorted = ballast_account_find(account, shuffled, BALLAST_MOVE_ROUTE);
    if (sorted && !sorted->exchange.routing)
        sorted = shuffled;
    if (routed && (routed->exchange.routing || !sorted)) {
        if (routed->exchange.routing)
            tell_no_gain(account, routed);
        else
            ballast_account_explain(account, routed->cause, "%s", routed->refused);
    } else if (sorted) {
        tell_no_gain(account, sorted);
    }
}

const BallastMove ballast_move_route = {
    .needs = "router", .cause = BALLAST_CAUSE_SHAPE, .offer = offer, .edit = edit, .tell = tell};
