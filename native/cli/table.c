/* `ballast table`: one table's skew, file sizes and layout advice, straight from the metastore. */
#include "advise/advise.h"
#include "cli/command.h"
#include "cli/connection.h"
#include "cli/java.h"
#include "cli/table/views.h"
#include "cli/text.h"

/* Hive's defaults: the metastore does not know HiveServer2's settings. */
#define SPLIT_BYTES "256000000"
#define DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

static BallastAddress address = BALLAST_ADDRESS_INIT;
static gchar *min_bytes_option;
static gchar *split_bytes_option;
static gchar *silence_option;

static const GOptionEntry options[] = {
    BALLAST_ADDRESS_OPTIONS(address),
    {"min-bytes", 0, 0, G_OPTION_ARG_STRING, &min_bytes_option,
     "Smaller tables get no advice on skew or buckets (default: 64MB)", "SIZE"},
    {"split-bytes", 0, 0, G_OPTION_ARG_STRING, &split_bytes_option,
     "Hive's largest split (default: " SPLIT_BYTES ")", "SIZE"},
    {"silence", 0, 0, G_OPTION_ARG_STRING, &silence_option, "Leave these rules out", "RULE,..."},
    G_OPTION_ENTRY_NULL,
};

/* Sizes are read as Ballast's settings read them. */
static gboolean read_size(const gchar *option, const gchar *text, gint64 *size, GError **error)
{
    g_auto(BallastSettings) settings;
    ballast_settings_init(&settings);
    if (text && (!*text || !ballast_settings_set(&settings, "ballast.min.bytes", text, NULL)))
        return ballast_misuse(error, "%s=%s: use a size such as 65536 or 64MB", option, text);
    *size = settings.min_bytes;
    return TRUE;
}

static gboolean read_options(BallastSettings *settings, gint64 *split_bytes, GError **error)
{
    if (!ballast_address_check(&address, error) ||
        !read_size("--min-bytes", min_bytes_option, &settings->min_bytes, error) ||
        !read_size("--split-bytes", split_bytes_option ? split_bytes_option : SPLIT_BYTES,
                   split_bytes, error))
        return FALSE;
    if (*split_bytes == 0)
        return ballast_misuse(error, "--split-bytes must be above 0");
    ballast_settings_set(settings, "ballast.advice.silence", silence_option ? silence_option : "",
                         NULL);
    g_autofree gchar *unknown = ballast_advise_check_ids(settings->silenced);
    return !unknown || ballast_misuse(error, "--silence: %s", unknown);
}

/* The database and the table. */
static GStrv read_name(gchar **operands, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(operands[0], ".", -1);
    gboolean valid = g_utf8_validate(operands[0], -1, NULL) && g_strv_length(parts) == 2;
    for (guint i = 0; valid && i < 2; i++) {
        g_autofree gchar *written = parts[i];
        parts[i] = ballast_text_name(written);
        valid = *parts[i] != '\0';
    }
    if (operands[1])
        ballast_misuse(error, "unexpected argument '%s'", operands[1]);
    else if (!valid)
        ballast_misuse(error, "expected DB.TABLE, such as default.events, not '%s'", operands[0]);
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

    g_auto(BallastConnection) connection;
    if (!ballast_connection_open(&connection, &address, error))
        return FALSE;
    BallastMetastore *metastore = connection.metastore;
    g_autoptr(BallastSizes) sizes = ballast_sizes_new(metastore, name[0], name[1], error);
    if (!sizes) {
        g_prefix_error(error, "%s.%s: ", name[0], name[1]);
        return FALSE;
    }
    BallastStored stored = {name[0],           name[1],        sizes->table,
                            sizes->partitions, sizes->profile, (gdouble)split_bytes,
                            DEFAULT_PARTITION};
    g_autoptr(GPtrArray) advice = ballast_advise_table(&stored, &settings, metastore);
    if (json)
        ballast_sizes_print_json(sizes, advice);
    else
        ballast_sizes_print(sizes, advice, (gdouble)settings.min_bytes);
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
