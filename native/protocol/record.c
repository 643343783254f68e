#include "record.h"

#include "cost/predict.h"
#include "planner/ranking.h"
#include "remarks.h"
#include "wire/split-plan.h"
#include "wire/values.h"

#define HOTTEST 5

#define NAME(constant, name) name,
static const gchar *const CAUSES[] = {NULL, BALLAST_CAUSES(NAME)};
static const gchar *const OUTCOMES[] = {[BALLAST_OUTCOME_APPLIED] = "applied",
                                        [BALLAST_OUTCOME_ADVISED] = "advised",
                                        [BALLAST_OUTCOME_DECLINED] = "declined",
                                        [BALLAST_OUTCOME_ERROR] = "error"};

static void set_writers(json_object *json, const BallastCandidate *candidate, gdouble rows)
{
    ballast_json_set_count(json, "reducers", candidate->write.writers);
    ballast_json_set_count(json, "busiest_rows", candidate->write.shares[0] * rows);
    ballast_json_set_count(json, "files", candidate->price.files);
    json_object *list = ballast_json_add_list(json, "rows_per_reducer");
    for (guint i = 0; i < candidate->write.writers; i++)
        json_object_array_add(list, ballast_json_new_count(candidate->write.shares[i] * rows));
}

static void set_guessed(json_object *json, const BallastProfile *profile)
{
    if (!profile->rows_doubt && !profile->shares_doubt)
        return;
    json_object *guessed = ballast_json_add_object(json, "guessed");
    ballast_json_set_reason(guessed, "rows", profile->rows_doubt);
    ballast_json_set_reason(guessed, "shares", profile->shares_doubt);
}

static void log_profile(json_object *record, const BallastDecision *decision)
{
    const BallastJob *job = &decision->job;
    const BallastProfile *profile = job->estimate.profile;
    ballast_json_set_text(record, "evidence", profile->evidence);
    ballast_json_set_ratio(record, "confidence", profile->confidence);
    set_guessed(record, profile);
    ballast_json_set_count(record, "rows", profile->rows);
    ballast_json_set_count(record, "bytes", ballast_job_bytes(job));
    json_object *hottest = ballast_json_add_list(record, "hottest");
    for (guint i = 0; i < MIN(profile->parts->len, HOTTEST); i++) {
        json_object *item = ballast_json_append_object(hottest);
        g_autofree gchar *name = ballast_job_name_part(job, i);
        ballast_json_set_text(item, "partition", name);
        ballast_json_set_ratio(item, "share",
                               ballast_profile_part(profile, i)->rows / profile->rows);
    }
    if (decision->routed) {
        set_writers(ballast_json_add_object(record, "stock"), ballast_decision_own(decision),
                    profile->rows);
        json_object *routed = ballast_json_add_object(record, "routed");
        set_writers(routed, decision->routed, profile->rows);
        const BallastRouting *routing = decision->routed->exchange.routing;
        if (routing)
            ballast_json_set_count(routed, "bound_rows",
                                   routing->bound / ballast_job_bytes(job) * profile->rows);
    }
}

static void log_candidates(json_object *list, const BallastDecision *decision)
{
    g_autoptr(GPtrArray) ranked = ballast_ranking_new(decision);
    for (guint i = 0; i < ranked->len; i++) {
        const BallastCandidate *candidate = ranked->pdata[i];
        json_object *json = ballast_json_append_object(list);
        json_object_object_add(json, "moves", ballast_moves_write(candidate->moves));
        if (candidate->refused) {
            g_autofree gchar *visible = ballast_text_visible(candidate->refused, FALSE);
            ballast_json_set_text(json, "refused", visible);
        } else {
            ballast_json_set_ratio(json, "seconds", candidate->price.seconds);
            ballast_json_set_count(json, "files", candidate->price.files);
        }
    }
}

static void log_sample(json_object *json, const BallastSampleSize *size)
{
    ballast_json_set_count(json, "rows", size->rows);
    ballast_json_set_count(json, "blocks", size->blocks);
    ballast_json_set_count(json, "bytes", size->bytes);
    ballast_json_set_count(json, "millis", size->millis);
}

static void log_limits(json_object *record, const BallastDecision *decision)
{
    g_autoptr(GArray) limits = ballast_raises_list(&decision->raises, &decision->job.request->hive);
    const gchar *field = ballast_decision_may_act(decision) ? "limits" : "limits_needed";
    json_object *json = limits->len > 0 ? ballast_json_add_object(record, field) : NULL;
    for (guint i = 0; i < limits->len; i++) {
        const BallastLimit *limit = &g_array_index(limits, BallastLimit, i);
        ballast_json_set_count(json, limit->name, limit->value);
    }
    if (decision->raises.per_writer > 0)
        ballast_json_set_count(record, "writer_limit", decision->raises.per_writer);
}

static void log_decision(json_object *record, const BallastDecision *decision)
{
    const BallastJob *job = &decision->job;
    const BallastCandidate *chosen = decision->chosen;
    ballast_json_set_count(record, "reducers", chosen->plan.reducers);
    log_candidates(ballast_json_get(record, "candidates"), decision);
    if (job->estimate.from_columns)
        ballast_json_set_text(record, "evidence", "distinct-count");
    if (job->estimate.profile)
        log_profile(record, decision);
    if (job->estimate.count.likely > 0)
        ballast_json_set_count(record, "partitions", job->estimate.count.likely);
    if (chosen->feed.lanes > 0)
        ballast_json_set_ratio(record, "lane_share", chosen->feed.lane_share);
    if (ballast_decision_gain(decision) > 0)
        ballast_json_set_ratio(record, "predicted_gain", ballast_decision_gain(decision));
    ballast_json_set_reason(record, "runaway", job->runaway);
    if (job->facts->samples > 0)
        log_sample(ballast_json_add_object(record, "sample"), &job->facts->sampled);
    log_limits(record, decision);
    if (job->request->branch > 0)
        ballast_json_set_count(record, "split_branch", job->request->branch);
    if (chosen->exchange.added)
        ballast_json_set_text(record, "reshaped", ballast_shape_name(job->request->stock.shape));
    if (chosen->load.skips_merge)
        ballast_json_set_flag(record, "skip_merge", TRUE);
}

static void log_split(json_object *record, const BallastSplitPlan *plan)
{
    if (ballast_split_plan_exists(plan)) {
        json_object_object_add(record, "split", ballast_split_plan_write(plan));
        return;
    }
    g_autofree gchar *visible = ballast_text_visible(BALLAST_OR(plan->obstacle, ""), FALSE);
    ballast_json_set_text(record, "no_split", visible);
}

json_object *ballast_record_write(const BallastVerdict *verdict, const GPtrArray *remarks)
{
    const BallastRequest *request = verdict->request;
    json_object *json = json_object_new_object();
    json_object *record = ballast_json_add_object(json, "record");
    ballast_json_set_count(record, "version", BALLAST_LOG_VERSION);
    ballast_json_set_text(record, "query_id", request->query_id);
    ballast_json_set_text(record, "table", request->label);
    ballast_json_set_text(record, "outcome", OUTCOMES[verdict->outcome]);
    ballast_json_set_text(record, "cause", CAUSES[verdict->cause]);
    ballast_json_set_text(record, "reason", verdict->reason);
    if (request->explain)
        ballast_json_set_flag(record, "explain", TRUE);
    json_object_object_add(record, "moves", ballast_moves_write(verdict->moves));
    ballast_json_set_text(record, "evidence",
                          verdict->changed_partitions > 0 ? "target-partitions" : "none");
    ballast_json_set_count(record, "reducers", request->stock.reducers);
    ballast_json_add_list(record, "candidates");
    json_object_object_add(record, "advice", ballast_remarks_write(remarks));
    if (verdict->decision)
        log_decision(record, verdict->decision);
    if (verdict->split)
        log_split(record, verdict->split);
    if (verdict->changed_partitions > 0)
        ballast_json_set_count(record, "partitions", verdict->changed_partitions);
    ballast_json_set_reason(record, "writers_cause", CAUSES[verdict->writers_cause]);
    json_object_object_add(json, "lines", ballast_json_new_texts(verdict->lines));
    return json;
}

json_object *ballast_record_write_audit(const BallastVerdict *verdict)
{
    json_object *audit = json_object_new_object();
    ballast_json_set_text(audit, "table", verdict->request->label);
    ballast_json_set_text(audit, "cause", CAUSES[verdict->cause]);
    ballast_json_set_reason(audit, "writers_cause", CAUSES[verdict->writers_cause]);
    ballast_json_add_object(audit, "predicted");
    return audit;
}

json_object *ballast_record_write_prediction(const BallastJob *job, const BallastCandidate *runs)
{
    const BallastProfile *profile = job->estimate.profile;
    gdouble partitions = job->estimate.count.likely;
    json_object *predicted = json_object_new_object();
    if (profile) {
        ballast_json_set_count(predicted, "rows", profile->rows);
        set_guessed(predicted, profile);
        set_writers(predicted, runs, profile->rows);
        if (runs->feed.lanes > 0)
            ballast_json_set_count(predicted, "lane_rows", runs->feed.lane_share * profile->rows);
    }
    if (partitions > 0) {
        ballast_json_set_count(predicted, "partitions", partitions);
        ballast_json_set_count(predicted, "load_millis",
                               ballast_predict_load_millis(job, partitions, runs->price.files));
    }
    return predicted;
}
