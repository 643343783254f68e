#include "hive.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"
#include "definition.h"

#define SORT_3 "hive.optimize.sort.dynamic.partition"
#define SORT_4 "hive.optimize.sort.dynamic.partition.threshold"

/* A row's id holds its writer's number. Hive 4.0's DELETE fails where a later load of a partition
 * has a lower number than an earlier one. A table that Hive 3 wrote meets that after an upgrade. */
#define WRITERS_FAULT                                                                              \
    "on Hive 4.0, a later DELETE, UPDATE or MERGE can fail if other reducers write a full ACID "   \
    "table without buckets. A table with buckets, or Hive 4.1, lets several reducers share the "   \
    "rows"

static const gchar *const SETTINGS[] = {
    BALLAST_ANALYZER_HOOKS,
    BALLAST_AUTOGATHER,
    BALLAST_DML_EVENTS,
    BALLAST_HDFS_DELAY,
    BALLAST_HDFS_RETRIES,
    BALLAST_INFERS_BUCKETS,
    BALLAST_MAX_FILES,
    BALLAST_MAX_PARTITIONS,
    BALLAST_MAX_PER_NODE,
    BALLAST_MOVE_THREADS,
    BALLAST_PARTITIONER,
    BALLAST_POST_HOOKS,
    BALLAST_RELIABLE_STATISTICS,
    SORT_3,
    SORT_4,
    "fs.defaultFS",
    "hive.auto.convert.join",
    "hive.auto.convert.join.noconditionaltask.size",
    "hive.convert.join.bucket.mapjoin.tez",
    "hive.disable.unsafe.external.table.operations",
    "hive.error.on.empty.partition",
    "hive.exec.default.partition.name",
    "hive.exec.dynamic.partition",
    "hive.exec.dynamic.partition.mode",
    "hive.exec.dynamic.partition.type.conversion",
    "hive.exec.parallel",
    "hive.exec.reducers.bytes.per.reducer",
    "hive.exec.reducers.max",
    "hive.exec.scratchdir",
    "hive.execution.engine",
    "hive.execution.mode",
    "hive.input.format",
    "hive.load.dynamic.partitions.thread",
    "hive.merge.smallfiles.avgsize",
    "hive.support.quoted.identifiers",
    "hive.vectorized.use.checked.expressions",
    "map.sort.class",
    "mapreduce.input.fileinputformat.split.maxsize",
    "mapreduce.job.counters.max",
    "mapreduce.job.reduces",
    "parquet.block.size",
    "tez.counters.max",
    "tez.grouping.max-size",
    "tez.grouping.min-size",
    "tez.local.mode",
    "tez.runtime.internal.sorter.class",
    "tez.runtime.io.sort.mb",
    "tez.task.generate.counters.per.io",
};

/* With any of these set, Hive 4's call for many partitions returns only a part of each
 * partition. */
static const gchar *const TRIMMING[] = {
    "hive.metastore.client.skip.columns.for.partitions",
    "hive.metastore.partitions.parameters.exclude.pattern",
    "hive.metastore.partitions.parameters.include.pattern",
    "metastore.client.skip.columns.for.partitions",
    "metastore.partitions.parameters.exclude.pattern",
    "metastore.partitions.parameters.include.pattern",
};

gboolean ballast_hive_trims_partitions(json_object *hive)
{
    for (gsize i = 0; i < G_N_ELEMENTS(TRIMMING); i++) {
        if (!ballast_setting_is(hive, TRIMMING[i], "") &&
            !ballast_setting_is(hive, TRIMMING[i], "false"))
            return TRUE;
    }
    return FALSE;
}

void ballast_hive_list_settings(json_object *names)
{
    for (gsize i = 0; i < G_N_ELEMENTS(TRIMMING); i++)
        ballast_json_append_text(names, TRIMMING[i]);
    for (gsize i = 0; i < G_N_ELEMENTS(SETTINGS); i++)
        ballast_json_append_text(names, SETTINGS[i]);
}

static json_object *setting(json_object *hive, const gchar *name)
{
    return ballast_json_get(ballast_json_get(hive, "settings"), name);
}

const gchar *ballast_setting_text(json_object *hive, const gchar *name)
{
    json_object *values = setting(hive, name);
    return ballast_json_text(values, "value", ballast_json_text(values, "engine", ""));
}

gboolean ballast_setting_is(json_object *hive, const gchar *name, const gchar *word)
{
    g_autofree gchar *value = g_strstrip(g_strdup(ballast_setting_text(hive, name)));
    return g_ascii_strcasecmp(value, word) == 0;
}

static gdouble read_number(const gchar *text, gdouble fallback)
{
    gchar *end = NULL;
    gdouble number = g_ascii_strtod(text, &end);
    return end == text || !(ABS(number) < 1e19) ? fallback : number;
}

gdouble ballast_setting_number(json_object *hive, const gchar *name, gdouble fallback)
{
    return read_number(ballast_setting_text(hive, name), fallback);
}

gdouble ballast_setting_number_in(json_object *hive, const gchar *name, const gchar *place,
                                  gdouble fallback)
{
    return read_number(ballast_json_text(setting(hive, name), place, ""), fallback);
}

gboolean ballast_setting_is_users(json_object *hive, const gchar *name)
{
    json_object *values = setting(hive, name);
    return ballast_json_flag(values, "set") ||
           !ballast_json_is(values, "site", ballast_json_text(values, "value", NULL));
}

gboolean ballast_setting_names_hook(json_object *hive, const gchar *name)
{
    g_autofree gchar *hooks =
        g_strdelimit(g_strdup(ballast_setting_text(hive, name)), ",\t\r\n", ' ');
    return ballast_text_is_among("ballast.hive.BallastHook", hooks);
}

gboolean ballast_hive_is_3(json_object *hive)
{
    return g_str_has_prefix(ballast_json_text(hive, "version", ""), "3.");
}

gboolean ballast_hive_is_4_0(json_object *hive)
{
    return g_str_has_prefix(ballast_json_text(hive, "version", ""), "4.0.");
}

/* Safety rests on how Hive names files and orders its hooks, which is known for 3.1 and 4.x. */
gboolean ballast_hive_is_known(json_object *hive)
{
    return ballast_text_matches(ballast_json_text(hive, "version", ""), "(3\\.1|4)\\..*");
}

/* Whether the sorted shuffle is chosen by Hive 4's threshold. A vendor's Hive 3 may have that
 * too. */
static gboolean has_threshold(json_object *hive)
{
    return !ballast_hive_is_3(hive) || ballast_json_flag(setting(hive, SORT_4), "known");
}

gboolean ballast_hive_runs_tez(json_object *hive)
{
    return ballast_setting_is(hive, "hive.execution.engine", "tez");
}

const gchar *ballast_hive_sort_setting(json_object *hive)
{
    return has_threshold(hive) ? SORT_4 : SORT_3;
}

const gchar *ballast_hive_sort_always(json_object *hive)
{
    return has_threshold(hive) ? "1" : "true";
}

const gchar *ballast_hive_sort_never(json_object *hive)
{
    return has_threshold(hive) ? "-1" : "false";
}

/* MapReduce's plans carry no statistics, and without them any threshold but -1 sorts. */
gboolean ballast_hive_sorts_always(json_object *hive)
{
    gdouble threshold = ballast_setting_number(hive, SORT_4, 0);
    return !has_threshold(hive)
               ? ballast_setting_is(hive, SORT_3, "true")
               : threshold == 1 || (threshold >= 0 && !ballast_hive_runs_tez(hive));
}

const gchar *ballast_hive_sort_fault(json_object *hive, json_object *table)
{
    if (ballast_json_number(table, "buckets") == 0)
        return NULL;
    if (ballast_hive_is_3(hive))
        return "on Hive 3 that shuffle hashes by the source's bucketing version";
    return ballast_fields_have_type(ballast_json_get(table, "keys"), "decimal.*")
               ? "that shuffle fails on a decimal key that overflows"
               : NULL;
}

/* On other file systems a rename may not be atomic, so two attempts could both believe that they
 * had renamed their folder first. */
const gchar *ballast_hive_scratch_fault(json_object *hive)
{
    const gchar *folder = ballast_setting_text(hive, "hive.exec.scratchdir");
    folder = strstr(folder, ":/") ? folder : ballast_setting_text(hive, "fs.defaultFS");
    return !strstr(folder, ":/") || ballast_text_matches(folder, "(?is)\\s*(hdfs|viewfs|file):.*")
               ? NULL
               : "a task's attempts agree through hive.exec.scratchdir, which is not on HDFS";
}

gboolean ballast_hive_minds_numbers(json_object *hive)
{
    return ballast_hive_is_3(hive) || ballast_hive_is_4_0(hive);
}

const gchar *ballast_hive_acid_fault(json_object *hive, gboolean bucketed)
{
    if (ballast_hive_is_3(hive))
        return bucketed ? "on Hive 3, the numRows of a full ACID table depends on which reducers "
                          "write it"
                        : WRITERS_FAULT ", even one that Hive 3 loaded";
    return !bucketed && ballast_hive_minds_numbers(hive) ? WRITERS_FAULT : NULL;
}
