/* Hive 4's KLL histogram of a number or a date, mapped through the keys' expressions. */
#include <math.h>

#include "base/error.h"
#include "evidence.h"
#include "kll.h"
#include "mapping.h"

#define EXACT_IN_FLOAT 16777216.0
#define MAX_ITEMS 100000

/* Returns FALSE if a value is a whole number that a float may have rounded, as it does yyyymmdd. */
static gboolean add_items(BallastMapping *mapping, const BallastColumn *column, const GArray *items)
{
    gboolean exact = TRUE;
    for (guint i = 0; i < items->len; i++) {
        const BallastKllItem *item = &g_array_index(items, BallastKllItem, i);
        if (!g_str_equal(column->type, "date") && fabs(item->value) > EXACT_IN_FLOAT)
            exact = FALSE;
        ballast_mapping_add_number(mapping, column, item->value, (gdouble)item->weight);
    }
    return exact;
}

static BallastProfile *estimate(BallastFacts *facts, const BallastSource *source, GError **error)
{
    BallastOnlyColumn only;
    if (!ballast_mapping_only_column(facts, source, &only, error))
        return NULL;

    g_auto(BallastMapping) mapping;
    ballast_mapping_init(&mapping);
    gboolean exact = TRUE;
    for (guint i = 0; i < only.stats->len; i++) {
        const BallastColumnStats *one = g_ptr_array_index(only.stats, i);
        g_autoptr(GArray) items = one->histogram ? ballast_kll_read(one->histogram, NULL) : NULL;
        if (!items || mapping.weights->len > MAX_ITEMS)
            return ballast_no_evidence(error, "%s has no usable histogram", only.column->name);
        exact = add_items(&mapping, only.column, items) && exact;
        ballast_mapping_add_null(&mapping, (gdouble)one->nulls);
    }
    for (guint key = 0; !exact && key < facts->request->keys->len; key++) {
        if (source->traces[key].plain)
            return ballast_no_evidence(error, "%s is too precise for a histogram",
                                       only.column->name);
    }

    g_autoptr(BallastProfile) profile =
        ballast_profile_new("histogram", exact && only.size->fresh ? 0.75 : 0.5);
    if (!ballast_mapping_run(&mapping, facts, source, profile, error))
        return NULL;
    /*
     * A partition seen once counts as a sign of unforeseen keys. The NULL count is a single
     * observation but an exact one, so any partition with over 1% of the rows gets a second.
     */
    for (guint i = 0; i < profile->parts->len; i++) {
        BallastPart *part = g_ptr_array_index(profile->parts, i);
        part->seen += part->rows > profile->rows / 100;
    }
    ballast_profile_expect_unforeseen(profile);
    profile->count = (BallastCount){0, profile->parts->len, INFINITY};
    profile->origin = g_strdup_printf("from the histogram of %s", only.column->name);
    ballast_profile_finish(profile, profile->bytes / only.size->row_bytes);
    return g_steal_pointer(&profile);
}

const BallastEvidence ballast_evidence_histogram = {.of_source = estimate};
