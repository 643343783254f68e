#include "stage.h"

#include <math.h>

void ballast_stage_add_work(const BallastJob *job, BallastPrice *price, BallastPhase phase,
                            BallastCost cost, gdouble bytes, gdouble share)
{
    price->terms.of[phase][cost] += bytes * share * BALLAST_SECONDS_PER_BYTE;
    price->task_seconds += bytes * BALLAST_SECONDS_PER_BYTE * job->costs.of[cost];
}

gdouble ballast_stage_at_once(const BallastJob *job, gdouble tasks)
{
    gdouble slots = ballast_predict_slots(job->request);
    return MAX(slots > 0 ? MIN(slots, tasks) : tasks, 1);
}

/*
 * The count of mappers is a guess, so their waves are not modelled. Where the user fixes the
 * reducer count, plans are priced as if slots were unlimited. Mappers that write the table are the
 * exception: they are counted on the real slots, as they were when their files were predicted.
 */
gdouble ballast_stage_running_mappers(const BallastJob *job)
{
    const BallastRequest *request = job->request;
    gboolean write = request->stock.shape == BALLAST_SHAPE_MAP_ONLY;
    return ballast_stage_at_once(
        job, ballast_predict_mappers(request,
                                     write ? request->hive.slots : ballast_predict_slots(request)));
}

static gdouble shuffle_share(const BallastCandidate *candidate)
{
    if (!candidate->exchange.blocks)
        return 1;
    return candidate->exchange.cuts_rows ? BALLAST_CUT_BLOCKS_SHARE : BALLAST_BLOCKS_SHARE;
}

static gboolean goes_by_bucket(const BallastJob *job, const BallastCandidate *candidate)
{
    return candidate->plan.shape == BALLAST_SHAPE_SORTED && job->request->buckets > 0;
}

gdouble ballast_stage_send_work(const BallastJob *job, const BallastCandidate *candidate)
{
    return ballast_job_bytes(job) * shuffle_share(candidate) *
           (BALLAST_SEND_COST + (goes_by_bucket(job, candidate) ? BALLAST_BUCKET_SEND_COST : 0));
}

gdouble ballast_stage_write_work(const BallastJob *job, const BallastCandidate *candidate)
{
    return ballast_job_bytes(job) *
           (1 - BALLAST_RECEIVE_COST - (candidate->write.in_runs ? BALLAST_BATCH_SAVING : 0));
}

/* The share of the reducers' data and of their files that the last slot to finish works through.
 */
typedef struct {
    gdouble data;
    gdouble files;
} Longest;

static Longest find_longest(const BallastJob *job, const BallastCandidate *candidate, gdouble bytes,
                            gdouble files)
{
    gdouble slots = ballast_predict_writer_slots(job->request);
    gdouble running = ballast_stage_at_once(job, slots > 0 ? MIN(slots, candidate->write.writers)
                                                           : candidate->write.writers);
    Longest longest = {(1 - candidate->feed.lane_share) / running, 1 / running};
    /*
     * With 4 running at once, some slot must run 2 of the largest 5 tasks, 3 of the largest 9, and
     * so on.
     */
    for (guint task = 0, waves = 1; task < candidate->write.writers;
         task += (guint)ceil(running), waves++) {
        Longest slot = {waves * candidate->write.shares[task],
                        (gdouble)waves / candidate->write.writers};
        if (slot.data * bytes + slot.files * files > longest.data * bytes + longest.files * files)
            longest = slot;
    }
    return longest;
}

BallastReducers ballast_stage_reducers(const BallastJob *job, const BallastCandidate *candidate)
{
    gdouble receive =
        ballast_job_bytes(job) * shuffle_share(candidate) *
        (BALLAST_RECEIVE_COST + (goes_by_bucket(job, candidate) ? BALLAST_BUCKET_RECEIVE_COST : 0));
    gdouble write = ballast_stage_write_work(job, candidate);
    gdouble files = (candidate->write.files - candidate->feed.lane_files) *
                    (job->load.file_cost * BALLAST_WRITERS_FILE_SHARE);
    Longest longest = find_longest(job, candidate, receive + write, files);
    gdouble shuffled = MAX(1 - candidate->feed.lane_share, G_MINFLOAT);
    return (BallastReducers){receive * shuffled, write * shuffled, files, longest.data / shuffled,
                             longest.files};
}
