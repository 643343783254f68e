#include "gain.h"

#include <math.h>

#include "decide/costs.h"
#include "decide/predict.h"

static gboolean hashes_keys(const BallastRequest *request)
{
    return request->stock.shape == BALLAST_SHAPE_SORTED ||
           request->stock.shape == BALLAST_SHAPE_DISTRIBUTED;
}

/* Hive sizes each branch's reducers by its input, unless buckets or the user fix the count. */
static guint count_reducers(const BallastDecision *decision, gdouble share)
{
    const BallastRequest *request = decision->request;
    gdouble whole = hashes_keys(request) ? request->stock.reducers
                                         : ballast_decision_bytes(decision) /
                                               MAX(request->hive.bytes_per_reducer, 1);
    gdouble reducers = request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED ? request->stock.reducers
                       : request->hive.user_reducers > 0 ? request->hive.user_reducers
                                                         : ceil(whole * share);
    return (guint)CLAMP(reducers, 1, BALLAST_MAX_REDUCERS);
}

static void add_branch(GArray *shares, const BallastDecision *decision, const BallastRange *range)
{
    const BallastRequest *request = decision->request;
    guint reducers = count_reducers(decision, range->share);
    guint first = shares->len;
    gdouble *loads = &g_array_index(g_array_set_size(shares, first + reducers), gdouble, first);
    g_autofree gdouble *rows = g_new(gdouble, range->parts->len);
    gdouble total = G_MINDOUBLE;
    for (guint i = 0; i < range->parts->len; i++) {
        rows[i] = ((const BallastPart *)range->parts->pdata[i])->rows;
        total += rows[i];
    }
    gboolean locked = request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED;
    BallastRouteInput input = {.bytes = rows,
                               .partitions = range->parts->len,
                               .buckets = request->buckets,
                               .reducers = reducers};
    if (!locked)
        ballast_route_predict_hashed(&input, loads);
    for (guint i = 0; i < reducers; i++)
        loads[i] = range->share * (locked ? 1.0 / reducers : loads[i] / total);
}

BallastGain ballast_gain_predict(const BallastDecision *decision, const BallastRanges *ranges,
                                 gboolean shuffles)
{
    const BallastRequest *request = decision->request;
    g_auto(BallastLoad) load;
    ballast_load_init(&load, decision);
    /* A plan that cannot be routed has no prediction yet. */
    BallastDecision copy = *decision;
    copy.stock = (BallastPrediction){0};
    ballast_predict_stock(&copy, &load);
    g_autofree gdouble *stock_shares = copy.stock.shares;

    gboolean fixed = ballast_request_fixed_reducers(request) > 0;
    gdouble slots = fixed ? 0 : request->hive.slots;
    gdouble before = ballast_predict_time(&copy.stock, &load, slots);
    BallastGain gain = {copy.stock.writers, stock_shares[0], 1, 0, FALSE, "neither"};
    if (shuffles || hashes_keys(request)) {
        g_autoptr(GArray) shares = g_array_new(FALSE, TRUE, sizeof(gdouble));
        for (guint i = 0; i < ranges->list->len; i++)
            add_branch(shares, decision, ballast_ranges_at(ranges, i));
        BallastPrediction split = {shares->len, (gdouble *)shares->data,
                                   load.partitions * MAX(request->buckets, 1)};
        ballast_loads_sort(split.shares, split.writers);
        gboolean adds_shuffle = !hashes_keys(request) && request->buckets == 0;
        gain.reducers = split.writers;
        gain.busiest = split.shares[0];
        gain.split = before / ballast_predict_time(&split, &load, slots) /
                     (adds_shuffle ? 1 + BALLAST_SHUFFLE_COST : 1);
    }
    if (decision->worthwhile && decision->routed.writers > 0)
        gain.routing = before / ballast_predict_time(&decision->routed, &load, slots);
    gain.worthwhile =
        gain.split >= (request->settings.min_bytes > 0 ? BALLAST_LEAST_GAIN : BALLAST_ANY_GAIN);
    if (gain.worthwhile && gain.split > gain.routing * BALLAST_ANY_GAIN)
        gain.better = "split";
    else if (gain.routing > 0)
        gain.better = "routing";
    return gain;
}
