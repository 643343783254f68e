/*
 * partition-table: a query reads all of a large table, to keep a few values of a column that has
 * few. The table could be partitioned by that column.
 */
#include "advise/lookup.h"
#include "advise/rebuild.h"
#include "estimate/mapping.h"

#define MAX_VALUES 1000
#define LEAST_ROWS 100 /* for each value */
#define MAX_FILTERS 4

static gboolean suits_a_key(const gchar *type)
{
    return ballast_type_is_integer(type) || g_str_equal(type, "string") ||
           g_str_equal(type, "date") || g_str_has_prefix(type, "varchar");
}

/* The column's distinct values, or 0 if partitioning by it would not pay. */
static gdouble weigh(BallastAdvice *self, const BallastScan *scan, const BallastEquality *filter)
{
    const gchar *column = filter->column;
    if (!suits_a_key(filter->type) || ballast_names_find(scan->bucket_columns, column) >= 0)
        return 0;
    BallastPlace place = {scan->db, scan->name, NULL};
    gdouble values = ballast_lookup_distinct(self, &place, column);
    gboolean pays = values <= MAX_VALUES && values >= 2 * filter->values &&
                    values * LEAST_ROWS <= scan->rows &&
                    values * (gdouble)self->settings->min_bytes <= scan->bytes;
    return pays ? values : 0;
}

static void consider(BallastAdvice *self, const BallastScan *scan)
{
    const BallastEquality *best = NULL;
    gdouble values = 0;
    for (guint i = 0; i < MIN(scan->equalities->len, MAX_FILTERS); i++) {
        gdouble count = weigh(self, scan, ballast_scan_equality(scan, i));
        best = count > values ? ballast_scan_equality(scan, i) : best;
        values = MAX(values, count);
    }
    if (!best)
        return;

    gdouble kept = scan->bytes * best->values / values;
    BallastRemark *piece = ballast_advice_give(
        self, scan->label,
        "the query scans %s to filter on %s, which has %s values. Partitioned by it, the table "
        "would be read for about %s%s",
        ballast_size(scan->bytes).text, best->column, ballast_count(values).text,
        ballast_size(kept).text,
        ballast_rebuild_keeps_key(best->type)
            ? ""
            : ". That suits only a column that is never empty or NULL");
    ballast_piece_count(piece, "bytes", scan->bytes);
    ballast_piece_count(piece, "column_values", values);
    ballast_piece_count(piece, "suggested_bytes", kept);
    g_autoptr(BallastTable) table = ballast_lookup_table(self, scan->db, scan->name);
    ballast_rebuild_suggest(self, piece, scan->db, scan->name, table,
                            &(BallastRebuild){.suffix = "partitioned",
                                              .promote = best->column,
                                              .partitions = values + 1});
}

void ballast_rule_partition_table(BallastAdvice *self)
{
    const GPtrArray *scans = self->statement->scans;
    for (guint i = 0; self->statement->query.present && i < scans->len; i++) {
        const BallastScan *scan = scans->pdata[i];
        if (ballast_advice_is_large(self, scan) && !scan->partitioned && !scan->temporary &&
            !scan->repeated)
            consider(self, scan);
    }
}
