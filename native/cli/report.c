/* `ballast report`: what the decision logs say, in the terminal and on one page. */
#include "base/error.h"
#include "cli/command.h"
#include "cli/report/views.h"

#include <errno.h>
#include <glib/gstdio.h>

#define DEFAULT_PAGE "ballast-report.html"

static gchar *html_option;
static gchar *since_option;
static gchar *until_option;
static GStrv table_option;

static const GOptionEntry options[] = {
    {"html", 0, 0, G_OPTION_ARG_FILENAME, &html_option,
     "Write the page here (default: " DEFAULT_PAGE ")", "FILE"},
    {"since", 0, 0, G_OPTION_ARG_STRING, &since_option, "Only from this day or time on, in UTC",
     "TIME"},
    {"until", 0, 0, G_OPTION_ARG_STRING, &until_option, "Only up to the end of this day or time",
     "TIME"},
    {"table", 0, 0, G_OPTION_ARG_STRING_ARRAY, &table_option,
     "Only these tables; * stands for any text", "DB.TABLE,..."},
    G_OPTION_ENTRY_NULL,
};

/* Guards against `--html *.jsonl`, which would overwrite the first log with the page. */
static gboolean may_overwrite(const gchar *path, GError **error)
{
    GStatBuf status;
    if (g_stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size == 0 ||
        g_regex_match_simple("\\.html?$", path, G_REGEX_CASELESS | G_REGEX_RAW, 0))
        return TRUE;
    return ballast_misuse(error, "--html would overwrite %s, which is not named .html", path);
}

/* Writes in place, since g_file_set_contents() would rename a new file over /dev/null. */
static gboolean write_page(const BallastSummary *summary, const gchar *path, GError **error)
{
    g_autofree gchar *page = ballast_view_html(summary);
    FILE *file = g_fopen(path, "w");
    gboolean written = file && fputs(page, file) >= 0;
    if (file && fclose(file) == 0 && written)
        return TRUE;
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_FAILED, "cannot write %s: %s", path,
                g_strerror(errno));
    return FALSE;
}

static gboolean run(gchar **logs, gboolean json, GError **error)
{
    const gchar *page = html_option ? html_option : DEFAULT_PAGE;
    g_auto(BallastFilter) filter;
    if (!ballast_filter_init(&filter, since_option, until_option, table_option, error) ||
        !may_overwrite(page, error))
        return FALSE;

    g_autoptr(BallastSummary) summary = ballast_summary_new();
    summary->filter = &filter;
    for (gchar **log = logs; *log; log++)
        ballast_log_read(*log, &summary->reading, ballast_summary_add, summary);
    ballast_summary_finish(summary);

    /* A mistyped name must not replace a good page with an empty one. */
    gboolean useless = ballast_reading_is_useless(&summary->reading);
    if (useless || !write_page(summary, page, error))
        page = NULL;
    if (json)
        ballast_view_json(summary, page);
    else
        ballast_view_terminal(summary, page);

    if (page && summary->reading.failed > 0)
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_FAILED, "%s could not be read",
                    ballast_figure_of(summary->reading.failed, "file").text);
    else if (useless)
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "no record could be read, so no page was written");
    return page && summary->reading.failed == 0;
}

const BallastCommand ballast_report_command = {
    .name = "report",
    .operands = "LOG...",
    .summary = "Show the time that was saved, in the terminal and on one HTML page",
    .details = "A LOG is a file of the ballast.decisions logger, plain or gzipped, and - is\n"
               "standard input. Their order does not matter.",
    .options = options,
    .run = run,
};
