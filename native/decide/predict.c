#include "predict.h"

#include <math.h>

#include "costs.h"

#define UNKNOWN_PARTITIONS 100
#define MAX_EQUAL_PARTS 10000

void ballast_load_init(BallastLoad *self, const BallastDecision *decision)
{
    const BallastProfile *profile = decision->estimate.profile;
    const BallastCount *count = &decision->estimate.count;
    gdouble total = ballast_decision_bytes(decision);
    gdouble partitions = count->likely > 0 ? count->likely : MIN(count->most, UNKNOWN_PARTITIONS);
    guint listed = profile ? profile->parts->len : (guint)CLAMP(partitions, 1, MAX_EQUAL_PARTS);
    gdouble per_row = profile && profile->rows > 0 ? total / profile->rows : 0;
    gdouble *bytes = g_new(gdouble, listed + 1);
    for (guint i = 0; i < listed; i++)
        bytes[i] = profile ? ballast_profile_part(profile, i)->rows * per_row : total / listed;

    self->total = total;
    self->partitions = MAX(partitions, profile && profile->any_value ? 1 : listed);
    self->input = (BallastRouteInput){
        .bytes = bytes,
        .partitions = listed,
        .unforeseen_bytes = profile ? profile->unforeseen_rows * per_row : 0,
        .buckets = decision->request->buckets,
        .file_cost = (gdouble)decision->request->settings.file_cost,
        .max_cells = BALLAST_MAX_LISTED_CELLS,
    };
}

void ballast_load_clear(BallastLoad *self)
{
    g_free((gdouble *)self->input.bytes);
}

/* On so many slots, or on any number for 0. */
static gdouble count_mappers(const BallastRequest *request, gdouble slots)
{
    gdouble splits = ceil(request->input_bytes / MAX(request->hive.split_bytes, 1));
    /* Tez groups splits, but not past a gigabyte. */
    gdouble groups =
        MAX(floor(slots * BALLAST_MAPPER_WAVES), ceil(request->input_bytes / (1 << 30)));
    return CLAMP(slots > 0 ? MIN(splits, groups) : splits, 1, BALLAST_MAX_REDUCERS);
}

guint ballast_predict_writers(const BallastRequest *request, const BallastPlan *plan)
{
    return plan->shape == BALLAST_SHAPE_MAP_ONLY
               ? (guint)count_mappers(request, request->hive.slots)
               : (guint)CLAMP(plan->reducers, 1, BALLAST_MAX_REDUCERS);
}

guint ballast_predict_feeders(const BallastRequest *request)
{
    BallastShape shape = request->feeders > 0 ? BALLAST_SHAPE_FUSED : BALLAST_SHAPE_MAP_ONLY;
    return ballast_predict_writers(request, &(BallastPlan){shape, request->feeders});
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

gdouble ballast_predict_writer_memory(const BallastRequest *request, gdouble open, gdouble bytes)
{
    gdouble columns = request->orc_columns;
    gdouble stripe = request->writer_memory;
    gdouble buffers =
        columns > 0 ? MIN(columns * BALLAST_OPEN_STREAMS_BYTES, stripe * BALLAST_OPEN_STRIPE_SHARE)
                    : BALLAST_OPEN_FILE_BYTES;
    gdouble encoders =
        columns * BALLAST_OPEN_ENCODER_BYTES + request->orc_texts * BALLAST_OPEN_DICTIONARY_BYTES;
    return MIN(open * stripe, open * buffers + bytes) + open * encoders;
}

gdouble ballast_predict_open_files(const BallastDecision *decision, gdouble partitions)
{
    const BallastRequest *request = decision->request;
    gdouble writers = ballast_predict_writers(request, &request->stock);
    /* A mapper reads neighbouring source partitions, so it meets few of the keys made from them. */
    return request->stock.shape == BALLAST_SHAPE_MAP_ONLY && ballast_predict_follows_source(request)
               ? MIN(partitions, partitions / writers + 1)
               : partitions;
}

static void set_shares(BallastPrediction *prediction, guint writers, const gdouble *loads,
                       gdouble total)
{
    g_free(prediction->shares);
    prediction->writers = writers;
    prediction->shares = g_new(gdouble, writers);
    for (guint i = 0; i < writers; i++)
        prediction->shares[i] = loads ? loads[i] / total : 1.0 / writers;
    ballast_loads_sort(prediction->shares, writers);
}

void ballast_predict_stock(BallastDecision *decision, const BallastLoad *load)
{
    const BallastRequest *request = decision->request;
    BallastShape shape = request->stock.shape;
    BallastRouteInput input = load->input;
    input.reducers = ballast_predict_writers(request, &request->stock);
    g_autofree gdouble *loads = NULL;
    if (shape == BALLAST_SHAPE_SORTED || shape == BALLAST_SHAPE_DISTRIBUTED) {
        input.buckets = shape == BALLAST_SHAPE_SORTED ? input.buckets : 0;
        loads = g_new(gdouble, input.reducers);
        ballast_route_predict_hashed(&input, loads);
    }
    set_shares(&decision->stock, input.reducers, loads, load->total);
    decision->stock.files =
        loads || request->buckets > 0
            ? load->partitions * MAX(request->buckets, 1)
            : input.reducers * ballast_predict_open_files(decision, load->partitions);
}

/* Rows that may not be cut reach a partition's pieces a whole feeder at a time. Returns the count
 * of pieces that then get none. */
static guint round_to_feeders(const BallastDecision *decision, const BallastLoad *load,
                              gdouble *loads)
{
    const BallastRouting *routing = decision->routing;
    gdouble feeders = ballast_predict_feeders(decision->request);
    guint empty = 0;
    for (guint part = 0; part < load->input.partitions; part++) {
        gdouble start = 0;
        for (guint32 i = routing->first[part]; i < routing->first[part + 1]; i++) {
            gdouble share = (gdouble)routing->pieces[i].share / BALLAST_SHARE_UNITS;
            gdouble whole = round((start + share) * feeders) - round(start * feeders);
            gdouble *held = &loads[routing->pieces[i].reducer];
            *held = MAX(*held + (whole / feeders - share) * load->input.bytes[part], 0);
            empty += whole == 0;
            start += share;
        }
    }
    return empty;
}

void ballast_predict_routed(BallastDecision *decision, const BallastLoad *load)
{
    const BallastRouting *routing = decision->routing;
    gdouble unlisted = load->partitions - load->input.partitions;
    g_autofree gdouble *loads = g_memdup2(routing->load, routing->reducers * sizeof(gdouble));
    gdouble empty =
        decision->spread && decision->request->no_cut ? round_to_feeders(decision, load, loads) : 0;
    set_shares(&decision->routed, routing->reducers, loads, load->total);
    decision->routed.files =
        MAX(routing->files - empty + unlisted * MAX(load->input.buckets, 1), 1);
}

gdouble ballast_predict_slots(const BallastRequest *request)
{
    return ballast_request_fixed_reducers(request) > 0 ? 0 : request->hive.slots;
}

gdouble ballast_predict_time(const BallastPrediction *prediction, const BallastLoad *load,
                             gdouble slots)
{
    gdouble files = prediction->files * load->input.file_cost;
    gdouble running = slots > 0 ? MIN(slots, prediction->writers) : prediction->writers;
    gdouble time = (load->total + files) / running;
    /* Of the largest k * running + 1 tasks, some slot runs k + 1. */
    for (guint task = 0, waves = 1; task < prediction->writers;
         task += (guint)ceil(running), waves++)
        time = MAX(time,
                   waves * (prediction->shares[task] * load->total + files / prediction->writers));
    return time;
}

gdouble ballast_predict_job(const BallastRequest *request, BallastShape shape,
                            const BallastPrediction *writers, const BallastLoad *load)
{
    gdouble slots = ballast_predict_slots(request);
    /* A fixed reducer count is judged as if slots were no limit, for the mappers too. Where they
     * write, their count is the one that the files were predicted for. */
    gboolean write = request->stock.shape == BALLAST_SHAPE_MAP_ONLY;
    gdouble mappers = count_mappers(request, write ? request->hive.slots : slots);
    /* The count of mappers is a guess, so their waves are not modelled. */
    gdouble running = slots > 0 ? MIN(slots, mappers) : mappers;
    gdouble read = request->input_bytes * BALLAST_READ_COST;
    if (shape == BALLAST_SHAPE_MAP_ONLY)
        return (read + load->total * (1 - BALLAST_RECEIVE_COST) +
                writers->files * load->input.file_cost) /
               running;
    gboolean by_bucket = shape == BALLAST_SHAPE_SORTED && request->buckets > 0;
    BallastLoad written = *load;
    written.total *= by_bucket ? 1 + BALLAST_BUCKET_RECEIVE_COST : 1;
    gdouble sent = load->total * (BALLAST_SEND_COST + (by_bucket ? BALLAST_BUCKET_SEND_COST : 0));
    /* The reducers that wrote the table stay, to feed the shuffle that is added. */
    gdouble fed = 0;
    if (shape == BALLAST_SHAPE_SORTED && request->stock.shape == BALLAST_SHAPE_FUSED) {
        gdouble feeders = ballast_predict_writers(request, &request->stock);
        fed = load->total * BALLAST_SHUFFLE_COST / (slots > 0 ? MIN(slots, feeders) : feeders);
    }
    return (read + sent) / running + fed + ballast_predict_time(writers, &written, slots);
}

gdouble ballast_predict_load_millis(const BallastRequest *request, gdouble partitions,
                                    gdouble files)
{
    gdouble threads = CLAMP(request->hive.load_threads, 1, MAX(partitions, 1));
    return partitions * BALLAST_LOAD_MILLIS_PER_PARTITION +
           files * BALLAST_LOAD_MILLIS_PER_FILE / threads;
}
