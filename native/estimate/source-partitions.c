/*
 * Evidence for keys that are computed from the source's own partition keys: the row counts of the
 * source partitions that are read, mapped through the keys' expressions.
 */
#include "evidence.h"
#include "mapping.h"

static void add_row(BallastMapping *mapping, const BallastFacts *facts, const BallastSource *source,
                    GStrv values, gdouble weight)
{
    for (guint i = 0; i < source->columns->len; i++) {
        guint place = (guint)ballast_source_column(source, i)->partition;
        gboolean null = place >= g_strv_length(values) ||
                        g_str_equal(values[place], facts->request->hive.default_partition);
        ballast_mapping_add_value(mapping, null ? NULL : values[place]);
    }
    ballast_mapping_end_row(mapping, weight);
}

/* Returns how many partitions have neither a count nor a size. Each is taken to be average. */
static guint add_partitions(BallastMapping *mapping, const BallastFacts *facts,
                            const BallastSource *source, const BallastSourceSize *size)
{
    guint unknown = 0;
    for (guint i = 0; i < size->partitions->len; i++) {
        const BallastPartition *partition = g_ptr_array_index(size->partitions, i);
        const BallastCounts *counts = &partition->counts;
        gdouble rows = size->rows / size->partitions->len;
        if (counts->accurate && counts->rows >= 0 && (counts->rows > 0 || counts->bytes <= 0))
            rows = (gdouble)counts->rows;
        else if (counts->bytes > 0)
            rows = (gdouble)counts->bytes / size->row_bytes;
        else
            unknown++;
        if (rows > 0)
            add_row(mapping, facts, source, partition->values, rows);
    }
    return unknown;
}

static BallastProfile *estimate(BallastFacts *facts, const BallastSource *source, GError **error)
{
    gboolean constant = source->columns->len == 0;
    for (guint i = 0; i < source->columns->len; i++) {
        if (ballast_source_column(source, i)->partition < 0 || source->temporary)
            return ballast_no_evidence(error, "%s.%s is not partitioned by the key", source->db,
                                       source->table);
    }
    const BallastSourceSize *size = ballast_facts_get_size(facts, source, error);
    if (!size)
        return NULL;

    g_auto(BallastMapping) mapping;
    ballast_mapping_init(&mapping);
    gdouble confidence = size->fresh || constant ? 1 : 0.85;
    if (constant)
        ballast_mapping_end_row(&mapping, size->rows);
    else if (add_partitions(&mapping, facts, source, size) > size->partitions->len / 10)
        confidence = 0.3;

    g_autoptr(BallastProfile) profile = ballast_profile_new("source-partitions", confidence);
    if (!ballast_mapping_run(&mapping, facts, source, profile, error))
        return NULL;
    gdouble count = profile->parts->len;
    profile->count = (BallastCount){source->filtered ? 0 : count, count, count};
    profile->complete = TRUE;
    profile->rows_doubt = size->counted ? NULL : BALLAST_NO_ROW_COUNT;
    profile->origin =
        constant ? g_strdup("the key is a constant")
                 : g_strdup_printf("from the %s of %u source partitions",
                                   size->counted ? "row counts" : "sizes", size->partitions->len);
    ballast_profile_finish(profile, profile->rows);
    return g_steal_pointer(&profile);
}

const BallastEvidence ballast_evidence_source_partitions = {.of_source = estimate};
