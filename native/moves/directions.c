#include "directions.h"

#include <math.h>

#include "cost/costs.h"
#include "cost/predict.h"

/* What a feeder needs to choose between going whole to one piece and cutting its rows. */
static void describe_spread(json_object *json, const BallastJob *job, guint part, guint pieces)
{
    const BallastProfile *profile = job->estimate.profile;
    gdouble rows = ballast_profile_part(profile, part)->rows;
    gdouble enough = pieces * BALLAST_FEEDERS_PER_PIECE;
    gdouble expected = rows;
    if (profile->confidence < BALLAST_SURE_CONFIDENCE)
        expected *= profile->confidence / 2;
    /* The key lies in only some of the feeders, and none knows how much of it the others have. */
    if (ballast_predict_follows_source(job->request)) {
        enough = pieces * BALLAST_FEEDERS_PER_PIECE_CLUSTERED * profile->rows / MAX(rows, 1);
        expected *= BALLAST_EXPECTED_SHARE_CLUSTERED;
    }
    ballast_json_set_count(json, "rows", expected);
    ballast_json_set_count(json, "enough_feeders", MIN(ceil(enough), G_MAXINT32));
}

static void add_part(json_object *parts, const BallastJob *job, const BallastCandidate *self,
                     guint part)
{
    const BallastRouting *routing = self->routing;
    json_object *json = ballast_json_append_object(parts);
    GStrv values = ballast_profile_part(job->estimate.profile, self->laned + part)->values;
    json_object_object_add(json, "values", ballast_json_new_strv((const gchar *const *)values));
    json_object *reducers = ballast_json_add_list(json, "reducers");
    guint pieces = routing->first[part + 1] - routing->first[part];
    json_object *shares = self->spread && pieces > 1 ? ballast_json_add_list(json, "shares") : NULL;
    for (guint32 p = routing->first[part]; p < routing->first[part + 1]; p++) {
        json_object_array_add(reducers, ballast_json_new_count(routing->pieces[p].reducer));
        if (shares)
            json_object_array_add(shares, ballast_json_new_count(routing->pieces[p].share));
    }
    if (shares)
        describe_spread(json, job, self->laned + part, pieces);
}

void ballast_directions_add(json_object *json, const BallastJob *job, const BallastCandidate *self)
{
    const BallastProfile *profile = job->estimate.profile;
    ballast_json_set_count(json, "any_value", profile->any_value);
    json_object *parts = ballast_json_add_list(json, "partitions");
    for (guint i = 0; self->laned + i < profile->parts->len; i++) {
        if (self->routing->first[i] < self->routing->first[i + 1])
            add_part(parts, job, self, i);
    }
    if (self->spread && !self->plan.no_cut) {
        json_object *cutting = ballast_json_add_object(json, "cutting");
        ballast_json_set_ratio(cutting, "slack", BALLAST_FEEDER_SLACK);
        ballast_json_set_count(cutting, "most_rows",
                               MAX(job->request->hive.task_memory - job->request->hash_tables, 0) *
                                   BALLAST_MOVED_ROWS_MEMORY_SHARE / BALLAST_MOVED_ROW_BYTES /
                                   job->request->senders_beside);
    }
}
