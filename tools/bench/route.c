/* Does routing scale? Ten times the cells may take MAX_RATIO times as long. Both sizes are timed
 * in turn in one run, so the verdict holds on any machine. Use a build without sanitizers. */
#include "route/route.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define SMALL 10000
#define LARGE 100000
#define REDUCERS 1000
#define RUNS 9
#define MAX_RATIO 15.0
#define MAX_MEGABYTES 50.0

/* Shuffled, so that the sort has its work to do. The mean cell has 10 MB. */
static gdouble *zipf_new(guint cells, guint partitions, gdouble exponent)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gdouble *bytes = g_new0(gdouble, partitions);
    gdouble sum = 0;
    for (guint p = 0; p < partitions; p++)
        sum += pow(p + 1, -exponent);
    for (guint p = 0; p < partitions; p++) {
        gint other = g_rand_int_range(random, 0, (gint)p + 1);
        bytes[p] = bytes[other];
        bytes[other] = 1e7 * cells * pow(p + 1, -exponent) / sum;
    }
    return bytes;
}

/* Processor time, which other programs on the machine disturb less than the wall clock. */
static gdouble now_millis(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return (gdouble)now.tv_sec * 1e3 + (gdouble)now.tv_nsec / 1e6;
}

static gdouble time_route(guint cells, guint buckets, gdouble exponent, gdouble *balance)
{
    guint partitions = cells / MAX(buckets, 1);
    g_autofree gdouble *bytes = zipf_new(cells, partitions, exponent);
    BallastRouteInput input = {.bytes = bytes,
                               .partitions = partitions,
                               .buckets = buckets,
                               .spread = TRUE,
                               .reducers = REDUCERS,
                               .file_cost = 65536,
                               .max_cells = cells};
    gdouble start = now_millis();
    g_autoptr(BallastRouting) routing = ballast_route(&input);
    gdouble millis = now_millis() - start;
    *balance = routing->busiest / routing->bound;
    return millis;
}

static int ascending(const void *left, const void *right)
{
    const gdouble *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

static gdouble median(gdouble millis[RUNS])
{
    qsort(millis, RUNS, sizeof(gdouble), ascending);
    return millis[RUNS / 2];
}

static gboolean scales(guint buckets, gdouble exponent)
{
    gdouble small[RUNS], large[RUNS], small_balance, large_balance;
    for (guint run = 0; run < RUNS; run++) {
        small[run] = time_route(SMALL, buckets, exponent, &small_balance);
        large[run] = time_route(LARGE, buckets, exponent, &large_balance);
    }
    gdouble ratio = median(large) / median(small);
    g_print("%-8s  %4.1f  %9.2f ms  %10.2f ms  %5.1f  %.3f, %.3f\n",
            buckets ? "bucketed" : "spread", exponent, median(small), median(large), ratio,
            small_balance, large_balance);
    return ratio <= MAX_RATIO;
}

/* Not getrusage(): its peak survives exec, so it would report that of Meson. NaN if unknown. */
static gdouble peak_megabytes(void)
{
    g_autofree gchar *status = NULL;
    if (!g_file_get_contents("/proc/self/status", &status, NULL, NULL))
        return NAN;
    const gchar *line = strstr(status, "VmHWM:");
    return line ? g_ascii_strtod(line + strlen("VmHWM:"), NULL) * 1024 / 1e6 : NAN;
}

int main(void)
{
    g_print("%d reducers, medians of %d\n", REDUCERS, RUNS);
    g_print("table     Zipf  %6d cells  %7d cells  ratio  busiest / bound\n", SMALL, LARGE);
    /* At exponent 1 the largest bucket is the bound, and packing is easy. At 0.3 it is not. */
    gboolean passed = scales(8, 1);
    passed &= scales(8, 0.3);
    passed &= scales(0, 1);
    passed &= scales(0, 0.3);

    gdouble megabytes = peak_megabytes();
    g_print("peak RSS: %.1f MB\n", megabytes);
    if (passed && megabytes <= MAX_MEGABYTES)
        return EXIT_SUCCESS;
    g_printerr("over the limit: a ratio of %.0f, or %.0f MB\n", MAX_RATIO, MAX_MEGABYTES);
    return EXIT_FAILURE;
}
