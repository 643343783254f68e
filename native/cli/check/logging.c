/* Will decisions reach a file of their own? Ballast works without one, so these are warnings. */
#include "cli/check/checks.h"

#include "cli/text.h"

#include <string.h>

#define LOGGER "ballast.decisions"
#define SNIPPET "Ballast's conf/hive-log4j2.properties"

typedef struct {
    const gchar *path;
    GHashTable *properties;
    BallastFindings *findings;
} Log4j;

/* Parses a Java properties file. It ignores escapes, which no name or list that matters here
 * needs. */
static GHashTable *parse_properties(const gchar *text)
{
    GHashTable *properties = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_auto(GStrv) lines = g_regex_split_simple("\r\n|\r|\n", text, 0, 0);
    for (gchar **next = lines; *next;) {
        g_autoptr(GString) line = g_string_new(g_strchug(*next++));
        if (line->len == 0 || strchr("#!", line->str[0]))
            continue;
        while (*next && g_str_has_suffix(line->str, "\\"))
            g_string_append(g_string_truncate(line, line->len - 1), g_strchug(*next++));
        gsize key_length = strcspn(line->str, "=: \t");
        const gchar *value = line->str + key_length;
        value += strspn(value, " \t");
        value += *value == '=' || *value == ':';
        g_hash_table_insert(properties, g_strndup(line->str, key_length),
                            g_strstrip(g_strdup(value)));
    }
    return properties;
}

/* The ID in "KIND.ID.name = NAME", or NULL. */
static gchar *find_id(const Log4j *log4j, const gchar *kind, const gchar *name)
{
    GHashTableIter iterator;
    gpointer key, value;
    g_hash_table_iter_init(&iterator, log4j->properties);
    while (g_hash_table_iter_next(&iterator, &key, &value)) {
        g_auto(GStrv) parts = g_strsplit(key, ".", -1);
        if (g_strv_length(parts) == 3 && g_str_equal(parts[0], kind) &&
            g_str_equal(parts[2], "name") && g_str_equal(value, name))
            return g_strdup(parts[1]);
    }
    return NULL;
}

/* Where a list such as "loggers" exists, Log4j ignores all that it does not name. */
static void check_listed(const Log4j *log4j, const gchar *list, const gchar *id)
{
    const gchar *value = g_hash_table_lookup(log4j->properties, list);
    if (!value)
        return;
    g_auto(GStrv) ids = g_strsplit(value, ",", -1);
    for (gchar **listed = ids; *listed; listed++)
        if (g_str_equal(g_strstrip(*listed), id))
            return;
    ballast_findings_add(log4j->findings, BALLAST_WARNING, "log-unlisted",
                         "The list '%s' in %s lacks '%s', so Log4j ignores it.", list, log4j->path,
                         id);
    ballast_findings_mend(log4j->findings, "Write: %s = %s, %s", list, value, id);
}

static void check_appenders(const Log4j *log4j, const gchar *logger)
{
    g_autofree gchar *prefix = g_strdup_printf("logger.%s.appenderRef.", logger);
    gboolean found = FALSE;
    GHashTableIter iterator;
    gpointer key, name;
    g_hash_table_iter_init(&iterator, log4j->properties);
    while (g_hash_table_iter_next(&iterator, &key, &name)) {
        if (!g_str_has_prefix(key, prefix) || !g_str_has_suffix(key, ".ref"))
            continue;
        g_autofree gchar *appender = find_id(log4j, "appender", name);
        if (appender)
            check_listed(log4j, "appenders", appender);
        /* Only the running server knows what a variable stands for. */
        found |= appender || strstr(name, "${");
    }
    if (found)
        return;
    ballast_findings_add(log4j->findings, BALLAST_WARNING, "log-appender",
                         "The logger " LOGGER " refers to no appender that %s defines.",
                         log4j->path);
    ballast_findings_mend(log4j->findings,
                          "Copy the appender and appenderRef lines of " SNIPPET ".");
}

static void check_level(const Log4j *log4j, const gchar *logger)
{
    g_autofree gchar *key = g_strdup_printf("logger.%s.level", logger);
    const gchar *level = g_hash_table_lookup(log4j->properties, key);
    if (!level || !g_regex_match_simple("^(warn|error|fatal|off)$", level, G_REGEX_CASELESS, 0))
        return;
    ballast_findings_add(log4j->findings, BALLAST_WARNING, "log-level",
                         "The logger " LOGGER " is at level %s, which drops decisions.", level);
    ballast_findings_mend(log4j->findings, "In %s, write: %s = INFO", log4j->path, key);
}

void ballast_check_logging(const gchar *conf, BallastFindings *findings)
{
    g_autofree gchar *path = g_build_filename(conf, "hive-log4j2.properties", NULL);
    g_autoptr(GError) error = NULL;
    g_autofree gchar *text = ballast_text_read(path, &error);
    if (!text) {
        ballast_findings_add(findings, BALLAST_WARNING, "log-unreadable", "%s.", error->message);
        ballast_findings_mend(findings, "Make it a readable UTF-8 file: Hive's template for it, "
                                        "with " SNIPPET " at the end.");
        return;
    }

    g_autoptr(GHashTable) properties = parse_properties(text);
    Log4j log4j = {path, properties, findings};
    g_autofree gchar *logger = find_id(&log4j, "logger", LOGGER);
    if (!logger) {
        ballast_findings_add(findings, BALLAST_WARNING, "log-missing",
                             "%s has no logger " LOGGER ", so 'ballast report' has no log to read.",
                             path);
        ballast_findings_mend(findings, "Paste in " SNIPPET ", and add 'ballast' to the lists "
                                        "'loggers' and 'appenders' if the file has them.");
        return;
    }

    guint warnings = ballast_findings_count(findings, BALLAST_WARNING);
    check_listed(&log4j, "loggers", logger);
    check_appenders(&log4j, logger);
    check_level(&log4j, logger);
    if (ballast_findings_count(findings, BALLAST_WARNING) == warnings)
        ballast_findings_add(findings, BALLAST_OK, "log", "%s has the logger " LOGGER ".", path);
}
