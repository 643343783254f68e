/* The summary in the terminal. Text from the log ends each row, so its width upsets no column. */
#include "cli/report/phrases.h"
#include "cli/report/time-views.h"
#include "cli/report/views.h"

#include <stdio.h>

#define MAX_TABLES 10
#define MAX_CAUSES 10
#define MAX_ADVISED_TABLES 5

static void add_more(GString *out, guint all, guint shown, const gchar *noun)
{
    if (all > shown)
        ballast_text_line(out, "  ... and %s", ballast_figure_of(all - shown, noun).text);
}

static void add_totals(GString *out, const BallastSummary *summary)
{
    const guint64 *outcomes = summary->outcomes;
    ballast_text_line(out, "%s: %s applied, %s advised, %s declined, %s.",
                      ballast_figure_of(summary->decisions, "decision").text,
                      ballast_figure(outcomes[BALLAST_APPLIED]).text,
                      ballast_figure(outcomes[BALLAST_ADVISED]).text,
                      ballast_figure(outcomes[BALLAST_DECLINED]).text,
                      ballast_figure_of(outcomes[BALLAST_ERRED], "error").text);
    if (summary->from)
        ballast_text_line(out, "From %s to %s.", summary->from, summary->to);
}

static void add_tables(GString *out, const GPtrArray *tables)
{
    if (tables->len == 0 || ((const BallastTableLog *)tables->pdata[0])->excess_rows == 0)
        return;
    g_string_append(out,
                    "\nSkewed tables, with the busiest reducer's share in the worst statement\n"
                    "  excess rows  decisions    Hive  Ballast  outcome   table\n");
    guint count = 0;
    for (guint i = 0; i < tables->len; i++) {
        const BallastTableLog *table = tables->pdata[i];
        const BallastLoggedDecision *worst = table->worst;
        if (table->excess_rows == 0 || count++ >= MAX_TABLES)
            continue;
        ballast_text_line(
            out, "  %11s  %9s  %6s  %7s  %-8s  %s", ballast_count(table->excess_rows).text,
            ballast_figure(table->decisions).text,
            ballast_phrase_share(worst->stock.measures[BALLAST_BUSIEST_ROWS], worst->rows).text,
            ballast_phrase_routed(worst).text, ballast_outcome_names[worst->outcome], table->name);
    }
    add_more(out, count, MAX_TABLES, "more table");
    g_string_append(out, "  " BALLAST_EXCESS_MEANS "\n");
}

static void add_accuracy(GString *out, const BallastSummary *summary)
{
    g_string_append(out, "\nPredicted against actual\n");
    if (!summary->results) {
        g_string_append(out, "  " BALLAST_NO_RESULTS "\n");
        return;
    }
    g_string_append(out, "  in all             inserts  predicted     actual  within 10%\n");
    for (BallastMeasure m = 0; m < BALLAST_MEASURES; m++) {
        const BallastAccuracy *accuracy = &summary->accuracy[m];
        gdouble close = (gdouble)accuracy->bands[BALLAST_WITHIN_TENTH];
        if (accuracy->count)
            ballast_text_line(out, "  %-15s  %9s  %9s  %9s  %10s", ballast_measure_labels[m],
                              ballast_figure(accuracy->count).text,
                              ballast_phrase_measure(m, accuracy->predicted).text,
                              ballast_phrase_measure(m, accuracy->actual).text,
                              ballast_phrase_share(close, (gdouble)accuracy->count).text);
    }
}

static void add_causes(GString *out, const BallastSummary *summary, BallastLoggedOutcome outcome,
                       const gchar *title)
{
    guint count = 0;
    for (guint i = 0; i < summary->causes->len; i++) {
        const BallastCauseLog *cause = summary->causes->pdata[i];
        if (cause->outcome != outcome || count++ >= MAX_CAUSES)
            continue;
        if (count == 1)
            g_string_append_printf(out, "\n%s: the time, the count and the latest of each cause\n",
                                   title);
        ballast_text_line(out, "  %9s  %9s  %-12s  %s: %s",
                          cause->seconds > 0 ? ballast_phrase_seconds(cause->seconds).text : "-",
                          ballast_figure(cause->count).text, cause->cause, cause->table,
                          cause->reason);
        g_autofree gchar *author = ballast_phrase_author(&cause->author);
        ballast_text_line(out, "%38s%s", "", author);
    }
    add_more(out, count, MAX_CAUSES, "more cause");
}

static void add_rule(GString *out, const BallastTableRule *rule)
{
    const BallastLoggedAdvice *advice = rule->latest;
    ballast_text_line(out, "    %s (%s): %s", rule->rule,
                      ballast_figure_of(rule->count, "time").text, advice->message);
    for (gchar **statement = advice->statements; *statement; statement++) {
        g_autofree gchar *visible = ballast_text_visible(*statement, TRUE);
        g_auto(GStrv) lines = g_strsplit(visible, "\n", -1);
        for (gchar **line = lines; *line; line++)
            g_string_append_printf(out, "%*s%s\n", line == lines ? 6 : 8, "", *line);
    }
    if (advice->omitted)
        ballast_text_line(out, "      " BALLAST_TOO_LONG " %s.", advice->query_id);
}

static void add_advice(GString *out, const GPtrArray *tables)
{
    guint count = 0;
    for (guint i = 0; i < tables->len; i++) {
        const BallastTableLog *table = tables->pdata[i];
        if (table->rules->len == 0 || count++ >= MAX_ADVISED_TABLES)
            continue;
        if (count == 1)
            g_string_append(out, "\nAdvice\n");
        ballast_text_line(out, "  %s", table->name);
        for (guint r = 0; r < table->rules->len; r++)
            add_rule(out, &g_array_index(table->rules, BallastTableRule, r));
    }
    add_more(out, count, MAX_ADVISED_TABLES, "more table");
}

void ballast_view_terminal(const BallastSummary *summary, const gchar *page)
{
    g_autoptr(GString) out = g_string_new(NULL);
    ballast_time_terminal_savings(out, &summary->statements);
    add_totals(out, summary);
    ballast_time_terminal_gainers(out, &summary->statements);
    ballast_time_terminal_waste(out, &summary->statements);
    add_causes(out, summary, BALLAST_DECLINED, BALLAST_LEFT_ALONE);
    add_causes(out, summary, BALLAST_ERRED, "Errors");
    ballast_time_terminal_history(out, &summary->statements);
    add_tables(out, summary->tables.list);
    if (summary->reading.records)
        add_accuracy(out, summary);
    add_advice(out, summary->tables.list);

    g_string_append_c(out, '\n');
    g_auto(GStrv) sentences = ballast_phrase_reading(summary);
    for (gchar **sentence = sentences; *sentence; sentence++)
        ballast_text_line(out, "%s%s", sentence == sentences ? "" : "  ", *sentence);
    if (page)
        ballast_text_line(out, "Wrote the page to %s.", page);
    printf("%s", out->str);
}
