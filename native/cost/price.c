#include "price.h"

#include <math.h>

#include "costs.h"
#include "predict.h"

static gdouble at_once(const BallastJob *job, gdouble tasks)
{
    gdouble slots = ballast_predict_slots(job->request);
    return MAX(slots > 0 ? MIN(slots, tasks) : tasks, 1);
}

/* In bytes of input, as are the two below. */
static gdouble price_reducers(const BallastJob *job, const BallastCandidate *candidate,
                              gdouble files)
{
    gboolean by_bucket = candidate->plan.shape == BALLAST_SHAPE_SORTED && job->load.buckets > 0;
    gdouble bytes = ballast_job_bytes(job) * (by_bucket ? 1 + BALLAST_BUCKET_RECEIVE_COST : 1);
    gdouble running = at_once(job, candidate->writers);
    gdouble time = (bytes + files) / running;
    /* Of the largest k * running + 1 tasks, some slot runs k + 1. */
    for (guint task = 0, waves = 1; task < candidate->writers;
         task += (guint)ceil(running), waves++)
        time = MAX(time, waves * (candidate->shares[task] * bytes + files / candidate->writers));
    return time;
}

/* The count of mappers is a guess, so their waves are not modelled. A fixed reducer count is judged
 * as if slots were no limit, but mappers that write are those that the files were predicted for. */
static gdouble count_running_mappers(const BallastJob *job)
{
    const BallastRequest *request = job->request;
    gboolean write = request->stock.shape == BALLAST_SHAPE_MAP_ONLY;
    return at_once(job, ballast_predict_mappers(request, write ? request->hive.slots
                                                               : ballast_predict_slots(request)));
}

static gdouble price_feeding(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    BallastShape shape = candidate->plan.shape;
    gdouble bytes = ballast_job_bytes(job);
    gboolean by_bucket = shape == BALLAST_SHAPE_SORTED && request->buckets > 0;
    gdouble send = shape == BALLAST_SHAPE_MAP_ONLY
                       ? 0
                       : BALLAST_SEND_COST + (by_bucket ? BALLAST_BUCKET_SEND_COST : 0);
    gdouble time =
        (request->input_bytes * BALLAST_READ_COST + bytes * send) / count_running_mappers(job);
    /* The reducers that wrote the table stay, to feed a shuffle that is added. */
    if (request->stock.shape == BALLAST_SHAPE_FUSED && shape != BALLAST_SHAPE_FUSED)
        time += bytes * BALLAST_SHUFFLE_COST /
                at_once(job, ballast_predict_writers(request, &request->stock));
    return time;
}

static gdouble price_writing(const BallastJob *job, const BallastCandidate *candidate)
{
    gdouble files = candidate->written_files * job->load.file_cost * BALLAST_WRITERS_FILE_SHARE;
    return candidate->plan.shape == BALLAST_SHAPE_MAP_ONLY
               ? (ballast_job_bytes(job) * (1 - BALLAST_RECEIVE_COST) + files) /
                     count_running_mappers(job)
               : price_reducers(job, candidate, files);
}

BallastMerging ballast_price_merging(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRouting *routing = candidate->routing;
    BallastMerging merging = {0};
    gdouble tasks = 0;
    /* Each listed partition stands for its share of those that are not. */
    gdouble alike = routing ? 1 : job->partitions / MAX(job->load.partitions, 1);
    for (guint i = 0; job->load.buckets == 0 && i < job->load.partitions; i++) {
        gdouble pieces = routing ? routing->first[i + 1] - routing->first[i]
                                 : candidate->written_files / MAX(job->partitions, 1);
        gdouble bytes = job->load.bytes[i] * BALLAST_YIELD / alike;
        if (pieces <= 1 || bytes / pieces >= job->request->hive.merge_under)
            continue;
        gdouble merged = CLAMP(ceil(bytes / BALLAST_MERGED_FILE_BYTES), 1, pieces);
        tasks += alike * merged;
        merging.removed += alike * (pieces - merged);
        merging.seconds +=
            alike * (merged * BALLAST_MERGE_TASK_SECONDS + pieces * BALLAST_MERGE_FILE_SECONDS +
                     bytes * BALLAST_MERGE_BYTE_SECONDS);
    }
    if (tasks > 0)
        merging.seconds = BALLAST_MERGE_START_SECONDS + merging.seconds / at_once(job, tasks);
    return merging;
}

void ballast_price(const BallastJob *job, BallastCandidate *candidate)
{
    BallastMerging merging =
        candidate->merges ? ballast_price_merging(job, candidate) : (BallastMerging){0};
    candidate->files = candidate->written_files - merging.removed;
    gdouble later = candidate->files * job->load.file_cost * (1 - BALLAST_WRITERS_FILE_SHARE) /
                    BALLAST_LATER_FILE_THREADS;
    candidate->write_seconds = price_writing(job, candidate) * BALLAST_SECONDS_PER_BYTE;
    candidate->work_seconds = (price_feeding(job, candidate) + later) * BALLAST_SECONDS_PER_BYTE +
                              candidate->write_seconds + merging.seconds;
    candidate->seconds = BALLAST_START_SECONDS + candidate->work_seconds +
                         job->partitions * BALLAST_LOAD_MILLIS_PER_PARTITION / 1000;
}

gdouble ballast_price_memory(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    gdouble open = ballast_predict_open_files(job, &candidate->plan);
    if (ballast_plan_hashes_keys(&candidate->plan) || job->estimate.count.likely <= 0 || open < 2 ||
        request->hive.task_memory <= 0)
        return 0;
    return ballast_predict_writer_memory(request, open,
                                         ballast_job_bytes(job) / candidate->writers) /
           request->hive.task_memory;
}
