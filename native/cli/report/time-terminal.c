/* The parts of the terminal's report that are about time: savings, waste and the guard. */
#include "cli/report/phrases.h"
#include "cli/report/time-views.h"
#include "cli/text.h"

#include <math.h>

#define MAX_LISTED 10
#define MAX_DRAWN 14

static void add_more(GString *out, guint64 all)
{
    if (all > MAX_LISTED)
        ballast_text_line(out, "  ... and %s more", ballast_figure(all - MAX_LISTED).text);
}

static void add_saving(GString *out, const gchar *lead, const BallastSaving *savings,
                       BallastBasis basis)
{
    const BallastSaving *saving = &savings[basis];
    g_autofree gchar *detail = ballast_phrase_saving(saving, basis);
    if (saving->runs > 0)
        ballast_text_line(out, "%s %s %s", lead, ballast_phrase_seconds(saving->seconds).text,
                          detail);
}

static void add_author(GString *out, gint indent, const BallastStatementLog *statement)
{
    g_autofree gchar *author = ballast_phrase_author(&statement->author);
    ballast_text_line(out, "%*s%s", indent, "", author);
}

void ballast_time_terminal_gainers(GString *out, const BallastStatements *statements)
{
    if (statements->gainers)
        g_string_append_printf(out, "\n" BALLAST_GAINERS "\n  ballast.tables.allow=%s\n",
                               statements->gainers);
}

void ballast_time_terminal_savings(GString *out, const BallastStatements *statements)
{
    const gchar *unmeasured = ballast_phrase_unmeasured(statements);
    if (unmeasured)
        ballast_text_line(out, "%s", unmeasured);
    add_saving(out, "Saved", statements->saved, BALLAST_MEASURED);
    add_saving(out, "ballast.mode=apply would have saved", statements->would_save,
               BALLAST_MEASURED);
    add_saving(out, "Only a prediction: saved", statements->saved, BALLAST_PREDICTED);
    add_saving(out, "Only a prediction: ballast.mode=apply would have saved",
               statements->would_save, BALLAST_PREDICTED);
    if (statements->runs > 0)
        ballast_text_line(out, "%s took %s in all.",
                          ballast_figure_of(statements->runs, "run").text,
                          ballast_phrase_seconds(statements->seconds).text);
}

void ballast_time_terminal_waste(GString *out, const BallastStatements *statements)
{
    if (statements->wasteful->len > 0)
        g_string_append(out, "\nStatements that still waste the most time (predicted)\n");
    for (guint i = 0; i < MIN(statements->wasteful->len, MAX_LISTED); i++) {
        const BallastStatementLog *statement = statements->wasteful->pdata[i];
        ballast_text_line(
            out, "  %9s  of %s in %s: %s (%.8s)", ballast_phrase_seconds(statement->wasted).text,
            ballast_phrase_seconds(statement->seconds).text,
            ballast_figure_of(statement->runs, "run").text, statement->table, statement->id);
        add_author(out, 13, statement);
        if (statement->remedy)
            ballast_text_line(out, "  %9s  %s", "", statement->remedy);
    }
    add_more(out, statements->wasteful->len);
}

static void add_events(GString *out, const BallastEvents *events)
{
    for (guint i = 0; i < MIN(events->latest->len, MAX_LISTED); i++) {
        const BallastEvent *event = events->latest->pdata[i];
        ballast_text_line(out, "  %.10s  %s: %s", event->time, event->table, event->sentence);
    }
    add_more(out, events->count);
}

static void add_plot(GString *out, const BallastStatementLog *statement)
{
    static const gchar *const bars[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    const GArray *points = statement->points;
    guint first = points->len - MIN(points->len, MAX_DRAWN);
    gfloat top = G_MINFLOAT;
    for (guint i = first; i < points->len; i++)
        top = MAX(top, g_array_index(points, BallastPoint, i).seconds);
    g_autoptr(GString) plot = g_string_new(NULL);
    g_string_append_printf(plot, "%*s", (gint)(MAX_DRAWN - (points->len - first)), "");
    for (guint i = first; i < points->len; i++)
        g_string_append(plot,
                        bars[lround(7.0 * g_array_index(points, BallastPoint, i).seconds / top)]);
    ballast_text_line(
        out, "  %s  %9s  %s (%.8s)", plot->str,
        ballast_phrase_seconds(g_array_index(points, BallastPoint, points->len - 1).seconds).text,
        statement->table, statement->id);
    add_author(out, MAX_DRAWN + 15, statement);
}

void ballast_time_terminal_history(GString *out, const BallastStatements *statements)
{
    if (statements->slower->len > 0 || statements->guard.count > 0)
        g_string_append(out, "\nRegressions, and what the guard did\n");
    for (guint i = 0; i < MIN(statements->slower->len, MAX_LISTED); i++) {
        const BallastStatementLog *statement = statements->slower->pdata[i];
        ballast_text_line(out, "  %10s  lost, against runs without Ballast: %s (%.8s)",
                          ballast_phrase_seconds(-statement->saved[BALLAST_MEASURED]).text,
                          statement->table, statement->id);
        add_author(out, 14, statement);
    }
    add_more(out, statements->slower->len);
    add_events(out, &statements->guard);
    if (statements->recurring->len > 0)
        g_string_append(out, "\nRecurring statements: the time of each run, and of the latest\n");
    for (guint i = 0; i < MIN(statements->recurring->len, MAX_LISTED); i++)
        add_plot(out, statements->recurring->pdata[i]);
    add_more(out, statements->recurring->len);
    if (statements->contradictions.count > 0)
        g_string_append(out, "\nWrong predictions. " BALLAST_CONTRADICTED "\n");
    add_events(out, &statements->contradictions);
}
