#include "site.h"

#include "base/json.h"

#define TEZ_LEAST_SPLIT (50 << 20)
#define HDFS_DELAY_MILLIS 400
#define HDFS_RETRIES 5
#define TEZ_SORT_MEGABYTES 100

static gdouble count(json_object *hive, const gchar *name, gdouble fallback)
{
    return ballast_json_round(ballast_setting_number(hive, name, fallback));
}

/* Reads one of Hive's limits, and whether the user set it. A value that the server was started
 * with, as by --hiveconf, counts as the admin's, unless it is lower than the one in the site's
 * files. */
static BallastLimit describe_limit(json_object *hive, const gchar *name)
{
    gdouble value = ballast_setting_number(hive, name, 0);
    json_object *setting = ballast_json_get(ballast_json_get(hive, "settings"), name);
    return (BallastLimit){name, ballast_json_round(value),
                          ballast_json_flag(setting, "set") ||
                              value != ballast_setting_number_in(hive, name, "session", 0) ||
                              value < ballast_setting_number_in(hive, name, "site", 0)};
}

BallastHive ballast_site_describe(json_object *hive, const BallastSettings *settings)
{
    return (BallastHive){
        .slots = settings->slots > 0 ? (gdouble)settings->slots : ballast_json_count(hive, "slots"),
        .split_slots = settings->slots > 0 ? (gdouble)settings->slots
                                           : ballast_json_count(hive, "split_slots"),
        .max_reducers = count(hive, "hive.exec.reducers.max", 0),
        .user_reducers = count(hive, "mapreduce.job.reduces", 0),
        .bytes_per_reducer = count(hive, "hive.exec.reducers.bytes.per.reducer", 0),
        .split_bytes = count(hive, "tez.grouping.min-size", TEZ_LEAST_SPLIT),
        .most_split_bytes = count(hive, "tez.grouping.max-size", 0),
        .task_memory = ballast_json_count(hive, "heap"),
        .sort_bytes = count(hive, "tez.runtime.io.sort.mb", TEZ_SORT_MEGABYTES) * (1 << 20),
        .keeps_larger_file = ballast_hive_is_3(hive),
        .regroups = ballast_hive_runs_tez(hive),
        .containers = ballast_hive_runs_tez(hive) &&
                      ballast_setting_is(hive, "hive.execution.mode", "container") &&
                      !ballast_setting_is(hive, "tez.local.mode", "true"),
        .load_threads = count(hive, "hive.load.dynamic.partitions.thread", 0),
        .move_threads = count(hive, BALLAST_MOVE_THREADS, 0),
        .loads_singly = ballast_hive_is_3(hive),
        .copies_twice = ballast_hive_is_4_0(hive),
        .naps = count(hive, BALLAST_HDFS_DELAY, HDFS_DELAY_MILLIS) == HDFS_DELAY_MILLIS &&
                count(hive, BALLAST_HDFS_RETRIES, HDFS_RETRIES) == HDFS_RETRIES,
        .dml_events = ballast_setting_is(hive, BALLAST_DML_EVENTS, "true"),
        .reliable_statistics = ballast_setting_is(hive, BALLAST_RELIABLE_STATISTICS, "true"),
        .merge_under = count(hive, "hive.merge.smallfiles.avgsize", 0),
        .default_partition = ballast_setting_text(hive, "hive.exec.default.partition.name"),
        .partitions = describe_limit(hive, BALLAST_MAX_PARTITIONS),
        .partitions_per_node = describe_limit(hive, BALLAST_MAX_PER_NODE),
        .files = describe_limit(hive, BALLAST_MAX_FILES),
    };
}
