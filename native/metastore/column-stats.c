#include "metastore/column-stats.h"

#include "metastore/limits.h"

#include <math.h>

/* An "arm" is one member of the Thrift union, such as the statistics of a long. The arms have
 * fields of the same names but are different types, so these are macros. */
#define COUNT(arm, field) ((arm)->__isset_##field && (arm)->field >= 0 ? (arm)->field : -1)
#define BOUND(arm, field, to_double) ((arm)->__isset_##field ? to_double((arm)->field) : NAN)
#define SET_ORDERED(stats, arm, to_double)                                                         \
    set_ordered(stats, COUNT(arm, nulls), COUNT(arm, distinct), BOUND(arm, low, to_double),        \
                BOUND(arm, high, to_double), (arm)->histogram)

static gdouble from_long(gint64 value)
{
    return (gdouble)value;
}

static gdouble from_double(gdouble value)
{
    return value;
}

static gdouble from_time(const HmsTime *time)
{
    return time->__isset_since_epoch ? (gdouble)time->since_epoch : NAN;
}

static gdouble from_decimal(const HmsDecimal *decimal)
{
    const GByteArray *bytes = decimal->unscaled;
    if (!decimal->__isset_unscaled || !decimal->__isset_scale || bytes->len == 0 ||
        bytes->len > BALLAST_METASTORE_MAX_DECIMAL_BYTES)
        return NAN;

    gdouble unscaled = bytes->data[0] & 0x80 ? -1 : 0;
    for (guint i = 0; i < bytes->len; i++)
        unscaled = unscaled * 256 + bytes->data[i];
    gdouble power = pow(10, ABS(decimal->scale));
    return decimal->scale < 0 ? unscaled * power : unscaled / power;
}

static void set_ordered(BallastColumnStats *stats, gint64 nulls, gint64 distinct, gdouble low,
                        gdouble high, const GByteArray *histogram)
{
    stats->nulls = nulls;
    stats->distinct = distinct;
    stats->has_range = isfinite(low) && isfinite(high) && low <= high;
    if (stats->has_range) {
        stats->low = low;
        stats->high = high;
    }
    if (histogram != NULL && histogram->len > 0)
        stats->histogram = g_bytes_new(histogram->data, histogram->len);
}

static void set_boolean(BallastColumnStats *stats, const HmsBooleanStats *arm)
{
    stats->nulls = COUNT(arm, nulls);
    if (COUNT(arm, trues) >= 0 && COUNT(arm, falses) >= 0)
        stats->distinct = (arm->trues > 0) + (arm->falses > 0);
}

BallastColumnStats *ballast_column_stats_new(const HmsColumnStats *source)
{
    BallastColumnStats *stats = g_new(BallastColumnStats, 1);
    *stats = (BallastColumnStats){.column = g_strdup(source->column), .nulls = -1, .distinct = -1};

    /* The generated code allocates every arm of a union, so only the flags tell which one came. */
    const HmsAnyStats *any = source->stats;
    if (any->__isset_longs) {
        SET_ORDERED(stats, any->longs, from_long);
    } else if (any->__isset_doubles) {
        SET_ORDERED(stats, any->doubles, from_double);
    } else if (any->__isset_decimals) {
        SET_ORDERED(stats, any->decimals, from_decimal);
    } else if (any->__isset_dates) {
        SET_ORDERED(stats, any->dates, from_time);
    } else if (any->__isset_timestamps) {
        SET_ORDERED(stats, any->timestamps, from_time);
    } else if (any->__isset_booleans) {
        set_boolean(stats, any->booleans);
    } else if (any->__isset_strings) {
        stats->nulls = COUNT(any->strings, nulls);
        stats->distinct = COUNT(any->strings, distinct);
    } else if (any->__isset_binaries) {
        stats->nulls = COUNT(any->binaries, nulls);
    }
    return stats;
}

void ballast_column_stats_free(BallastColumnStats *stats)
{
    g_free(stats->column);
    g_bytes_unref(stats->histogram);
    g_free(stats);
}
