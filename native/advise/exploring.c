#include "exploring.h"

/* A larger LIMIT is no sign of exploring, since clients add one to every query that they send. */
#define MAX_LIMIT 100

const BallastScan *ballast_exploring_find(const BallastAdvice *self, const gchar **why)
{
    const BallastQuery *query = &self->statement->query;
    const GPtrArray *scans = self->statement->scans;
    if (query->random_filter)
        *why = "keeps rows by rand()";
    else if (query->limit > 0 && query->random_order)
        *why = "picks rows by rand()";
    else if (query->limit > 0 && query->limit <= MAX_LIMIT && query->any_rows)
        *why = "shows a few rows in no order";
    else
        return NULL;

    const BallastScan *largest = NULL;
    for (guint i = 0; i < scans->len; i++) {
        const BallastScan *scan = scans->pdata[i];
        if (scan->bytes > (largest ? largest->bytes : 0))
            largest = scan;
    }
    if (!largest)
        return NULL;
    /* With a filter, the user may be after rows that a sample would miss. */
    gboolean searches = largest->filtered && !query->random_filter && !query->random_order;
    return ballast_advice_is_large(self, largest) && !searches && !query->sampled &&
                   !largest->stops_early
               ? largest
               : NULL;
}

gboolean ballast_exploring_has_buckets(const BallastScan *scan)
{
    return scan->buckets > 1 && scan->bucket_columns->len > 0;
}
