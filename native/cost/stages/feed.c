/* Prices the feed stage: reading the rows, and passing them through the lanes' gate. */
#include "stage.h"

void ballast_price_feed(const BallastJob *job, const BallastCandidate *candidate,
                        BallastPrice *price)
{
    gdouble share = 1 / ballast_stage_running_mappers(job);
    ballast_stage_add_work(
        job, price, BALLAST_PHASE_FEED, BALLAST_COST_READ,
        ballast_job_read_bytes(job) * (BALLAST_READ_COST - BALLAST_SKETCH_SAVING), share);
    if (candidate->feed.lane_share > 0)
        ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_SHUFFLE,
                               ballast_job_bytes(job) * BALLAST_GATE_COST, share);
}
