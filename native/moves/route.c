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
    /* Only a statement's one merge can be skipped. A new key may stand for many small partitions.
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

/* Rows that may not be cut reach a partition's pieces a whole feeder at a time. Returns the count
 * of pieces that then get none. */
static guint round_to_feeders(const BallastJob *job, const BallastCandidate *candidate,
                              gdouble *loads)
{
    const BallastRouting *routing = candidate->routing;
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

/* What the candidate leaves to its shuffle. */
static BallastJob find_tail(const BallastJob *job, const BallastCandidate *candidate)
{
    return ballast_job_tail(job, candidate->laned, candidate->lane_share);
}

static void route(const BallastJob *job, gdouble all_bytes, BallastCandidate *candidate)
{
    BallastPlan *plan = &candidate->plan;
    BallastRouteInput input = job->load;
    input.spread = !why_whole(job, plan);
    input.reducers = ballast_predict_reducers(job, plan, input.spread);
    if (is_even(job, input.reducers)) {
        input.reducers = ballast_predict_writers(job->request, &job->request->stock);
        candidate->doubt += BALLAST_DOUBT_EVEN * candidate->shares[0] * ballast_job_bytes(job) *
                            BALLAST_SECONDS_PER_BYTE;
        ballast_json_set_flag(candidate->notes, "even", TRUE);
    }
    ballast_candidate_set_routing(candidate, ballast_route(&input));
    candidate->spread = input.spread;
    guint pieces = input.partitions > 0 ? candidate->routing->first[1] : 0;
    candidate->cuts_rows =
        input.spread && !plan->no_cut && pieces > 1 &&
        ballast_predict_feeders(job->request, plan) < BALLAST_FEEDERS_PER_PIECE * pieces;
    candidate->adds_files |= input.spread && candidate->routing->files > input.partitions;
    candidate->reshuffled = TRUE;
    plan->reducers = input.reducers;
    plan->most_reducers = 0;

    g_autofree gdouble *loads =
        g_memdup2(candidate->routing->load, input.reducers * sizeof(gdouble));
    gdouble empty = input.spread && plan->no_cut ? round_to_feeders(job, candidate, loads) : 0;
    gdouble unlisted = (job->partitions - input.partitions) * MAX(input.buckets, 1);
    ballast_candidate_set_writers(candidate, input.reducers, loads, all_bytes);
    candidate->written_files =
        MAX(candidate->routing->files - empty + unlisted, 1) + candidate->lane_files;
}

static gboolean offer(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastProfile *profile = job->estimate.profile;
    BallastJob tail = find_tail(job, candidate);
    if (!ballast_plan_hashes_keys(&candidate->plan) ||
        (ballast_candidate_has(candidate, "lanes") &&
         (candidate->from->refused || candidate->laned == 0 || tail.load.partitions == 0)) ||
        (ballast_candidate_has(candidate, "split") && job->request->branch == 0))
        return FALSE;
    if (candidate->plan.no_route)
        ballast_candidate_refuse(candidate, "shape", "%s", candidate->plan.no_route);
    else if (!profile)
        ballast_candidate_refuse(candidate, "no-evidence", "%s", job->estimate.lacking);
    else if (profile->rows <= 0)
        ballast_candidate_refuse(candidate, "small", "it writes no rows");
    else
        route(&tail, ballast_job_bytes(job), candidate);
    return TRUE;
}

static void edit(const BallastJob *job, const BallastCandidate *chosen, BallastEdits *edits)
{
    json_object *json = ballast_edits_add_own(edits, edits->now, "route");
    ballast_json_set_count(json, "reducers", chosen->writers);
    ballast_directions_add(json, job, chosen);
    if (ballast_json_get(json, "cutting"))
        ballast_edits_name_folder(edits, ballast_json_get(json, "cutting"), "journals");
    if (job->request->sorter && !chosen->blocks) /* blocks keep the order by themselves */
        ballast_edits_set(edits->now, job->request->sorter, "ballast.task.StableSort");
}

/* NULL, or why the largest cell stays whole although it holds up the rest. */
static gchar *explain_hot_cell(const BallastJob *job, const BallastCandidate *routed)
{
    const BallastPlan *plan = &routed->plan;
    gdouble share = ballast_job_largest_cell(job) / ballast_job_bytes(job);
    guint feeders = ballast_predict_feeders(job->request, plan);
    gdouble pieces = !routed->spread ? 1 : plan->no_cut ? (gdouble)feeders : G_MAXDOUBLE;
    if (share / pieces * routed->writers < BALLAST_STRAGGLER)
        return NULL;
    if (routed->spread)
        return g_strdup_printf(
            "one partition has %s of the rows. It gets at most one reducer for each "
            "task that sends them, about %u, because %s",
            ballast_percent(share).text, feeders, plan->no_cut);
    return g_strdup_printf("one file gets %s of the rows, and cannot be spread because %s",
                           ballast_percent(share).text,
                           BALLAST_OR(why_whole(job, plan), "its pieces would be small files"));
}

static void tell_gain(BallastAccount *account)
{
    const BallastJob *job = account->job;
    const BallastCandidate *own = account->own;
    const BallastCandidate *routed = account->chosen;
    g_autofree gchar *hot_cell = explain_hot_cell(job, routed);
    gboolean even = routed->shares[0] * routed->writers < BALLAST_STRAGGLER;
    ballast_account_explain(
        account, even ? "balanced" : "uneven",
        "the busiest of %u reducers gets %s of the rows, where Hive's busiest of %u gets %s",
        routed->writers, ballast_percent(routed->shares[0]).text, own->writers,
        ballast_percent(own->shares[0]).text);
    guint pieces = routed->spread && job->load.partitions > 0 ? routed->routing->first[1] : 0;
    if (routed->plan.no_cut)
        pieces = MIN(pieces, ballast_predict_feeders(job->request, &routed->plan));
    /* Tez chooses the count of feeders, and one that is not cut gives its rows to one reducer. */
    g_autofree gchar *largest = pieces > 1 ? ballast_job_name_part(job, 0) : NULL;
    g_autofree gchar *how =
        pieces > 1 ? g_strdup_printf("%s over up to %u reducers",
                                     *largest ? largest : "the largest partition", pieces)
                   : g_strdup_printf("whole %s onto %u reducers",
                                     job->request->buckets > 0 ? "buckets" : "partitions",
                                     routed->writers);
    const gchar *verb = pieces > 1 ? "spread" : "pack";
    const gchar *done = pieces > 1 ? "spread" : "packed";
    ballast_account_tell_deed(account, done, verb, "%s", how);
    g_autofree gchar *what =
        g_strdup_printf("%s%s %s", account->acts ? "" : "would ", account->acts ? done : verb, how);
    ballast_say(account->lines, "%s. Busiest reducer: %s of the rows -> %s. Files: %s -> %s", what,
                ballast_percent(own->shares[0]).text, ballast_percent(routed->shares[0]).text,
                ballast_count(own->files).text, ballast_count(routed->files).text);
    if (hot_cell) {
        ballast_account_explain(account, NULL, "%s", hot_cell);
        ballast_say(account->lines, "%s", hot_cell);
    }
    const BallastCandidate *better = ballast_account_find(account, "sort, route");
    if (better && better->refused && better->routing && better->shares[0] < 0.8 * routed->shares[0])
        ballast_account_explain(account, NULL, "without DISTRIBUTE BY it could be spread, but %s",
                                better->refused);
}

static void tell_tail(BallastAccount *account)
{
    const BallastCandidate *routed = account->chosen;
    BallastShort busiest = ballast_percent(routed->shares[0]);
    ballast_account_explain(
        account, NULL,
        "the busiest of %u reducers gets %s of the rows, where Hive's busiest of %u gets %s",
        routed->writers, busiest.text, account->own->writers,
        ballast_percent(account->own->shares[0]).text);
    ballast_say(account->lines,
                "%s the rest among %u reducers. Busiest reducer: %s of the rows -> %s",
                account->acts ? "shared" : "would share", routed->writers,
                ballast_percent(account->own->shares[0]).text, busiest.text);
}

static void tell_no_gain(BallastAccount *account, const BallastCandidate *tried)
{
    const BallastCandidate *own = account->own;
    gdouble slots = ballast_predict_slots(account->job->request);
    g_autofree gchar *hot_cell = tried->routing ? explain_hot_cell(account->job, tried) : NULL;
    if (ballast_json_flag(tried->notes, "even"))
        ballast_account_explain(account, "even",
                                account->job->estimate.profile->shares_doubt
                                    ? "nothing shows that a partition is larger than the others"
                                    : "the partitions are even");
    else if (slots > 0 && own->shares[0] * ballast_predict_writer_slots(account->job->request) <=
                              BALLAST_STRAGGLER)
        ballast_account_explain(
            account, "slots",
            "Hive's plan already fills the %s slot%s that the queue can give, and "
            "more reducers than can run are no gain",
            ballast_count(slots).text, slots == 1 ? "" : "s");
    else if (hot_cell)
        ballast_account_explain(account, "hot-cell", "%s", hot_cell);
    else
        ballast_account_explain(
            account, "gain",
            "with %u reducers the statement would take %s of the time of Hive's plan",
            tried->writers, ballast_percent(tried->seconds / own->seconds).text);
}

static void tell(BallastAccount *account)
{
    if (ballast_candidate_has(account->chosen, "route")) {
        (account->chosen->laned > 0 ? tell_tail : tell_gain)(account);
        return;
    }
    if (account->cause)
        return;
    const BallastCandidate *routed = ballast_account_find(account, "route");
    const BallastCandidate *sorted = ballast_account_find(account, "sort, route");
    if (sorted && !sorted->routing)
        sorted = ballast_account_find(account, "sort");
    if (routed && (routed->routing || !sorted)) {
        if (routed->routing)
            tell_no_gain(account, routed);
        else
            ballast_account_explain(account, routed->cause, "%s", routed->refused);
    } else if (sorted) {
        tell_no_gain(account, sorted);
    }
}

const BallastMove ballast_move_route = {.name = "route",
                                        .needs = "router",
                                        .cause = "shape",
                                        .offer = offer,
                                        .edit = edit,
                                        .tell = tell};
