#include "exploring.h"

/* Clients add larger limits than this to every query that they send. */
#define MAX_LIMIT 100

json_object *ballast_exploring_find(const BallastAdvice *self, const gchar **why)
{
    json_object *query = ballast_advice_get(self, "query");
    json_object *scans = ballast_advice_get(self, "scans");
    gdouble limit = ballast_json_number(query, "limit");
    if (ballast_json_flag(query, "random_filter"))
        *why = "keeps rows by rand()";
    else if (limit > 0 && ballast_json_flag(query, "random_order"))
        *why = "picks rows by rand()";
    else if (limit > 0 && limit <= MAX_LIMIT && ballast_json_flag(query, "any_rows"))
        *why = "shows a few rows in no order";
    else
        return NULL;

    json_object *largest = NULL;
    for (guint i = 0; i < ballast_json_length(scans); i++) {
        json_object *scan = ballast_json_at(scans, i);
        if (ballast_json_number(scan, "bytes") > ballast_json_number(largest, "bytes"))
            largest = scan;
    }
    /* With a filter, the user may be after rows that a sample would miss. */
    gboolean searches = ballast_json_flag(largest, "filtered") &&
                        !ballast_json_flag(query, "random_filter") &&
                        !ballast_json_flag(query, "random_order");
    return ballast_advice_is_large(self, largest) && !searches &&
                   !ballast_json_flag(query, "sampled") &&
                   !ballast_json_flag(largest, "stops_early")
               ? largest
               : NULL;
}

gboolean ballast_exploring_has_buckets(json_object *scan)
{
    guint columns = ballast_json_length(ballast_json_get(scan, "bucket_columns"));
    return ballast_json_number(scan, "buckets") > 1 && columns > 0;
}
