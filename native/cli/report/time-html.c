/* The parts of the report's page that are about time: savings, waste and the guard. */
#include "cli/report/chart.h"
#include "cli/report/markup.h"
#include "cli/report/phrases.h"
#include "cli/report/time-views.h"
#include "cli/text.h"

#define MAX_LISTED 20
#define MAX_DRAWN 60

static void add_more(GString *out, guint64 all, guint shown)
{
    if (all > shown)
        ballast_markup(out, "<p class='aside'>And %s more.</p>\n",
                       ballast_figure(all - shown).text);
}

static void add_name(GString *out, const BallastStatementLog *statement)
{
    g_autofree gchar *id = g_strndup(statement->id, 8);
    ballast_markup_text(out, "code", statement->table);
    ballast_markup(out, " ");
    ballast_markup_text(out, "small", id);
}

/* A prediction has no colour, so that it does not look like a result. */
static void add_saving(GString *out, const gchar *label, const gchar *style,
                       const BallastSaving *savings, BallastBasis basis)
{
    const BallastSaving *saving = &savings[basis];
    g_autofree gchar *detail = ballast_phrase_saving(saving, basis);
    if (saving->runs > 0)
        ballast_markup(
            out,
            "<div class='%s'>%s <span class='badge'>%s</span><b>%s</b> <small>%s</small></div>",
            basis == BALLAST_PREDICTED ? "guess"
            : saving->seconds < 0      ? "error"
                                       : style,
            label, basis == BALLAST_PREDICTED ? "only a prediction" : "measured",
            ballast_phrase_seconds(saving->seconds).text, detail);
}

void ballast_time_html_savings(GString *out, const BallastStatements *statements)
{
    const gchar *unmeasured = ballast_phrase_unmeasured(statements);
    ballast_markup(out, "<div class='totals savings'>");
    if (unmeasured)
        ballast_markup(out, "<div>%s</div>", unmeasured);
    for (BallastBasis basis = 0; basis < BALLAST_BASES; basis++) {
        add_saving(out, "Saved", "applied", statements->saved, basis);
        add_saving(out, "ballast.mode=apply would have saved", "advised", statements->would_save,
                   basis);
    }
    ballast_markup(out, "</div>");
    if (statements->gainers)
        ballast_markup(
            out, "<div class='panel'>" BALLAST_GAINERS "<pre>ballast.tables.allow=%s</pre></div>",
            statements->gainers);
    if (statements->runs > 0)
        ballast_markup(out, "<p class='aside'>%s took %s in all.</p>",
                       ballast_figure_of(statements->runs, "run").text,
                       ballast_phrase_seconds(statements->seconds).text);
}

void ballast_time_html_waste(GString *out, const BallastStatements *statements)
{
    const GPtrArray *list = statements->wasteful;
    ballast_markup(out, "<h2 id='waste'>Statements that still waste the most time</h2>");
    if (list->len == 0) {
        ballast_markup(out, "<p>None.</p>\n");
        return;
    }
    ballast_markup(
        out, "<p class='aside'>What a faster plan, or even reducers, are predicted to save.</p>"
             "<div class='panel'><table><tr><th>Statement, and what to do<th class='n'>Wasted"
             "<th class='n wide'>Of<th class='n wide'>Runs\n");
    for (guint i = 0; i < MIN(list->len, MAX_LISTED); i++) {
        const BallastStatementLog *statement = list->pdata[i];
        ballast_markup(out, "<tr><td class='name'>");
        add_name(out, statement);
        ballast_markup_author(out, &statement->author);
        if (statement->remedy)
            ballast_markup_text(out, "div", statement->remedy);
        ballast_markup(out, "<td class='n'>%s<td class='n wide'>%s<td class='n wide'>%s",
                       ballast_phrase_seconds(statement->wasted).text,
                       ballast_phrase_seconds(statement->seconds).text,
                       ballast_figure(statement->runs).text);
    }
    ballast_markup(out, "</table></div>\n");
    add_more(out, list->len, MAX_LISTED);
}

static void add_events(GString *out, const BallastEvents *events)
{
    if (events->count == 0)
        return;
    ballast_markup(out, "<ul class='panel events'>");
    for (guint i = 0; i < MIN(events->latest->len, MAX_LISTED); i++) {
        const BallastEvent *event = events->latest->pdata[i];
        ballast_markup(out, "<li>");
        ballast_markup_text(out, "code", event->table);
        ballast_markup_text(out, "div", event->sentence);
        ballast_markup(out, "<small>");
        ballast_markup_query(out, event->query_id, event->time);
        ballast_markup(out, "</small>");
    }
    ballast_markup(out, "</ul>\n");
    add_more(out, events->count, MAX_LISTED);
}

static void add_regressions(GString *out, const BallastStatements *statements)
{
    const GPtrArray *list = statements->slower;
    ballast_markup(out, "<h2 id='guard'>Regressions, and what the guard did</h2>%s",
                   list->len == 0 && statements->guard.count == 0 ? "None." : "");
    for (guint i = 0; i < MIN(list->len, MAX_LISTED); i++) {
        const BallastStatementLog *statement = list->pdata[i];
        ballast_markup(out, "<p>");
        add_name(out, statement);
        ballast_markup(out, " lost <b>%s</b>, against its runs without Ballast.</p>",
                       ballast_phrase_seconds(-statement->saved[BALLAST_MEASURED]).text);
        ballast_markup_author(out, &statement->author);
    }
    add_more(out, list->len, MAX_LISTED);
    add_events(out, &statements->guard);
}

static void add_recurring(GString *out, const GPtrArray *list)
{
    ballast_markup(out, "<h2 id='nights'>Recurring statements</h2>");
    if (list->len == 0) {
        ballast_markup(out, "<p>None.</p>\n");
        return;
    }
    ballast_markup(
        out,
        "<p class='key'>The time of each of the last %d runs: "
        "<span><i class='applied'></i>changed by Ballast</span> "
        "<span><i class='stock'></i>Hive's own plan</span> "
        "<span><i class='advised'></i>the guard stepped in</span></p><div class='cards'>",
        BALLAST_MAX_POINTS);
    for (guint i = 0; i < MIN(list->len, MAX_DRAWN); i++) {
        const BallastStatementLog *statement = list->pdata[i];
        ballast_markup(out, "<article class='panel'><div>");
        add_name(out, statement);
        ballast_markup(out, "</div>");
        ballast_markup_author(out, &statement->author);
        ballast_chart_runs(out, statement->points);
        ballast_markup(out, "<p class='aside'>%s, %s in all.",
                       ballast_figure_of(statement->runs, "run").text,
                       ballast_phrase_seconds(statement->seconds).text);
        for (BallastBasis basis = 0; basis < BALLAST_BASES; basis++) {
            if (statement->saved[basis] != 0)
                ballast_markup(out, " Saved %s (%s).",
                               ballast_phrase_seconds(statement->saved[basis]).text,
                               ballast_basis_names[basis]);
        }
        ballast_markup(out, "</article>\n");
    }
    ballast_markup(out, "</div>");
    add_more(out, list->len, MAX_DRAWN);
}

void ballast_time_html_history(GString *out, const BallastStatements *statements)
{
    add_regressions(out, statements);
    add_recurring(out, statements->recurring);
    if (statements->contradictions.count > 0)
        ballast_markup(out, "<h2>Wrong predictions</h2><p class='aside'>%s</p>",
                       BALLAST_CONTRADICTED);
    add_events(out, &statements->contradictions);
}
