/* Prices the write stage: writing rows and opening files, in the feeders and in the reducers. */
#include "stage.h"

/* Mappers that write with no shuffle are priced as feeders with every row in a lane. */
void ballast_price_write(const BallastJob *job, const BallastCandidate *candidate,
                         BallastPrice *price)
{
    gdouble file = job->load.file_cost * BALLAST_WRITERS_FILE_SHARE;
    gdouble rows = ballast_stage_write_work(job, candidate);
    if (candidate->plan.shape == BALLAST_SHAPE_MAP_ONLY) {
        ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_WRITE,
                               rows + candidate->write.files * file,
                               1 / ballast_stage_running_mappers(job));
        return;
    }
    gdouble feeders = ballast_predict_feeders(job->request, &candidate->plan);
    ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_WRITE,
                           rows * candidate->feed.lane_share + candidate->feed.lane_files * file,
                           1 / ballast_stage_at_once(job, feeders));
    BallastReducers reducers = ballast_stage_reducers(job, candidate);
    ballast_stage_add_work(job, price, BALLAST_PHASE_WRITE, BALLAST_COST_WRITE, reducers.written,
                           reducers.rows_share);
    ballast_stage_add_work(job, price, BALLAST_PHASE_WRITE, BALLAST_COST_WRITE, reducers.files,
                           reducers.files_share);
}
