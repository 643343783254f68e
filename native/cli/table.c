/* `ballast table`: one table's skew, file sizes and layout advice, straight from the metastore. */
#include "advise/advise.h"
#include "cli/command.h"
#include "cli/java.h"
#include "cli/table/relay.h"
#include "cli/table/views.h"

#include <string.h>

/* Hive's defaults: the metastore does not know HiveServer2's settings. */
#define SPLIT_BYTES "256000000"
#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

static gchar *metastore_option;
static gchar *conf_option;
static gchar *min_bytes_option;
static gchar *split_bytes_option;
static gchar *silence_option;
static gint timeout_option = 300;

static const GOptionEntry options[] = {
    {"metastore", 0, 0, G_OPTION_ARG_STRING, &metastore_option,
     "thrift://HOST:PORT, or several with commas between", "URI"},
    {"conf", 0, 0, G_OPTION_ARG_FILENAME, &conf_option,
     "In place of that: Hive's conf folder, for a metastore with Kerberos or TLS", "DIR"},
    {"min-bytes", 0, 0, G_OPTION_ARG_STRING, &min_bytes_option,
     "Smaller tables get no advice on skew or buckets (default: 64MB)", "SIZE"},
    {"split-bytes", 0, 0, G_OPTION_ARG_STRING, &split_bytes_option,
     "Hive's largest split (default: " SPLIT_BYTES ")", "SIZE"},
    {"silence", 0, 0, G_OPTION_ARG_STRING, &silence_option, "Leave these rules out", "RULE,..."},
    {"timeout", 0, 0, G_OPTION_ARG_INT, &timeout_option, "Give up after this long (default: 300)",
     "SECONDS"},
    G_OPTION_ENTRY_NULL,
};

static gboolean misuse(GError **error, const gchar *format, ...) G_GNUC_PRINTF(2, 3);
static gboolean misuse(GError **error, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(
        error, g_error_new_valist(G_OPTION_ERROR, G_OPTION_ERROR_BAD_VALUE, format, arguments));
    va_end(arguments);
    return FALSE;
}

/* Sizes are read as Ballast's settings read them. */
static gboolean read_size(const gchar *option, const gchar *text, gint64 *size, GError **error)
{
    g_auto(BallastSettings) settings;
    ballast_settings_init(&settings);
    if (text && (!*text || !ballast_settings_set(&settings, "ballast.min.bytes", text, NULL)))
        return misuse(error, "%s=%s: use a size such as 65536 or 64MB", option, text);
    *size = settings.min_bytes;
    return TRUE;
}

static gboolean read_options(BallastSettings *settings, gint64 *split_bytes, GError **error)
{
    if (!metastore_option == !conf_option)
        return misuse(error, "expected --metastore thrift://HOST:PORT, or else --conf DIR");
    g_autofree gchar *site =
        conf_option ? g_build_filename(conf_option, "hive-site.xml", NULL) : NULL;
    if (site && !g_file_test(site, G_FILE_TEST_IS_REGULAR))
        return misuse(error, "--conf=%s: there is no hive-site.xml in it", conf_option);
    if (metastore_option && !g_str_has_prefix(g_strstrip(metastore_option), "thrift://"))
        return misuse(error, "--metastore=%s: use thrift://HOST:PORT", metastore_option);
    if (timeout_option <= 0)
        return misuse(error, "--timeout must be above 0");
    if (!read_size("--min-bytes", min_bytes_option, &settings->min_bytes, error) ||
        !read_size("--split-bytes", split_bytes_option ? split_bytes_option : SPLIT_BYTES,
                   split_bytes, error))
        return FALSE;
    if (*split_bytes == 0)
        return misuse(error, "--split-bytes must be above 0");
    ballast_settings_set(settings, "ballast.advice.silence", silence_option ? silence_option : "",
                         NULL);
    g_autofree gchar *unknown = ballast_advise_check_ids(settings->silenced);
    return !unknown || misuse(error, "--silence: %s", unknown);
}

/* The database and the table. Hive keeps both in lower case, and people paste them in backticks. */
static GStrv read_name(gchar **operands, GError **error)
{
    g_autofree gchar *text = g_ascii_strdown(operands[0], -1);
    g_auto(GStrv) parts = g_strsplit(text, ".", -1);
    gboolean valid = g_utf8_validate(text, -1, NULL) && g_strv_length(parts) == 2;
    for (guint i = 0; valid && i < 2; i++) {
        gsize length = strlen(g_strstrip(parts[i]));
        if (length >= 2 && parts[i][0] == '`' && parts[i][length - 1] == '`') {
            memmove(parts[i], parts[i] + 1, length - 2);
            parts[i][length - 2] = '\0';
        }
        valid = *parts[i] != '\0';
    }
    if (operands[1])
        misuse(error, "unexpected argument '%s'", operands[1]);
    else if (!valid)
        misuse(error, "expected DB.TABLE, such as default.events, not '%s'", operands[0]);
    else
        return g_steal_pointer(&parts);
    return NULL;
}

static gboolean run(gchar **operands, gboolean json, GError **error)
{
    g_auto(BallastSettings) settings;
    ballast_settings_init(&settings);
    gint64 split_bytes = 0;
    g_auto(GStrv) name = read_name(operands, error);
    if (!name || !read_options(&settings, &split_bytes, error))
        return FALSE;

    gint64 deadline = g_get_monotonic_time() + timeout_option * G_TIME_SPAN_SECOND;
    g_autoptr(BallastRelay) relay =
        conf_option ? ballast_relay_start(conf_option, deadline, error) : NULL;
    g_autoptr(BallastMetastore) metastore =
        !conf_option ? ballast_metastore_connect(metastore_option, deadline, error)
        : relay      ? ballast_metastore_new_hosted(ballast_relay_exchange, relay, deadline)
                     : NULL;
    if (!metastore)
        return FALSE;
    g_autoptr(BallastSurvey) survey = ballast_survey_new(metastore, name[0], name[1], error);
    if (!survey) {
        g_prefix_error(error, "%s.%s: ", name[0], name[1]);
        return FALSE;
    }
    BallastStored stored = {name[0],          name[1],
                            survey->table,    survey->partitions,
                            survey->profile,  (gdouble)split_bytes,
                            DEFAULT_PARTITION};
    g_autoptr(json_object) advice = ballast_advise_table(&stored, &settings, metastore);
    if (json)
        ballast_survey_print_json(survey, advice);
    else
        ballast_survey_print(survey, advice, (gdouble)settings.min_bytes);
    return TRUE;
}

const BallastCommand ballast_table_command = {
    .name = "table",
    .operands = "DB.TABLE",
    .summary = "Show a table's skew and file sizes, with advice on its layout",
    .details = "It reads the metastore's statistics, and changes nothing. Advice leaves the exit\n"
               "status 0. With --conf it goes through Hive's own client.\n" BALLAST_JAVA_HELP,
    .options = options,
    .run = run,
};
