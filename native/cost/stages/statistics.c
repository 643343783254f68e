/* Prices the statistics stage: gathering, sending and storing the statistics of the columns. */
#include "stage.h"

/* Each feeder sends a sketch of every column of every partition that it meets, and the metastore
 * stores one of each. No move changes their count. */
static void price_sketches(const BallastJob *job, BallastPrice *price)
{
    const BallastRequest *request = job->request;
    gdouble stored = request->gathers ? job->partitions * request->bulk.columns : 0;
    gdouble feeders = ballast_predict_follows_source(request)
                          ? 1
                          : ballast_predict_feeders(request, &request->stock);
    ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_READ,
                           stored * feeders * (gdouble)request->settings.file_cost *
                               BALLAST_SKETCH_FILE_SHARE,
                           1 / ballast_stage_running_mappers(job));
    price->terms.of[BALLAST_PHASE_REST][BALLAST_COST_LOAD] +=
        stored * BALLAST_LOAD_MILLIS_PER_SKETCH / 1000;
}

void ballast_price_statistics(const BallastJob *job, const BallastCandidate *candidate,
                              BallastPrice *price)
{
    if (!candidate->statistics.sketches) /* what Hive's own aggregates take beyond the kernel's */
        ballast_stage_add_work(job, price, BALLAST_PHASE_FEED, BALLAST_COST_READ,
                               ballast_job_read_bytes(job) * BALLAST_SKETCH_SAVING,
                               1 / ballast_stage_running_mappers(job));
    price_sketches(job, price);
}
