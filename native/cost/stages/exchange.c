/* Prices the exchange stage: sending the rows that have no lane, and receiving them. */
#include "stage.h"

/*
 * Where the plan has two shuffles in a row, the reducers between them: they could have written the
 * table, and feed the second shuffle instead. Otherwise 0.
 */
static gdouble count_middle_reducers(const BallastRequest *request, const BallastPlan *plan)
{
    if (plan->shape == BALLAST_SHAPE_FUSED)
        return 0;
    if (ballast_plan_hashes_keys(&request->stock))
        return plan->feeders;
    return request->stock.shape == BALLAST_SHAPE_FUSED && !request->distributes
               ? ballast_predict_writers(request, &request->stock)
               : 0;
}

void ballast_price_exchange(const BallastJob *job, const BallastCandidate *candidate,
                            BallastPrice *price)
{
    gdouble middle = count_middle_reducers(job->request, &candidate->plan);
    if (middle > 0)
        ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_SHUFFLE,
                               ballast_job_bytes(job) * BALLAST_SHUFFLE_COST,
                               1 / ballast_stage_at_once(job, middle));
    if (candidate->plan.shape == BALLAST_SHAPE_MAP_ONLY)
        return;
    ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_SHUFFLE,
                           ballast_stage_send_work(job, candidate) *
                               (1 - candidate->feed.lane_share),
                           1 / ballast_stage_running_mappers(job));
    BallastReducers reducers = ballast_stage_reducers(job, candidate);
    ballast_stage_add_work(job, price, BALLAST_PHASE_WRITE, BALLAST_COST_SHUFFLE, reducers.received,
                           reducers.rows_share);
}
