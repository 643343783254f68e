#include "directions.h"

#include <math.h>

#include "cost/costs.h"
#include "cost/predict.h"

/*
 * Adds what a feeder needs to choose between sending all its rows of a spread partition to one
 * reducer, and cutting them among several.
 */
static void describe_spread(BallastDirection *direction, const BallastJob *job, guint part)
{
    guint pieces = direction->count;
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
    direction->rows = expected;
    direction->enough_feeders = MIN(ceil(enough), G_MAXINT32);
}

BallastRouteEdit ballast_directions_new(const BallastJob *job, const BallastCandidate *self)
{
    const BallastRequest *request = job->request;
    const BallastProfile *profile = job->estimate.profile;
    const BallastRouting *routing = self->exchange.routing;
    GArray *directions = g_array_new(FALSE, FALSE, sizeof(BallastDirection));
    for (guint part = self->feed.lanes, i = 0; part < profile->parts->len; part++, i++) {
        BallastDirection direction = {.values = ballast_profile_part(profile, part)->values,
                                      .pieces = routing->pieces + routing->first[i],
                                      .count = routing->first[i + 1] - routing->first[i]};
        direction.spread = self->exchange.spread && direction.count > 1;
        if (direction.spread)
            describe_spread(&direction, job, part);
        if (direction.count > 0)
            g_array_append_val(directions, direction);
    }
    return (BallastRouteEdit){
        .reducers = self->write.writers,
        .directions = directions,
        .any_value = profile->any_value,
        .cuts = self->exchange.spread && !self->plan.no_cut,
        .slack = BALLAST_FEEDER_SLACK,
        .most_rows = MAX(request->hive.task_memory - request->hash_tables, 0) *
                     BALLAST_MOVED_ROWS_MEMORY_SHARE / BALLAST_MOVED_ROW_BYTES /
                     request->senders_beside,
    };
}
