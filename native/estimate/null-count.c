/*
 * Evidence from a column's NULL count: the one hot key that ordinary column statistics show.
 * Nothing is known of the other rows, so they are taken to be even. Where the column's range is
 * short enough to enumerate, its values are listed too, because even a few hundred equal partitions
 * hash unevenly.
 */
#include <math.h>

#include "evidence.h"
#include "mapping.h"

#define LEAST_SHARE 0.01
#define MAX_RANGE 10000

/* Returns FALSE if the values cannot be listed, or if most of the range is unused. */
static gboolean add_range(BallastMapping *mapping, const BallastColumn *column,
                          const GPtrArray *stats, gdouble rows)
{
    gboolean date = g_str_equal(column->type, "date");
    gdouble low = INFINITY;
    gdouble high = -INFINITY;
    gdouble distinct = 0;
    for (guint i = 0; i < stats->len; i++) {
        const BallastColumnStats *one = g_ptr_array_index(stats, i);
        distinct += (gdouble)MAX(one->distinct, 0);
        low = one->has_range ? MIN(low, one->low) : low;
        high = one->has_range ? MAX(high, one->high) : high;
    }
    gdouble width = high - low + 1;
    if (!(date || ballast_type_is_integer(column->type)) ||
        !(width >= 1 && width <= MIN(MAX_RANGE, 2 * distinct)))
        return FALSE;
    for (guint i = 0; i < (guint)width; i++)
        ballast_mapping_add_number(mapping, column, (low + i) * (date ? 86400 : 1), rows / width);
    return TRUE;
}

static BallastProfile *estimate(BallastFacts *facts, const BallastSource *source, GError **error)
{
    BallastOnlyColumn only;
    if (!ballast_mapping_only_column(facts, source, &only, error))
        return NULL;
    gdouble nulls = 0;
    for (guint i = 0; i < only.stats->len; i++)
        nulls += (gdouble)MAX(((BallastColumnStats *)only.stats->pdata[i])->nulls, 0);
    if (!only.size->counted || nulls <= LEAST_SHARE * only.size->rows || nulls > only.size->rows)
        return ballast_no_evidence(error, "the statistics of %s show no skew", only.column->name);

    g_autoptr(BallastProfile) profile =
        ballast_profile_new("null-count", only.size->fresh ? 0.55 : 0.4);
    g_auto(BallastMapping) mapping;
    ballast_mapping_init(&mapping);
    ballast_mapping_add_null(&mapping, nulls);
    if (!add_range(&mapping, only.column, only.stats, only.size->rows - nulls))
        profile->rows = profile->unforeseen_rows = only.size->rows - nulls;
    if (!ballast_mapping_run(&mapping, facts, source, profile, error))
        return NULL;
    if (nulls < only.size->rows / 2)
        profile->shares_doubt = "statistics count the NULLs, but not the rows of any other value";
    profile->count = (BallastCount){0, profile->parts->len, INFINITY};
    profile->origin = g_strdup_printf("from the NULL count of %s", only.column->name);
    ballast_profile_finish(profile, profile->rows);
    return g_steal_pointer(&profile);
}

const BallastEvidence ballast_evidence_null_count = {.of_source = estimate};
