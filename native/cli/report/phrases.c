#include "cli/report/phrases.h"

#include "cli/text.h"

#include <math.h>

const gchar *const ballast_measure_labels[] = {"Rows", "Busiest reducer", "Partitions", "Files",
                                               "Load time"};

static const BallastShort unknown = {"-"};

BallastShort ballast_phrase_count(gdouble count)
{
    return isnan(count) ? unknown : ballast_count(count);
}

BallastShort ballast_phrase_share(gdouble part, gdouble whole)
{
    return isfinite(part / whole) ? ballast_percent(part / whole) : unknown;
}

BallastShort ballast_phrase_measure(BallastMeasure measure, gdouble value)
{
    if (measure != BALLAST_LOAD_MILLIS || isnan(value))
        return ballast_phrase_count(value);
    gboolean seconds = value >= 10000;
    BallastShort result = ballast_count(seconds ? value / 1000 : value);
    g_strlcat(result.text, seconds ? " s" : " ms", sizeof result.text);
    return result;
}

BallastShort ballast_phrase_seconds(gdouble seconds)
{
    gdouble size = fabs(seconds);
    BallastShort result;
    if (size >= 100 * 3600)
        g_snprintf(result.text, sizeof result.text, "%s%s h", seconds < 0 ? "-" : "",
                   ballast_count(size / 3600).text);
    else if (size >= 120 * 60)
        g_snprintf(result.text, sizeof result.text, "%.1f h", seconds / 3600);
    else if (size >= 120)
        g_snprintf(result.text, sizeof result.text, "%.1f min", seconds / 60);
    else
        g_snprintf(result.text, sizeof result.text, "%.1f s", seconds);
    return result;
}

BallastShort ballast_phrase_routed(const BallastLoggedDecision *decision)
{
    const gdouble *actual = decision->actual.measures;
    if (!decision->contradicted)
        return ballast_phrase_share(decision->routed.measures[BALLAST_BUSIEST_ROWS],
                                    decision->rows);
    return decision->outcome == BALLAST_APPLIED
               ? ballast_phrase_share(actual[BALLAST_BUSIEST_ROWS], actual[BALLAST_ROWS])
               : unknown;
}

const gchar *ballast_phrase_unmeasured(const BallastStatements *statements)
{
    if (statements->runs == 0)
        return "No run was timed. That needs Ballast in hive.exec.post.hooks.";
    if (statements->saved[BALLAST_MEASURED].runs + statements->would_save[BALLAST_MEASURED].runs >
        0)
        return NULL;
    return statements->saved[BALLAST_PREDICTED].runs == 0 &&
                   statements->would_save[BALLAST_PREDICTED].runs > 0
               ? "No saving has been measured yet. Run these loads with ballast.mode=apply, and "
                 "they are compared with their runs in advise mode."
               : "No saving has been measured yet. Set ballast.history.measure=true in "
                 "hive-site.xml, and each recurring statement runs once with Hive's own plan, "
                 "to compare.";
}

gchar *ballast_phrase_author(const BallastAuthor *author)
{
    return g_strdup_printf("%s%squery %s%s%s", author->user, *author->user ? ", " : "",
                           author->query_id, *author->text ? ": " : "", author->text);
}

gchar *ballast_phrase_saving(const BallastSaving *saving, BallastBasis basis)
{
    g_autofree gchar *tasks =
        saving->task_seconds == 0
            ? g_strdup("")
            : g_strdup_printf("and %s%s task-seconds ", saving->task_seconds < 0 ? "-" : "",
                              ballast_count(fabs(saving->task_seconds)).text);
    return g_strdup_printf("%sin %s, %s.", tasks, ballast_figure_of(saving->runs, "run").text,
                           basis == BALLAST_MEASURED ? "measured against runs of the other plan"
                                                     : "with no run of the other plan to compare");
}

G_GNUC_PRINTF(2, 3) static void say(GPtrArray *sentences, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_ptr_array_add(sentences, g_strdup_vprintf(format, arguments));
    va_end(arguments);
}

GStrv ballast_phrase_reading(const BallastSummary *summary)
{
    const BallastLogReading *reading = &summary->reading;
    const BallastTables *tables = &summary->tables;
    GPtrArray *sentences = g_ptr_array_new();
    say(sentences, "Read %s from %s, and skipped %s.",
        ballast_figure_of(reading->records, "record").text,
        ballast_figure_of(reading->files, "file").text,
        ballast_figure_of(ballast_reading_count_skipped(reading), "line").text);
    if (summary->filtered)
        say(sentences, "--since, --until and --table left out %s.",
            ballast_figure_of(summary->filtered, "record").text);
    for (guint skip = 0; skip < BALLAST_SKIPS; skip++)
        if (reading->skipped[skip])
            say(sentences, "%s: %s (first at %s).",
                ballast_figure_of(reading->skipped[skip], "line").text,
                ballast_skip_names[skip].words, reading->first_skipped[skip]);
    for (guint i = 0; i < reading->problems->len; i++)
        say(sentences, "%s.", (const gchar *)reading->problems->pdata[i]);

    if (tables->folded_tables)
        say(sentences,
            "To bound memory, the least skewed tables were folded into the totals: %s, with %s. "
            "One that came back later is counted from there.",
            ballast_figure_of(tables->folded_tables, "table").text,
            ballast_figure_of(tables->folded_decisions, "decision").text);
    if (summary->statements.folded)
        say(sentences, "To bound memory, the shortest statements were folded into the totals: %s.",
            ballast_figure(summary->statements.folded).text);
    if (tables->folded_advice)
        say(sentences, "To bound memory, %s of advice went unlisted.",
            ballast_figure_of(tables->folded_advice, "piece").text);
    if (summary->folded_causes)
        say(sentences, "Causes past the first %u were folded into the totals: %s.",
            summary->causes->len, ballast_figure_of(summary->folded_causes, "decision").text);
    g_ptr_array_add(sentences, NULL);
    return (GStrv)g_ptr_array_free(sentences, FALSE);
}
