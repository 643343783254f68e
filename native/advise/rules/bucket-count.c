/*
 * bucket-count: a table has far too many or too few buckets. The right count puts each file of the
 * largest partition just under one split. People also choose counts to match a join, so the rule
 * speaks only when the count is far off.
 */
#include <math.h>

#include "advise/division.h"
#include "advise/lookup.h"
#include "advise/rebuild.h"

#define TOO_FEW 2   /* splits in a file */
#define TOO_MANY 16 /* times the right count */
#define MANY_BUCKETS 32

/* One small load says nothing against a count that suits the table's other loads. */
static gdouble largest_stored(BallastAdvice *self, const BallastTable *table)
{
    gint64 bytes = table->counts.bytes;
    g_autoptr(GPtrArray) latest =
        *table->partition_keys && !self->stored
            ? ballast_lookup_latest(self, self->written.db, self->written.table)
            : NULL;
    for (guint i = 0; latest && i < latest->len; i++)
        bytes = MAX(bytes, ((const BallastPartition *)latest->pdata[i])->counts.bytes);
    return (gdouble)bytes;
}

static gboolean has_too_many(const BallastAdvice *self, gdouble bytes)
{
    return self->written.buckets >= MANY_BUCKETS && !ballast_advice_has(self, "skewed-partition") &&
           ceil(bytes / self->split_bytes) * TOO_MANY <= self->written.buckets;
}

void ballast_rule_bucket_count(BallastAdvice *self)
{
    const BallastDivision *written = &self->written;
    gdouble share = ballast_division_top_share(written);
    if (!written->large || written->buckets == 0 || share == 0 || self->split_bytes <= 0 ||
        ballast_advice_has(self, "tiny-partitions"))
        return;
    gboolean too_few =
        written->least_bytes * share > TOO_FEW * self->split_bytes * written->buckets;
    gdouble bytes = (too_few ? written->least_bytes : written->bytes) * share;
    if (too_few ? written->buckets >= BALLAST_MAX_BUCKETS : !has_too_many(self, bytes))
        return;
    g_autoptr(BallastTable) table = ballast_lookup_table(self, written->db, written->table);
    if (!table)
        return;
    bytes = MAX(bytes, largest_stored(self, table));
    if (!too_few && !has_too_many(self, bytes))
        return;

    gdouble buckets = CLAMP(ceil(bytes / self->split_bytes), 1, BALLAST_MAX_BUCKETS);
    BallastRemark *piece = ballast_advice_give(
        self, written->label,
        "%s buckets cut %s of about %s into files of %s. With %s, each would be %s, and a split "
        "is %s",
        ballast_count(written->buckets).text,
        *table->partition_keys ? "the largest partition" : "the table", ballast_size(bytes).text,
        ballast_size(bytes / written->buckets).text, ballast_count(buckets).text,
        ballast_size(bytes / buckets).text, ballast_size(self->split_bytes).text);
    ballast_piece_count(piece, "buckets", written->buckets);
    ballast_piece_count(piece, "suggested_buckets", buckets);
    ballast_piece_count(piece, "partition_bytes", bytes);
    ballast_piece_count(piece, "split_bytes", self->split_bytes);
    ballast_rebuild_suggest(self, piece, written->db, written->table, table,
                            &(BallastRebuild){.suffix = "rebucketed", .buckets = buckets});
}
