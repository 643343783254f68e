#include "load.h"

#include <math.h>

/* The partitions' statistics may add up to this share more or less than Hive's count of rows. */
#define COUNTING_ERROR 0.1

/* One way to tell how many rows the insert wrote to a partition. */
typedef gdouble Measure(const BallastWrittenPartition *partition);

static gdouble measure_all(const BallastWrittenPartition *partition)
{
    return partition->rows;
}

static gdouble measure_new(const BallastWrittenPartition *partition)
{
    return partition->replaced ? partition->rows : MAX(partition->rows - partition->rows_before, 0);
}

static gdouble add_up(const GArray *partitions, Measure *measure)
{
    gdouble sum = 0;
    for (guint i = 0; i < partitions->len; i++)
        sum += measure(&g_array_index(partitions, BallastWrittenPartition, i));
    return sum;
}

/*
 * Hive 3 does not show a hook what a partition held before. So both measures are tried, and the one
 * is chosen that adds up to Hive's own count of the rows.
 */
static Measure *choose_measure(const GArray *partitions, gdouble rows)
{
    Measure *const measures[] = {measure_new, measure_all};
    for (gsize i = 0; i < G_N_ELEMENTS(measures); i++) {
        gdouble sum = add_up(partitions, measures[i]);
        if (rows > 0 ? fabs(sum - rows) <= COUNTING_ERROR * rows : i == 0 && sum > 0)
            return measures[i];
    }
    return NULL;
}

static gint largest_first(gconstpointer left, gconstpointer right)
{
    gdouble a = ((const BallastPastKey *)left)->rows;
    gdouble b = ((const BallastPastKey *)right)->rows;
    return (a < b) - (a > b);
}

static void clear_key(gpointer key)
{
    g_strfreev(((BallastPastKey *)key)->values);
}

GArray *ballast_load_new_keys(void)
{
    GArray *keys = g_array_new(FALSE, FALSE, sizeof(BallastPastKey));
    g_array_set_clear_func(keys, clear_key);
    return keys;
}

BallastPastLoad ballast_load_measure(const GArray *partitions, guint dynamic, gdouble rows)
{
    Measure *measure = choose_measure(partitions, rows);
    if (!measure)
        return (BallastPastLoad){0};
    BallastPastLoad load = {.rows = add_up(partitions, measure), .keys = ballast_load_new_keys()};
    for (guint i = 0; i < partitions->len; i++) {
        const BallastWrittenPartition *partition =
            &g_array_index(partitions, BallastWrittenPartition, i);
        guint length = g_strv_length(partition->values);
        gdouble written = measure(partition);
        if (written <= 0 || length < dynamic)
            continue;
        BallastPastKey key = {.rows = written,
                              .bytes = partition->bytes * written / partition->rows,
                              .values = g_strdupv(partition->values + length - dynamic)};
        g_array_append_val(load.keys, key);
        load.written_bytes += key.bytes;
    }
    load.partitions = load.keys->len;
    g_array_sort(load.keys, largest_first);
    return load;
}
