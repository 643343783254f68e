/* The summary as one page, with no script and nothing to fetch. */
#include "cli/report/chart.h"
#include "cli/report/markup.h"
#include "cli/report/phrases.h"
#include "cli/report/time-views.h"
#include "cli/report/views.h"

#include "page-css.h"

#include <math.h>

#define MAX_RANKED 50
#define MAX_CHARTED 12
#define MAX_ADVISED 500
#define MAX_OPEN 5 /* tables whose advice starts unfolded */

static void add_more(GString *out, guint all, guint shown)
{
    if (all > shown)
        ballast_markup(out,
                       "<p class='aside'>And %s: <code>ballast report --json</code> has them."
                       "</p>\n",
                       ballast_figure_of(all - shown, "more table").text);
}

static void add_outcome(GString *out, BallastLoggedOutcome outcome)
{
    const gchar *name = ballast_outcome_names[outcome];
    ballast_markup(out, "<span class='badge %s'>%s</span>", name, name);
}

static void add_header(GString *out, const BallastSummary *summary)
{
    static const gchar *const labels[BALLAST_OUTCOMES] = {"applied", "advised", "declined",
                                                          "ended in error"};
    ballast_markup(out, "<header><h1>Ballast report</h1>");
    ballast_time_html_savings(out, &summary->statements);
    ballast_markup(out, "<p class='aside'>%s",
                   ballast_figure_of(summary->decisions, "decision").text);
    if (summary->from) {
        ballast_markup(out, " from ");
        ballast_markup_text(out, "time", summary->from);
        ballast_markup(out, " to ");
        ballast_markup_text(out, "time", summary->to);
    }
    ballast_markup(out, ". <a href='#input'>%s skipped%s</a>.</p><div class='totals'>",
                   ballast_figure_of(ballast_reading_count_skipped(&summary->reading), "line").text,
                   summary->reading.problems->len ? ", and not every file was read whole" : "");
    for (guint outcome = 0; outcome < BALLAST_OUTCOMES; outcome++)
        ballast_markup(out, "<div class='%s'><b>%s</b> %s</div>",
                       summary->outcomes[outcome] ? ballast_outcome_names[outcome] : "",
                       ballast_figure(summary->outcomes[outcome]).text, labels[outcome]);
    ballast_markup(
        out,
        "</div><nav><a href='#waste'>Wasted time</a> <a href='#declined'>Hive's own writers</a> "
        "<a href='#guard'>Regressions</a> <a href='#nights'>Recurring statements</a> "
        "<a href='#worst'>Skewed tables</a> <a href='#actual'>Predicted against actual</a> "
        "<a href='#advice'>Advice</a></nav></header>\n");
}

static void add_ranking(GString *out, const GPtrArray *tables)
{
    ballast_markup(out, "<h2 id='worst'>Skewed tables</h2>");
    if (tables->len == 0 || ((const BallastTableLog *)tables->pdata[0])->excess_rows == 0) {
        ballast_markup(out, "<p>None.</p>\n");
        return;
    }
    ballast_markup(out,
                   "<p class='aside'>%s Hive and Ballast: the "
                   "busiest reducer's share of the rows in the table's worst statement, as "
                   "predicted, or as measured where that was far off.</p>"
                   "<div class='panel'><table><tr><th>Table<th class='n'>Excess rows"
                   "<th class='wide'><th class='n wide'>Decisions<th class='n wide'>Applied"
                   "<th class='n'>Hive<th class='n'>Ballast<th class='wide'>Outcome\n",
                   BALLAST_EXCESS_MEANS);
    guint count = 0;
    for (guint i = 0; i < tables->len; i++) {
        const BallastTableLog *table = tables->pdata[i], *first = tables->pdata[0];
        const BallastLoggedDecision *worst = table->worst;
        if (table->excess_rows == 0 || count++ >= MAX_RANKED)
            continue;
        ballast_markup(out, "<tr><td class='name'>");
        ballast_markup_text(out, "code", table->name);
        if (table->rules->len && i < MAX_ADVISED)
            ballast_markup(out, " <a href='#advice-%u'>advice</a>", i);
        ballast_markup_author(out, &worst->author);
        ballast_markup(out, "<td class='n'>%s<td class='wide stock'>",
                       ballast_count(table->excess_rows).text);
        ballast_chart_share(out, table->excess_rows / first->excess_rows);
        ballast_markup(
            out,
            "<td class='n wide'>%s<td class='n wide'>%s<td class='n'>%s<td class='n %s'>%s"
            "<td class='wide'>",
            ballast_figure(table->decisions).text,
            ballast_figure(table->outcomes[BALLAST_APPLIED]).text,
            ballast_phrase_share(worst->stock.measures[BALLAST_BUSIEST_ROWS], worst->rows).text,
            worst->outcome == BALLAST_APPLIED ? "" : "aside", ballast_phrase_routed(worst).text);
        add_outcome(out, worst->outcome);
    }
    ballast_markup(out, "</table></div>\n");
    add_more(out, count, MAX_RANKED);
}

static void add_decision(GString *out, const gchar *name, const BallastLoggedDecision *decision)
{
    ballast_markup(out, "<article class='panel'><h3>");
    ballast_markup_text(out, "code", name);
    add_outcome(out, decision->outcome);
    ballast_markup(out, "</h3>");
    ballast_markup_text(out, "p", decision->reason);
    if (decision->contradicted) {
        ballast_markup(out, "<p><b>The prediction for this statement was wrong.</b></p>");
        ballast_chart_reducers(out, (BallastSeries){"Measured", "applied", &decision->actual},
                               (BallastSeries){"", "", &(BallastSide){.bars = 0}});
        ballast_markup(out, "<p class='aside'>");
        ballast_markup_query(out, decision->author.query_id, decision->author.time);
        ballast_markup(out, "</article>\n");
        return;
    }
    ballast_chart_reducers(
        out, (BallastSeries){"Before: Hive", "stock", &decision->stock},
        decision->outcome == BALLAST_APPLIED
            ? (BallastSeries){"After: Ballast (predicted)", "applied", &decision->routed}
            : (BallastSeries){"If routed (not applied)", "predicted", &decision->routed});
    if (decision->hottest)
        ballast_markup(out, "<p class='aside'>Hottest: ");
    for (guint i = 0; i < decision->hottest; i++) {
        ballast_markup_text(out, "code", decision->partitions[i]);
        ballast_markup(out, "&nbsp;%s%s", ballast_phrase_share(decision->shares[i], 1).text,
                       i + 1 < decision->hottest ? ", " : ".");
    }
    ballast_markup(out, "<p class='aside'>%s rows. ", ballast_phrase_count(decision->rows).text);
    if (!isnan(decision->bound_rows))
        ballast_markup(out, "No routing could give the busiest fewer than %s. ",
                       ballast_count(decision->bound_rows).text);
    ballast_markup(out, "Evidence: ");
    ballast_markup_text(out, "span", decision->evidence);
    ballast_markup(out, ".<br>");
    ballast_markup_query(out, decision->author.query_id, decision->author.time);
    ballast_markup(out, "</article>\n");
}

static void add_reducers(GString *out, const GPtrArray *tables)
{
    ballast_markup(out,
                   "<h2 id='reducers'>Rows per reducer, before and after</h2><p class='aside'>"
                   "As predicted for the worst statement of up to %d tables, busiest "
                   "first. Past %d reducers, a bar is the busiest of several.</p>\n",
                   MAX_CHARTED, BALLAST_MAX_BARS);
    guint count = 0;
    for (guint i = 0; i < tables->len && count < MAX_CHARTED; i++) {
        const BallastTableLog *table = tables->pdata[i];
        if (table->worst && (table->worst->stock.bars || table->worst->routed.bars)) {
            add_decision(out, table->name, table->worst);
            count++;
        }
    }
    if (count == 0)
        ballast_markup(out, "<p>No decision has a prediction.</p>\n");
}

static void add_result(GString *out, const gchar *name, const BallastLoggedResult *result)
{
    ballast_markup(out, "<article class='panel'><h3>");
    ballast_markup_text(out, "code", name);
    ballast_markup(out, "</h3><dl>");
    for (BallastMeasure m = 0; m < BALLAST_MEASURES; m++)
        if (!isnan(result->actual.measures[m]))
            ballast_markup(out, "<div><dt>%s<dd>%s &rarr; <b>%s</b></div>",
                           ballast_measure_labels[m],
                           ballast_phrase_measure(m, result->predicted.measures[m]).text,
                           ballast_phrase_measure(m, result->actual.measures[m]).text);
    ballast_markup(out, "</dl>");
    ballast_chart_reducers(out, (BallastSeries){"Predicted", "predicted", &result->predicted},
                           (BallastSeries){"Actual", "applied", &result->actual});
    ballast_markup(out, "<p class='aside'>");
    ballast_markup_query(out, result->query_id, result->time);
    ballast_markup(out, "</article>\n");
}

static void add_results(GString *out, const GPtrArray *tables)
{
    ballast_markup(out,
                   "<p class='aside'>The latest measured insert into up to %d tables: "
                   "predicted &rarr; <b>actual</b>.</p>\n",
                   MAX_CHARTED);
    for (guint i = 0, count = 0; i < tables->len && count < MAX_CHARTED; i++) {
        const BallastTableLog *table = tables->pdata[i];
        if (table->latest) {
            add_result(out, table->name, table->latest);
            count++;
        }
    }
}

static void add_accuracy(GString *out, const BallastSummary *summary)
{
    ballast_markup(out, "<h2 id='actual'>Predicted against actual</h2>");
    if (!summary->results) {
        ballast_markup(out, "<p>" BALLAST_NO_RESULTS "</p>\n");
        return;
    }
    ballast_markup(out, "<div class='panel'><table><tr><th>In all<th class='n wide'>Inserts"
                        "<th class='n'>Predicted<th class='n'>Actual"
                        "<th class='n wide'>Within 10%%<th>Each insert\n");
    for (BallastMeasure m = 0; m < BALLAST_MEASURES; m++) {
        const BallastAccuracy *accuracy = &summary->accuracy[m];
        if (!accuracy->count)
            continue;
        gdouble close = (gdouble)accuracy->bands[BALLAST_WITHIN_TENTH];
        ballast_markup(out,
                       "<tr><td>%s<td class='n wide'>%s<td class='n'>%s<td class='n'>%s"
                       "<td class='n wide'>%s<td class='spread'>",
                       ballast_measure_labels[m], ballast_figure(accuracy->count).text,
                       ballast_phrase_measure(m, accuracy->predicted).text,
                       ballast_phrase_measure(m, accuracy->actual).text,
                       ballast_phrase_share(close, (gdouble)accuracy->count).text);
        ballast_chart_bands(out, accuracy);
    }
    ballast_markup(out, "</table>");
    ballast_chart_bands_key(out);
    ballast_markup(out, "</div>\n");
    add_results(out, summary->tables.list);
}

static void add_causes(GString *out, const BallastSummary *summary, BallastLoggedOutcome outcome)
{
    gboolean any = FALSE;
    for (guint i = 0; i < summary->causes->len; i++)
        any |= ((const BallastCauseLog *)summary->causes->pdata[i])->outcome == outcome;
    if (!any) {
        ballast_markup(out, "<p>None.</p>\n");
        return;
    }
    ballast_markup(
        out, "<div class='panel'><table><tr><th>Cause<th class='n'>Time<th class='n wide'>Count"
             "<th>The latest\n");
    for (guint i = 0; i < summary->causes->len; i++) {
        const BallastCauseLog *cause = summary->causes->pdata[i];
        if (cause->outcome != outcome)
            continue;
        ballast_markup(out, "<tr><td class='cause'>");
        ballast_markup_text(out, "b", cause->cause);
        ballast_markup(out, "<td class='n'>%s<td class='n wide'>%s<td class='example'>",
                       cause->seconds > 0 ? ballast_phrase_seconds(cause->seconds).text : "-",
                       ballast_figure(cause->count).text);
        ballast_markup_text(out, "code", cause->table);
        ballast_markup_text(out, "div", cause->reason);
        ballast_markup_author(out, &cause->author);
    }
    ballast_markup(out, "</table></div>\n");
}

static void add_rule(GString *out, const BallastTableRule *rule)
{
    const BallastLoggedAdvice *advice = rule->latest;
    ballast_markup(out, "<section><h4>");
    ballast_markup_text(out, "span", rule->rule);
    ballast_markup(out, " <small>%s</small></h4>", ballast_figure_of(rule->count, "time").text);
    ballast_markup_text(out, "p", advice->message);
    for (gchar **statement = advice->statements; *statement; statement++)
        ballast_markup_block(out, *statement);
    ballast_markup(out, "<p class='aside'>");
    if (*advice->numbers) {
        ballast_markup_text(out, "span", advice->numbers);
        ballast_markup(out, "<br>");
    }
    ballast_markup(out, "%s ", advice->omitted ? BALLAST_TOO_LONG : "Latest:");
    ballast_markup_query(out, advice->query_id, advice->time);
    ballast_markup(out, "</section>\n");
}

static void add_advice(GString *out, const GPtrArray *tables)
{
    ballast_markup(out, "<h2 id='advice'>Advice</h2>\n");
    guint count = 0;
    for (guint i = 0; i < tables->len; i++) {
        const BallastTableLog *table = tables->pdata[i];
        if (table->rules->len == 0 || count++ >= MAX_ADVISED)
            continue;
        ballast_markup(out, "<details class='panel'%s><summary>", count <= MAX_OPEN ? " open" : "");
        ballast_markup_text(out, "code", table->name);
        /* A link into a closed <details> opens it. */
        ballast_markup(out, " <small>%s</small></summary><div id='advice-%u'>",
                       ballast_figure_of(table->rules->len, "rule").text, i);
        for (guint r = 0; r < table->rules->len; r++)
            add_rule(out, &g_array_index(table->rules, BallastTableRule, r));
        ballast_markup(out, "</div></details>\n");
    }
    if (count == 0)
        ballast_markup(out, "<p>None.</p>\n");
    add_more(out, count, MAX_ADVISED);
}

static void add_input(GString *out, const BallastSummary *summary)
{
    ballast_markup(out, "<h2 id='input'>What was read</h2><ul>");
    g_auto(GStrv) sentences = ballast_phrase_reading(summary);
    for (gchar **sentence = sentences; *sentence; sentence++)
        ballast_markup_text(out, "li", *sentence);
    ballast_markup(out, "</ul><p class='aside'>Ballast " BALLAST_VERSION "</p>\n");
}

gchar *ballast_view_html(const BallastSummary *summary)
{
    GString *out =
        g_string_new("<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
                     "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
                     "<meta http-equiv='Content-Security-Policy' "
                     "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
                     "<title>Ballast report</title>\n<style>\n" BALLAST_PAGE_CSS
                     "</style></head><body><main>\n");
    add_header(out, summary);
    ballast_time_html_waste(out, &summary->statements);
    ballast_markup(out, "<h2 id='declined'>" BALLAST_LEFT_ALONE ", and why</h2>");
    add_causes(out, summary, BALLAST_DECLINED);
    if (summary->outcomes[BALLAST_ERRED]) {
        ballast_markup(out, "<h2>Errors</h2>");
        add_causes(out, summary, BALLAST_ERRED);
    }
    ballast_time_html_history(out, &summary->statements);
    add_ranking(out, summary->tables.list);
    add_reducers(out, summary->tables.list);
    add_accuracy(out, summary);
    add_advice(out, summary->tables.list);
    add_input(out, summary);
    g_string_append(out, "</main></body></html>\n");
    return g_string_free(out, FALSE);
}
