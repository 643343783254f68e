/*
 * bucket-sample: an exploring query (see exploring.h) on a bucketed table could take one bucket.
 * Across a join on the buckets' key, both sides take the same keys, so that every sampled row keeps
 * its matches.
 */
#include "advise/edit.h"
#include "advise/exploring.h"
#include "advise/joins.h"

/* The other side of such a join, or NULL. */
static const BallastScan *find_partner(const BallastAdvice *self, const BallastScan *scan,
                                       gdouble *buckets)
{
    for (guint i = 0; i < self->statement->joins->len; i++) {
        const BallastJoin *join = self->statement->joins->pdata[i];
        gboolean left = join->sides[0].scan == scan;
        gboolean right = join->sides[1].scan == scan;
        if (left != right && ballast_join_is_on_buckets(join) && ballast_join_hashes_alike(join) &&
            ballast_join_common_buckets(join) > 1) {
            *buckets = ballast_join_common_buckets(join);
            return join->sides[left ? 1 : 0].scan;
        }
    }
    return NULL;
}

void ballast_rule_bucket_sample(BallastAdvice *self)
{
    const gchar *why = NULL;
    const BallastScan *scan = ballast_exploring_find(self, &why);
    if (!scan || !ballast_exploring_has_buckets(scan))
        return;
    gdouble buckets = scan->buckets;
    const BallastScan *partner = find_partner(self, scan, &buckets);

    g_autofree gchar *clause = g_strdup_printf(" TABLESAMPLE (BUCKET 1 OUT OF %.0f)", buckets);
    /* Hive skips the other buckets' files only in a table that is not managed. */
    BallastRemark *piece = ballast_advice_give(
        self, scan->label, "the query %s, yet works through %s. With%s%s%s it would %s %s of that",
        why, ballast_size(scan->bytes).text, clause, partner ? " here and on " : "",
        partner ? partner->label : "",
        scan->external ? "read" : "still read it all, but pass on only",
        ballast_percent(1 / buckets).text);
    ballast_piece_count(piece, "bytes", scan->bytes);
    ballast_piece_count(piece, "out_of", buckets);

    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    ballast_edit_insert_after(&edit, scan->reference.name, clause);
    if (partner)
        ballast_edit_insert_after(&edit, partner->reference.name, clause);
    ballast_edit_suggest(&edit, piece);
}
