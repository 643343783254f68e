/* Prices the load stage: Hive's merge of small files, and loading the partitions. */
#include <math.h>

#include "stage.h"

/* What Hive's job that merges small files does after a plan that has no sorted shuffle. */
typedef struct {
    gdouble removed; /* how many fewer files there are afterwards */
    gdouble seconds;
} Merging;

static Merging price_merging(const BallastJob *job, const BallastCandidate *candidate)
{
    Merging merging = {0};
    gdouble pieces = candidate->write.files / MAX(job->partitions, 1);
    if (!job->request->merges || candidate->load.skips_merge ||
        ballast_plan_hashes_keys(&candidate->plan) || job->load.buckets > 0 || pieces <= 1)
        return merging;
    gdouble tasks = 0;
    /* Each listed partition also stands for an equal share of the unlisted ones. */
    gdouble alike = job->partitions / MAX(job->load.partitions, 1);
    for (guint i = 0; i < job->load.partitions; i++) {
        gdouble bytes = job->load.bytes[i] * BALLAST_YIELD / alike;
        if (bytes / pieces >= job->request->hive.merge_under)
            continue;
        gdouble merged = CLAMP(ceil(bytes / BALLAST_MERGED_FILE_BYTES), 1, pieces);
        tasks += alike * merged;
        merging.removed += alike * (pieces - merged);
        merging.seconds +=
            alike * (merged * BALLAST_MERGE_TASK_SECONDS + pieces * BALLAST_MERGE_FILE_SECONDS +
                     bytes * BALLAST_MERGE_BYTE_SECONDS);
    }
    merging.removed = MIN(merging.removed, candidate->write.files - job->partitions);
    if (tasks > 0)
        merging.seconds =
            BALLAST_MERGE_START_SECONDS + merging.seconds / ballast_stage_at_once(job, tasks);
    return merging;
}

void ballast_price_load(const BallastJob *job, const BallastCandidate *candidate,
                        BallastPrice *price)
{
    Merging merging = price_merging(job, candidate);
    price->files = candidate->write.files - merging.removed;
    price->terms.of[BALLAST_PHASE_MERGE][BALLAST_COST_MERGE] += merging.seconds;
    gdouble *seconds = &price->terms.of[BALLAST_PHASE_REST][BALLAST_COST_LOAD];
    *seconds += job->partitions * BALLAST_LOAD_MILLIS_PER_PARTITION / 1000 *
                (candidate->load.bulk_calls ? BALLAST_BULK_LOAD_SHARE : 1);
    if (job->request->remote && !job->request->in_place)
        *seconds += ballast_job_bytes(job) * BALLAST_YIELD * BALLAST_OBJECT_BYTE_SECONDS;
}
