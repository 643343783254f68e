/* How many partitions there will be, from the distinct counts of the keys' columns. */
#include <math.h>

#include "evidence.h"
#include "mapping.h"

/* Hive counts distinct values with HyperLogLog, to within a few percent. */
#define DISTINCT_ERROR 0.1

static const BallastCount UNKNOWN = {0, 0, INFINITY};

static BallastCount count_partition_values(const BallastSourceSize *size, gint place)
{
    g_autoptr(GHashTable) values = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < size->partitions->len; i++) {
        GStrv all = ((BallastPartition *)size->partitions->pdata[i])->values;
        if ((guint)place < g_strv_length(all))
            g_hash_table_add(values, all[place]);
    }
    gdouble count = g_hash_table_size(values);
    return count > 0 ? (BallastCount){count, count, count} : UNKNOWN;
}

/*
 * A column's distinct values, from its statistics in each source partition. The partitions may have
 * all their values in common, or none, so the count lies between the largest and the sum.
 */
static BallastCount count_data_values(const GPtrArray *stats, const gchar *type, gboolean fresh)
{
    gdouble largest = 0;
    gdouble sum = 0;
    gdouble low = INFINITY;
    gdouble high = -INFINITY;
    gboolean ranged = ballast_type_is_integer(type) || g_str_equal(type, "date");
    gboolean nulls = FALSE;
    for (guint i = 0; i < stats->len; i++) {
        const BallastColumnStats *one = g_ptr_array_index(stats, i);
        if (one->distinct < 0)
            return UNKNOWN;
        largest = MAX(largest, (gdouble)one->distinct);
        sum += (gdouble)one->distinct;
        nulls = nulls || one->nulls > 0;
        ranged = ranged && one->has_range && one->low <= one->high;
        low = MIN(low, one->low);
        high = MAX(high, one->high);
    }
    gdouble most = ceil(sum * (1 + DISTINCT_ERROR));
    most = (ranged ? MIN(most, high - low + 1) : most) + nulls;
    gdouble likely = MIN(largest + nulls, most);
    if (!fresh)
        return (BallastCount){0, likely, INFINITY};
    return (BallastCount){floor(likely * (1 - DISTINCT_ERROR)), likely, most};
}

static gboolean count_column(BallastFacts *facts, const BallastSource *source, guint index,
                             BallastCount *count, GError **error)
{
    const BallastColumn *column = ballast_source_column(source, index);
    const BallastSourceSize *size = ballast_facts_get_size(facts, source, error);
    if (!size)
        return FALSE;
    if (column->partition >= 0) {
        *count = count_partition_values(size, column->partition);
        return TRUE;
    }
    g_autoptr(GError) cause = NULL;
    const GPtrArray *stats = ballast_facts_get_column(facts, source, index, &cause);
    *count = stats ? count_data_values(stats, column->type, size->fresh) : UNKNOWN;
    return ballast_tolerate_absence(&cause, error);
}

/* Lowers `most` for a lone key such as floor(ts / 3600), by its column's range. */
static gboolean bound_steps(BallastFacts *facts, const BallastSource *source, gdouble *most,
                            GError **error)
{
    gdouble step = facts->request->keys->len == 1 ? source->traces[0].step : 0;
    if (step <= 0 || isinf(*most))
        return TRUE;
    g_autoptr(GError) cause = NULL;
    BallastOnlyColumn only;
    if (!ballast_mapping_only_column(facts, source, &only, &cause))
        return ballast_tolerate_absence(&cause, error);
    gdouble low = INFINITY;
    gdouble high = -INFINITY;
    for (guint i = 0; i < only.stats->len; i++) {
        const BallastColumnStats *one = g_ptr_array_index(only.stats, i);
        if (!one->has_range)
            return TRUE;
        low = MIN(low, one->low);
        high = MAX(high, one->high);
    }
    /* The range may begin and end in the middle of a step, and NULL makes one more partition. */
    if (ballast_type_is_integer(only.column->type) && low <= high)
        *most = MIN(*most, floor((high - low) / step) + 3);
    return TRUE;
}

/* The combinations of the keys in `mask`. An expression has at most as many values as its input. */
static gboolean count_source(BallastFacts *facts, const BallastSource *source, guint32 mask,
                             BallastCount *count, GError **error)
{
    guint64 used = 0;
    guint64 plain = 0;
    *count = UNKNOWN;
    for (guint key = 0; key < facts->request->keys->len; key++) {
        const BallastTrace *trace = &source->traces[key];
        if (!(mask >> key & 1))
            continue;
        if (!trace->traced)
            return TRUE;
        used |= trace->columns;
        plain |= trace->plain ? trace->columns : 0;
    }
    gboolean all_written = !source->filtered && source->relation == BALLAST_RELATION_SAME;
    *count = (BallastCount){0, 1, 1};
    for (guint i = 0; i < source->columns->len; i++) {
        BallastCount values;
        if (!(used >> i & 1))
            continue;
        if (!count_column(facts, source, i, &values, error))
            return FALSE;
        gboolean kept = (plain >> i & 1) != 0;
        count->least = kept && all_written ? MAX(count->least, values.least) : count->least;
        count->likely *= kept || values.likely == 1 ? values.likely : 0;
        count->most *= MAX(values.most, 1);
    }
    return bound_steps(facts, source, &count->most, error);
}

static gboolean count_keys(BallastFacts *facts, guint32 mask, BallastCount *count, GError **error)
{
    const BallastRequest *request = facts->request;
    gboolean known = TRUE;
    *count = request->sources->len > 0 ? (BallastCount){0, 0, 0} : UNKNOWN;
    for (guint i = 0; i < request->sources->len; i++) {
        BallastCount one;
        if (!count_source(facts, ballast_request_source(request, i), mask, &one, error))
            return FALSE;
        known = known && one.likely > 0;
        *count = (BallastCount){MAX(count->least, one.least), MAX(count->likely, one.likely),
                                count->most + one.most};
    }
    count->likely = known ? MIN(count->likely, 1e15) : 0;
    return TRUE;
}

gboolean ballast_count_from_columns(BallastFacts *facts, BallastCount *count, GError **error)
{
    return count_keys(facts, G_MAXUINT32, count, error);
}

BallastCount ballast_count_from_plan(const BallastRequest *request)
{
    const BallastSource *source =
        request->sources->len == 1 ? ballast_request_source(request, 0) : NULL;
    if (!source || source->analyzed_bytes != source->bytes)
        return UNKNOWN;
    BallastCount count = {0, 1, 1};
    for (guint key = 0; key < request->keys->len; key++) {
        if (!source->traces[key].plain)
            return UNKNOWN;
    }
    for (guint i = 0; i < source->columns->len; i++) {
        count.likely *= ballast_source_column(source, i)->values;
        count.most *= ceil(ballast_source_column(source, i)->values * (1 + DISTINCT_ERROR));
    }
    return count.likely > 0 ? count : UNKNOWN;
}

gboolean ballast_count_key(BallastFacts *facts, guint key, BallastCount *count, GError **error)
{
    return count_keys(facts, 1U << key, count, error);
}
