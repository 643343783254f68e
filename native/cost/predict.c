#include "predict.h"

#include <math.h>

#include "costs.h"

gdouble ballast_predict_slots(const BallastRequest *request)
{
    return ballast_request_fixed_reducers(request) > 0 ? 0 : request->hive.slots;
}

gdouble ballast_predict_writer_slots(const BallastRequest *request)
{
    gdouble slots = ballast_predict_slots(request);
    return slots - MIN(request->deleters, floor(slots / 2));
}

/* Hadoop cuts files by blocks, or finer if that gives fewer splits than are wanted. A file's last
 * split may be a tenth longer. */
static gdouble count_splits(const BallastRequest *request, gdouble wanted)
{
    const BallastBulk *bulk = &request->bulk;
    if (bulk->split_bytes <= 0)
        return bulk->files;
    gdouble finest = MIN(bulk->split_bytes / 2, MAX(request->hive.split_bytes, 1));
    gdouble split = bulk->columnar
                        ? bulk->split_bytes
                        : CLAMP(request->input_bytes / wanted, finest, bulk->split_bytes);
    return bulk->files * MAX(ceil(request->input_bytes / bulk->files / split - 0.1), 1);
}

/*
 * Tez groups splits, one group for each mapper. It aims at BALLAST_MAPPER_WAVES groups for each
 * slot, within its least and largest size of a group. A group takes only whole splits that fit, so
 * there are often more groups than that. Where there are only a few ORC files, their size is that
 * of the columns that are read.
 */
gdouble ballast_predict_mappers(const BallastRequest *request, gdouble slots)
{
    const BallastHive *hive = &request->hive;
    const BallastBulk *bulk = &request->bulk;
    gdouble wanted =
        slots > 0
            ? floor((hive->split_slots > 0 ? hive->split_slots : slots) * BALLAST_MAPPER_WAVES)
            : BALLAST_MAX_REDUCERS;
    wanted = MAX(wanted, 1);
    gdouble weight =
        request->input_bytes * (bulk->columnar && bulk->files <= wanted ? bulk->written : 1);
    gdouble largest = hive->most_split_bytes > 0 ? hive->most_split_bytes : 1 << 30;
    gdouble groups =
        MIN(ceil(weight / MAX(hive->split_bytes, 1)), MAX(wanted, ceil(weight / largest)));
    if (bulk->files > 0) {
        gdouble splits = count_splits(request, wanted);
        gdouble each = splits / MAX(groups, 1);
        /* Splits differ a little, so where they should just fill a group, the last often does not.
         */
        gdouble taken = groups > 1 && each == floor(each) ? each - 0.5 : floor(each);
        groups = ceil(splits / MAX(taken, 1));
    }
    return CLAMP(groups, 1, BALLAST_MAX_REDUCERS);
}

guint ballast_predict_writers(const BallastRequest *request, const BallastPlan *plan)
{
    if (plan->shape == BALLAST_SHAPE_MAP_ONLY)
        return (guint)ballast_predict_mappers(request, request->hive.slots);
    /* Tez starts with `most_reducers`, and merges them down to as many as their input needs. */
    gdouble needed = ceil(request->input_bytes / MAX(request->hive.bytes_per_reducer, 1));
    return (guint)CLAMP(MAX(plan->reducers, MIN(needed, plan->most_reducers)), 1,
                        BALLAST_MAX_REDUCERS);
}

guint ballast_predict_feeders(const BallastRequest *request, const BallastPlan *plan)
{
    return (guint)(plan->feeders > 0 ? CLAMP(plan->feeders, 1, BALLAST_MAX_REDUCERS)
                                     : ballast_predict_mappers(request, request->hive.slots));
}

/*
 * Reducers reuse the feeders' containers, and any further reducer must wait for a new one. So there
 * are more reducers than feeders only if a new container would still finish sooner, given the
 * smaller share that each then has.
 */
static gdouble mind_containers(const BallastJob *job, const BallastPlan *plan, gdouble wanted)
{
    gdouble warm = ballast_predict_feeders(job->request, plan);
    gdouble start = BALLAST_CONTAINER_SECONDS * job->costs.of[BALLAST_COST_START];
    gdouble work =
        ballast_job_bytes(job) * BALLAST_SECONDS_PER_BYTE * job->costs.of[BALLAST_COST_WRITE];
    return job->request->hive.containers && start + work / wanted >= work / warm ? MIN(wanted, warm)
                                                                                 : wanted;
}

static gdouble choose_reducers(const BallastJob *job, const BallastPlan *plan, gboolean spread)
{
    const BallastRequest *request = job->request;
    const BallastHive *hive = &request->hive;
    gdouble total = ballast_job_bytes(job);
    gdouble cells = job->partitions * MAX(request->buckets, 1);
    gdouble wanted = (total + cells * job->load.file_cost) / BALLAST_LEAST_TASK_BYTES;
    /* More reducers would cut the hot partition into small files, or outnumber its feeders. */
    gdouble largest = ballast_job_largest_cell(job);
    gdouble piece = MIN(MAX(BALLAST_GOOD_FILE_BYTES, job->load.least_piece), MAX(largest, 1));
    if (plan->no_cut)
        piece = MAX(piece, largest / ballast_predict_feeders(request, plan));
    if (spread)
        wanted = MIN(wanted, total / piece);
    /* Hive's own count keeps each reducer's input within bounds, so it is the lower limit. */
    gdouble least = request->stock.shape == BALLAST_SHAPE_MAP_ONLY
                        ? ceil(total / MAX(hive->bytes_per_reducer, 1))
                        : request->stock.reducers;
    gdouble most = hive->max_reducers > 0 ? hive->max_reducers : BALLAST_MAX_REDUCERS;
    most = spread ? most : MIN(most, ceil(cells));
    most = MAX(most, request->stock.reducers);
    wanted = MAX(MAX(floor(mind_containers(job, plan, wanted)), 2), least);
    gdouble slots = ballast_predict_writer_slots(request);
    if (slots <= 0 || wanted <= slots)
        return MIN(wanted, most);
    /* Equal tasks run in waves, and a last wave that is not full is wasted. */
    return MIN(MAX(ceil(least / slots), 1) * slots, most);
}

guint ballast_predict_reducers(const BallastJob *job, const BallastPlan *plan, gboolean spread)
{
    gdouble fixed = ballast_request_fixed_reducers(job->request);
    gdouble reducers = fixed > 0 ? fixed : choose_reducers(job, plan, spread);
    return (guint)CLAMP(reducers, 1, BALLAST_MAX_REDUCERS);
}

gboolean ballast_predict_follows_source(const BallastRequest *request)
{
    for (guint i = 0; i < request->sources->len; i++) {
        const BallastSource *source = ballast_request_source(request, i);
        for (guint key = 0; key < request->keys->len; key++) {
            if (!source->traces[key].traced || source->relation == BALLAST_RELATION_LOOKUP)
                return FALSE;
        }
        for (guint column = 0; column < source->columns->len; column++) {
            if (ballast_source_column(source, column)->partition < 0)
                return FALSE;
        }
    }
    return request->sources->len > 0;
}

gboolean ballast_plan_hashes_keys(const BallastPlan *plan)
{
    return plan->shape == BALLAST_SHAPE_SORTED || plan->shape == BALLAST_SHAPE_DISTRIBUTED;
}

gdouble ballast_predict_open_files(const BallastJob *job, const BallastPlan *plan)
{
    gdouble writers = ballast_predict_writers(job->request, plan);
    /* A mapper reads neighbouring source partitions, so it meets few of the keys made from them. */
    return plan->shape == BALLAST_SHAPE_MAP_ONLY && ballast_predict_follows_source(job->request)
               ? MIN(job->partitions, job->partitions / writers + 1)
               : job->partitions;
}

static gdouble predict_parquet_memory(const BallastRequest *request, gdouble open, gdouble bytes)
{
    gdouble dictionaries =
        request->parquet_texts * BALLAST_PARQUET_TEXTS_BYTES +
        (request->parquet_columns - request->parquet_texts) * BALLAST_PARQUET_NUMBERS_BYTES;
    return open * (BALLAST_PARQUET_FILE_BYTES +
                   request->parquet_columns * BALLAST_OPEN_ENCODER_BYTES) +
           MIN(open * request->writer_memory, bytes) +
           MIN(open * dictionaries, bytes * BALLAST_PARQUET_DICTIONARY_FACTOR);
}

gdouble ballast_predict_writer_memory(const BallastRequest *request, gdouble open, gdouble bytes)
{
    if (request->parquet_columns > 0)
        return predict_parquet_memory(request, open, bytes);
    gdouble columns = request->orc_columns;
    gdouble stripe = request->writer_memory;
    gdouble buffers =
        columns > 0 ? MIN(columns * BALLAST_OPEN_STREAMS_BYTES, stripe * BALLAST_OPEN_STRIPE_SHARE)
                    : BALLAST_OPEN_FILE_BYTES;
    gdouble encoders =
        columns * BALLAST_OPEN_ENCODER_BYTES + request->orc_texts * BALLAST_OPEN_DICTIONARY_BYTES;
    return MIN(open * stripe, open * buffers + bytes) + open * encoders;
}

void ballast_predict_unrouted(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastPlan *plan = &candidate->plan;
    BallastRouteInput input = job->load;
    input.reducers = ballast_predict_writers(job->request, plan);
    g_autofree gdouble *loads = NULL;
    if (ballast_plan_hashes_keys(plan)) {
        input.buckets = plan->shape == BALLAST_SHAPE_SORTED ? input.buckets : 0;
        loads = g_new(gdouble, input.reducers);
        ballast_route_predict_hashed(&input, loads);
    }
    ballast_candidate_set_writers(candidate, input.reducers, loads, ballast_job_bytes(job));
    candidate->write.files = loads || job->load.buckets > 0
                                 ? job->partitions * MAX(job->load.buckets, 1)
                                 : input.reducers * ballast_predict_open_files(job, plan);
}

gdouble ballast_predict_load_millis(const BallastJob *job, gdouble partitions, gdouble files)
{
    gdouble threads = CLAMP(job->request->hive.load_threads, 1, MAX(partitions, 1));
    return job->costs.of[BALLAST_COST_LOAD] * (partitions * BALLAST_LOAD_MILLIS_PER_PARTITION +
                                               files * BALLAST_LOAD_MILLIS_PER_FILE / threads);
}

gdouble ballast_predict_span_bytes(const BallastRequest *request)
{
    return MIN(request->hive.sort_bytes * BALLAST_SPAN_SORT_SHARE, BALLAST_MOST_SPAN_BYTES) /
           request->senders_beside;
}

gboolean ballast_predict_sizes_pools(const BallastRequest *request)
{
    if (request->remote || (request->overwrites && !request->in_place))
        return FALSE;
    return MIN(request->hive.load_threads, request->hive.move_threads) >= BALLAST_HIVES_POOL;
}
