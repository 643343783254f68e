/*
 * block-sample: an exploring query (see exploring.h) on a table without buckets could read only
 * some of its blocks. Hive samples by PERCENT only through CombineHiveInputFormat, which Tez does
 * not use. ROWS works everywhere, and takes the first rows of each split.
 */
#include "advise/edit.h"
#include "advise/exploring.h"

#define LEAST_ROWS 1000
#define MAX_SHARE 0.5 /* a sample of more saves too little */

void ballast_rule_block_sample(BallastAdvice *self)
{
    const gchar *why = NULL;
    const BallastScan *scan = ballast_exploring_find(self, &why);
    gdouble rows = MAX(self->statement->query.limit, LEAST_ROWS);
    if (!scan || ballast_exploring_has_buckets(scan) || rows > scan->rows * MAX_SHARE)
        return;

    const BallastSession *session = &self->statement->session;
    gboolean percent = session->on_mapreduce && session->combines_splits;
    g_autofree gchar *clause = percent ? g_strdup(" TABLESAMPLE (1 PERCENT)")
                                       : g_strdup_printf(" TABLESAMPLE (%.0f ROWS)", rows);
    BallastRemark *piece = ballast_advice_give(
        self, scan->label,
        "the query %s, yet works through %s. With%s it would read %s. That is quick, but not a "
        "fair sample of data that is in some order",
        why, ballast_size(scan->bytes).text, clause,
        percent ? "a few blocks" : "only the start of each split");
    ballast_piece_count(piece, "bytes", scan->bytes);
    ballast_piece_count(piece, percent ? "percent" : "rows_per_split", percent ? 1 : rows);

    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    ballast_edit_insert_after(&edit, scan->reference.name, clause);
    ballast_edit_suggest(&edit, piece);
}
