#include "figures.h"

#include <string.h>

#include "choice.h"
#include "cost/predict.h"

#define HOTTEST 5
#define LEAST_NAME_WIDTH 24

static void set_writers(json_object *json, const BallastCandidate *candidate, gdouble rows)
{
    ballast_json_set_count(json, "reducers", candidate->writers);
    ballast_json_set_count(json, "busiest_rows", candidate->shares[0] * rows);
    ballast_json_set_count(json, "files", candidate->files);
    json_object *list = ballast_json_add_list(json, "rows_per_reducer");
    for (guint i = 0; i < candidate->writers; i++)
        json_object_array_add(list, ballast_json_new_count(candidate->shares[i] * rows));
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
        const BallastRouting *routing = decision->routed->routing;
        if (routing)
            ballast_json_set_count(routed, "bound_rows",
                                   routing->bound / ballast_job_bytes(job) * profile->rows);
    }
}

static void log_candidates(json_object *list, const BallastDecision *decision)
{
    g_autoptr(GPtrArray) ranked = ballast_rank(decision->candidates, decision->chosen);
    for (guint i = 0; i < ranked->len; i++) {
        const BallastCandidate *candidate = ranked->pdata[i];
        json_object *json = ballast_json_append_object(list);
        ballast_json_share(json, "moves", candidate->moves);
        if (candidate->refused) {
            g_autofree gchar *visible = ballast_text_visible(candidate->refused, FALSE);
            ballast_json_set_text(json, "refused", visible);
        } else {
            ballast_json_set_ratio(json, "seconds", candidate->seconds);
            ballast_json_set_count(json, "files", candidate->files);
        }
    }
}

void ballast_figures_log(json_object *record, const BallastDecision *decision)
{
    const BallastJob *job = &decision->job;
    const BallastCandidate *own = ballast_decision_own(decision);
    const BallastCandidate *chosen = decision->chosen;
    ballast_json_share(record, "moves", chosen->moves);
    ballast_json_set_count(record, "reducers", chosen->plan.reducers);
    log_candidates(ballast_json_get(record, "candidates"), decision);
    if (job->estimate.from_columns)
        ballast_json_set_text(record, "evidence", "distinct-count");
    if (job->estimate.profile)
        log_profile(record, decision);
    if (job->estimate.count.likely > 0)
        ballast_json_set_count(record, "partitions", job->estimate.count.likely);
    if (chosen->laned > 0)
        ballast_json_set_ratio(record, "lane_share", chosen->lane_share);
    gboolean guessed = chosen->lane_share > 0 && chosen->laned == 0;
    if (chosen != own && chosen->seconds < own->seconds && !own->refused && !guessed)
        ballast_json_set_ratio(record, "predicted_gain", own->seconds / chosen->seconds);
    ballast_json_set_reason(record, "runaway", job->runaway);
    ballast_json_share(record, "sample", job->facts->sample);
    g_autoptr(json_object) limits = ballast_raises_to_json(&decision->raises, &job->request->hive);
    if (json_object_object_length(limits) > 0)
        ballast_json_share(record, ballast_decision_may_act(decision) ? "limits" : "limits_needed",
                           limits);
    if (decision->raises.per_writer > 0)
        ballast_json_set_count(record, "writer_limit", decision->raises.per_writer);
}

json_object *ballast_figures_predict(const BallastJob *job, const BallastCandidate *runs)
{
    const BallastProfile *profile = job->estimate.profile;
    gdouble partitions = job->estimate.count.likely;
    json_object *predicted = json_object_new_object();
    if (profile) {
        ballast_json_set_count(predicted, "rows", profile->rows);
        set_guessed(predicted, profile);
        set_writers(predicted, runs, profile->rows);
        if (runs->laned > 0)
            ballast_json_set_count(predicted, "lane_rows", runs->lane_share * profile->rows);
    }
    if (partitions > 0) {
        ballast_json_set_count(predicted, "partitions", partitions);
        ballast_json_set_count(predicted, "load_millis",
                               ballast_predict_load_millis(job, partitions, runs->files));
    }
    return predicted;
}

static gchar *name_candidate(json_object *candidate)
{
    g_auto(GStrv) moves = ballast_json_strv(ballast_json_get(candidate, "moves"));
    return *moves ? g_strjoinv(", ", moves) : g_strdup("Hive's own plan");
}

static void add_row(json_object *lines, gint width, const gchar *name, const gchar *seconds,
                    const gchar *files, const gchar *verdict)
{
    g_autofree gchar *row =
        g_strdup_printf("Ballast:   %-*s %9s %7s  %s", width, name, seconds, files, verdict);
    ballast_json_append_text(lines, row);
}

void ballast_figures_tabulate(json_object *lines, json_object *candidates)
{
    gdouble best = ballast_json_number(ballast_json_at(candidates, 0), "seconds");
    gint width = LEAST_NAME_WIDTH;
    BALLAST_EACH (candidate, candidates) {
        g_autofree gchar *name = name_candidate(candidate);
        width = MAX(width, (gint)strlen(name));
    }
    add_row(lines, width, "candidate", "seconds", "files", "verdict");
    BALLAST_EACH (candidate, candidates) {
        g_autofree gchar *name = name_candidate(candidate);
        const gchar *refused = ballast_json_text(candidate, "refused", NULL);
        if (refused && ballast_json_is(ballast_json_at(candidates, candidate_at.index - 1),
                                       "refused", refused))
            refused = "for the same reason";
        gdouble seconds = ballast_json_number(candidate, "seconds");
        g_autofree gchar *time = g_strdup_printf("%.1f", seconds);
        g_autofree gchar *verdict = refused ? g_strconcat("refused: ", refused, NULL)
                                    : candidate_at.index == 0 ? g_strdup("chosen")
                                    : seconds - best < 0.05
                                        ? g_strdup("no faster")
                                        : g_strdup_printf("%.1f s slower", seconds - best);
        add_row(lines, width, name, refused ? "-" : time,
                refused ? "-" : ballast_count(ballast_json_number(candidate, "files")).text,
                verdict);
    }
}
