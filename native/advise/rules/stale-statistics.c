/*
 * stale-statistics: statistics are missing or out of date, and that left Ballast without evidence.
 */
#include <string.h>

#include "advise/lookup.h"
#include "advise/sql.h"

#define STALE_SHARE 0.1 /* of the partitions */
#define WEAK 0.5        /* a profile's confidence */

static void suggest_analyze(BallastRemark *piece, const gchar *db, const gchar *table,
                            const gchar *columns)
{
    g_autoptr(GString) name = g_string_new(NULL);
    ballast_sql_table(name, db, table);
    ballast_piece_suggest(piece, "ANALYZE TABLE %s COMPUTE STATISTICS%s%s", name->str,
                          *columns ? " FOR COLUMNS " : "", columns);
}

static void consider_partitions(BallastAdvice *self, const GPtrArray *partitions)
{
    guint stale = 0;
    for (guint i = 0; i < partitions->len; i++)
        stale += ballast_counts_are_stale(&((BallastPartition *)partitions->pdata[i])->counts);
    if (stale <= partitions->len * STALE_SHARE)
        return;
    BallastRemark *piece = ballast_advice_give(
        self, self->written.label,
        "%s of its %s%s partitions have no row count that Hive vouches for. With one, Ballast "
        "could balance the next load by them",
        ballast_count(stale).text, self->stored ? "" : "last ",
        ballast_count(partitions->len).text);
    ballast_piece_count(piece, "partitions", partitions->len);
    ballast_piece_count(piece, "stale_partitions", stale);
    suggest_analyze(piece, self->written.db, self->written.table, "");
}

static void consider_stored(BallastAdvice *self)
{
    const BallastStored *stored = self->stored;
    if (*stored->table->partition_keys) {
        consider_partitions(self, stored->partitions);
    } else if (ballast_counts_are_stale(&stored->table->counts)) {
        BallastRemark *piece = ballast_advice_give(
            self, self->written.label,
            "it has no row count that Hive vouches for, so plans that read it rest on a guess");
        ballast_piece_count(piece, "bytes", self->written.bytes);
        suggest_analyze(piece, stored->db, stored->name, "");
    }
}

static gboolean is_named(const BallastAdvice *self, const gchar *label)
{
    for (guint i = 0; i < self->statement->scans->len; i++) {
        const BallastScan *scan = self->statement->scans->pdata[i];
        if (g_str_equal(scan->label, label))
            return scan->direct;
    }
    return FALSE;
}

/*
 * This costs no new call to the metastore: the estimate has asked it all, and BallastFacts keeps
 * the answers.
 */
static gboolean consider_source(BallastAdvice *self, const BallastSource *source)
{
    BallastFacts *facts = self->decision->job.facts;
    g_autofree gchar *label = g_strconcat(source->db, ".", source->table, NULL);
    for (guint key = 0; key < facts->request->keys->len; key++) {
        if (!source->traces[key].traced)
            return FALSE;
    }
    if (source->temporary || source->bytes <= 0 || !is_named(self, label))
        return FALSE;
    const BallastSourceSize *size = ballast_facts_get_size(facts, source, NULL);
    if (!size)
        return FALSE;

    g_autoptr(GString) columns = g_string_new(NULL);
    for (guint i = 0; i < source->columns->len; i++) {
        const BallastColumn *column = ballast_source_column(source, i);
        /* The estimate does not read the column statistics of very many partitions, and Hive
         * gathers none for a map, an array, a struct or a union. */
        if (column->partition >= 0 || strchr(column->type, '<') ||
            g_str_equal(column->name, BALLAST_FILE_COLUMN) ||
            (size->fresh &&
             (source->partitioned || ballast_facts_get_column(facts, source, i, NULL))))
            continue;
        g_string_append(columns, columns->len > 0 ? ", " : "");
        ballast_sql_name(columns, column->name);
    }
    if (size->fresh && columns->len == 0)
        return FALSE;
    BallastRemark *piece = ballast_advice_give(
        self, label, "its %s %s, so Ballast cannot tell what %s this insert writes",
        size->fresh ? "column statistics" : "statistics",
        size->counted && !size->fresh ? "are out of date" : "are missing",
        columns->len > 0 ? "number of partitions" : "sizes of partitions");
    ballast_piece_count(piece, "bytes", source->bytes);
    suggest_analyze(piece, source->db, source->table, columns->str);
    return TRUE;
}

void ballast_rule_stale_statistics(BallastAdvice *self)
{
    if (self->stored) {
        consider_stored(self);
        return;
    }
    const BallastRequest *request = self->decision->job.request;
    const BallastProfile *profile = self->written.profile;
    if (request->keys->len == 0 || !self->written.large || self->decision->job.runaway ||
        (profile && profile->confidence >= WEAK))
        return;
    for (guint i = 0; i < request->sources->len; i++) {
        if (consider_source(self, ballast_request_source(request, i)))
            break;
    }
    g_autoptr(GPtrArray) latest = ballast_lookup_latest(self, request->db, request->table);
    if (latest)
        consider_partitions(self, latest);
}
