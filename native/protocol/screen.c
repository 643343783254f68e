/*
 * A trial takes as long as Hive's own compilation, and most trials leave the statement as it is.
 * Sizes here are in multiples of ballast.min.bytes, which is about the input that makes the trial
 * of a plain statement negligible.
 */
#include "screen.h"

#include "base/json.h"
#include "read/hive.h"

/*
 * Each this many queries and table references take about as long to compile as one plain statement.
 */
#define PLAIN_PARTS 16
/*
 * From this size on, a trial is too cheap to skip, even if it is unlikely to find anything. A
 * source of unknown size is taken to be this large.
 */
#define LARGE 16

/* Hive 4 does without the sorted shuffle only if it expects a handful of partitions, and without
 * column statistics it takes a fifth of the rows to be distinct. */
static gboolean is_sorted_anyway(const BallastReading *reading, gboolean analyzed)
{
    json_object *hive = reading->hive;
    return !analyzed && !ballast_hive_is_3(hive) &&
           ballast_setting_number(hive, ballast_hive_sort_setting(hive), -1) == 0 &&
           !ballast_node_has(reading->syntax->root, "TOK_DISTRIBUTEBY TOK_CLUSTERBY");
}

const gchar *ballast_screen_outline(json_object *outline, const BallastSettings *settings)
{
    /* In these three, a trial would not show the plan that is to run. */
    if (ballast_json_flag(outline, "explain_analyze"))
        return "EXPLAIN ANALYZE runs the original text";
    if (ballast_json_flag(outline, "recompiled"))
        return "Hive is compiling the statement a second time";
    if (ballast_json_flag(outline, "hook_follows"))
        return "another hook follows Ballast's in " BALLAST_ANALYZER_HOOKS
               ", and might change the statement";
    return !ballast_json_flag(outline, "reads_tables") && settings->min_bytes > 0
               ? "it reads no table"
               : NULL;
}

const gchar *ballast_screen_trial(const BallastReading *reading, const BallastSettings *settings)
{
    json_object *sources = ballast_json_get(reading->request, "sources");
    if (!sources || !reading->syntax || settings->min_bytes == 0)
        return NULL;
    gdouble size = 0;
    gboolean analyzed = FALSE;
    BALLAST_EACH (source, sources) {
        size += ballast_json_get(source, "bytes")
                    ? ballast_json_number(source, "bytes") *
                          ballast_json_number(source, "references") / (gdouble)settings->min_bytes
                    : LARGE;
        analyzed |= ballast_json_flag(source, "analyzed");
    }
    if (size < 1)
        return "its tables were recorded as under ballast.min.bytes";
    if (settings->split == BALLAST_SPLIT_APPLY)
        return NULL;
    if (size * PLAIN_PARTS < ballast_node_count(reading->syntax->root, "TOK_INSERT TOK_TABREF"))
        return "it is too long for the data that it reads to be worth a trial compilation";
    return size < LARGE && is_sorted_anyway(reading, analyzed)
               ? "its sources have no column statistics, so Hive was expected to sort, and no "
                 "trial compilation was spent on it"
               : NULL;
}
