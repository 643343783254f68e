#include "price.h"

#include <math.h>

#include "costs.h"
#include "predict.h"

static gdouble at_once(const BallastJob *job, gdouble tasks)
{
    gdouble slots = ballast_predict_slots(job->request);
    return MAX(slots > 0 ? MIN(slots, tasks) : tasks, 1);
}

static gdouble batch_saving(const BallastCandidate *candidate)
{
    return candidate->batches ? BALLAST_BATCH_SAVING : 0;
}

/* In bytes of input, as are those below. */
static gdouble price_reducers(const BallastJob *job, const BallastCandidate *candidate,
                              gdouble files)
{
    gboolean by_bucket = candidate->plan.shape == BALLAST_SHAPE_SORTED && job->load.buckets > 0;
    gdouble bytes = ballast_job_bytes(job) *
                    (1 - batch_saving(candidate) + (by_bucket ? BALLAST_BUCKET_RECEIVE_COST : 0));
    gdouble running = at_once(job, candidate->writers);
    gdouble time = (bytes * (1 - candidate->lane_share) + files) / running;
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
    send = send * (1 - candidate->lane_share) + (candidate->lane_share > 0 ? BALLAST_GATE_COST : 0);
    gdouble time =
        (request->input_bytes * BALLAST_READ_COST + bytes * send) / count_running_mappers(job);
    /* Reducers that could write the table feed a second shuffle. */
    gdouble feeders = ballast_plan_hashes_keys(&request->stock) ? candidate->plan.feeders
                      : request->stock.shape == BALLAST_SHAPE_FUSED && !request->distributes
                          ? ballast_predict_writers(request, &request->stock)
                          : 0;
    if (feeders > 0 && shape != BALLAST_SHAPE_FUSED)
        time += bytes * BALLAST_SHUFFLE_COST / at_once(job, feeders);
    return time;
}

/* Mappers that write with no shuffle are priced as feeders with every row in a lane. */
static gdouble price_writing(const BallastJob *job, const BallastCandidate *candidate)
{
    gdouble file = job->load.file_cost * BALLAST_WRITERS_FILE_SHARE;
    gdouble direct = ballast_job_bytes(job) * (1 - BALLAST_RECEIVE_COST - batch_saving(candidate));
    if (candidate->plan.shape == BALLAST_SHAPE_MAP_ONLY)
        return (direct + candidate->written_files * file) / count_running_mappers(job);
    gdouble feeders = at_once(job, ballast_predict_feeders(job->request, &candidate->plan));
    return (direct * candidate->lane_share + candidate->lane_files * file) / feeders +
           price_reducers(job, candidate,
                          (candidate->written_files - candidate->lane_files) * file);
}

/* What one file costs its loading and its readers. */
static gdouble price_later(gdouble file_cost)
{
    return file_cost * (1 - BALLAST_WRITERS_FILE_SHARE) / BALLAST_LATER_FILE_THREADS;
}

/* Of the part `i` of the job's load. */
static gdouble count_pieces(const BallastJob *job, const BallastCandidate *candidate, guint i)
{
    const BallastRouting *routing = candidate->routing;
    guint laned = candidate->laned;
    if (i < laned)
        return candidate->lane_files / laned;
    if (routing)
        return routing->first[i - laned + 1] - routing->first[i - laned];
    return laned > 0 ? 1 : candidate->written_files / MAX(job->partitions, 1);
}

BallastMerging ballast_price_merging(const BallastJob *job, const BallastCandidate *candidate)
{
    BallastMerging merging = {0};
    gdouble tasks = 0;
    /* Each listed partition stands for its share of those that are not. */
    gdouble alike = candidate->routing || candidate->laned > 0
                        ? 1
                        : job->partitions / MAX(job->load.partitions, 1);
    for (guint i = 0; job->load.buckets == 0 && i < job->load.partitions; i++) {
        gdouble pieces = count_pieces(job, candidate, i);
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
    /* A routing may have more pieces than there are feeders to fill them. */
    merging.removed = MIN(merging.removed, MAX(candidate->written_files - job->partitions, 0));
    if (tasks > 0)
        merging.seconds = BALLAST_MERGE_START_SECONDS + merging.seconds / at_once(job, tasks);
    return merging;
}

gboolean ballast_price_merge_can_pay(gdouble file_cost)
{
    return price_later(file_cost) * BALLAST_SECONDS_PER_BYTE > BALLAST_MERGE_FILE_SECONDS;
}

void ballast_price(const BallastJob *job, BallastCandidate *candidate)
{
    BallastMerging merging =
        candidate->merges ? ballast_price_merging(job, candidate) : (BallastMerging){0};
    candidate->files = candidate->written_files - merging.removed;
    gdouble later = candidate->files * price_later(job->load.file_cost);
    candidate->write_seconds = price_writing(job, candidate) * BALLAST_SECONDS_PER_BYTE;
    candidate->work_seconds = (price_feeding(job, candidate) + later) * BALLAST_SECONDS_PER_BYTE +
                              candidate->write_seconds + merging.seconds;
    candidate->seconds = BALLAST_START_SECONDS + candidate->work_seconds +
                         job->partitions * BALLAST_LOAD_MILLIS_PER_PARTITION / 1000;
    if (job->request->remote && !job->request->in_place)
        candidate->seconds += ballast_job_bytes(job) * BALLAST_YIELD * BALLAST_OBJECT_BYTE_SECONDS;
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
