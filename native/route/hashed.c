/* Predicts the reducers' loads in stock Hive, which hashes each cell to a reducer. Hive's hash
 * needs the keys, and this folder has only their sizes. So the prediction is the mean of a few
 * trials that place the cells at random, and any one statement may fare better or worse. */
#include <stdlib.h>

#include "input.h"

#define MAX_TRIALS 64
#define MAX_WORK (1U << 18) /* cells and reducers over all trials; one trial always runs */

/* A 64-bit linear congruential generator. GRand would do, but the environment can change its
 * sequence. Only the high bits are used: the low ones have short periods. */
static guint next_reducer(guint64 *state, guint reducers)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (guint)(((*state >> 32) * reducers) >> 32);
}

static gint compare_loads(const void *left, const void *right)
{
    gdouble a = *(const gdouble *)left;
    gdouble b = *(const gdouble *)right;
    return (a < b) - (a > b);
}

void ballast_loads_sort(gdouble *loads, guint count)
{
    qsort(loads, count, sizeof *loads, compare_loads);
}

gdouble ballast_route_predict_hashed(const BallastRouteInput *input, gdouble *loads)
{
    guint reducers = ballast_reducers_clamp(input->reducers);
    guint width = MAX(input->buckets, 1);
    /* With more than BALLAST_MAX_CELLS cells, only `thrown` buckets of each partition are placed at
     * random. The bytes of the others are shared evenly among the reducers. */
    guint thrown = CLAMP(BALLAST_MAX_CELLS / MAX(input->partitions, 1), 1, width);
    gdouble even = ballast_bytes_clamp(input->unforeseen_bytes);
    for (guint p = 0; thrown < width && p < input->partitions; p++)
        even += ballast_bytes_clamp(input->bytes[p]) / width * (width - thrown);

    guint64 work = (guint64)input->partitions * thrown + reducers;
    guint trials = (guint)CLAMP(MAX_WORK / work, 1, MAX_TRIALS);
    guint64 state = 1;
    g_autofree gdouble *sums = g_new0(gdouble, reducers);
    for (guint trial = 0; trial < trials; trial++) {
        g_autofree gdouble *load = g_new0(gdouble, reducers);
        for (guint p = 0; p < input->partitions; p++) {
            gdouble bytes = ballast_bytes_clamp(input->bytes[p]) / width;
            for (guint bucket = 0; bucket < thrown; bucket++)
                load[next_reducer(&state, reducers)] += bytes;
        }
        ballast_loads_sort(load, reducers);
        for (guint r = 0; r < reducers; r++)
            sums[r] += load[r];
    }
    for (guint r = 0; loads && r < reducers; r++)
        loads[r] = sums[r] / trials + even / reducers;
    return sums[0] / trials + even / reducers;
}
