/* Reads the request's `hive`, which has the server's version and settings, and says what differs
 * between versions. */
#pragma once

#include "base/opaque.h"
#include "model/request.h"

#define BALLAST_AUTOGATHER "hive.stats.column.autogather"
#define BALLAST_DML_EVENTS "hive.metastore.dml.events"
#define BALLAST_HDFS_DELAY "dfs.client.block.write.locateFollowingBlock.initial.delay.ms"
#define BALLAST_HDFS_RETRIES "dfs.client.block.write.locateFollowingBlock.retries"
#define BALLAST_MOVE_THREADS "hive.mv.files.thread"
#define BALLAST_RELIABLE_STATISTICS "hive.stats.reliable"
#define BALLAST_ANALYZER_HOOKS "hive.semantic.analyzer.hook"
#define BALLAST_POST_HOOKS "hive.exec.post.hooks"
#define BALLAST_PARTITIONER "hive.mapred.partitioner"
#define BALLAST_INFERS_BUCKETS "hive.exec.infer.bucket.sort"

/* Adds the names of the settings that this folder reads. The bridge sends no others. */
void ballast_hive_list_settings(json_object *names);

/* The statement's value of a setting, or else the engine's, or else "". ballast_setting_is()
 * ignores letter case, and spaces at either end. */
const gchar *ballast_setting_text(json_object *hive, const gchar *name);
gboolean ballast_setting_is(json_object *hive, const gchar *name, const gchar *word);
gdouble ballast_setting_number(json_object *hive, const gchar *name, gdouble fallback);
/* Whether the user has set it: by SET, in the JDBC URL, or for this statement alone. */
gboolean ballast_setting_is_users(json_object *hive, const gchar *name);
/* Whether the setting, which is a list of hooks, has Ballast's hook. */
gboolean ballast_setting_names_hook(json_object *hive, const gchar *name);
/* The setting's number in one `place`: "value" for the statement, "session", "site" for the admin's
 * files, or "engine" for the engine's own files. */
gdouble ballast_setting_number_in(json_object *hive, const gchar *name, const gchar *place,
                                  gdouble fallback);

gboolean ballast_hive_is_3(json_object *hive);
gboolean ballast_hive_is_4_0(json_object *hive);
gboolean ballast_hive_is_known(json_object *hive);
gboolean ballast_hive_runs_tez(json_object *hive);

/* The setting that chooses the sorted shuffle, and its values for "always" and "never". */
const gchar *ballast_hive_sort_setting(json_object *hive);
const gchar *ballast_hive_sort_always(json_object *hive);
const gchar *ballast_hive_sort_never(json_object *hive);
gboolean ballast_hive_sorts_always(json_object *hive);

/* NULL, or the harm that the sorted shuffle might do to a table for which Hive planned none. */
const gchar *ballast_hive_sort_fault(json_object *hive, json_object *table);
/* NULL, or why the attempts of a task cannot agree on their choices through the scratch folder. */
const gchar *ballast_hive_scratch_fault(json_object *hive);
/* Whether this Hive's DELETE can fail because of which writers' numbers are in the ids of an ORC
 * table's rows. See WRITERS_FAULT in hive.c. */
gboolean ballast_hive_minds_numbers(json_object *hive);
/* NULL, or the harm that it might do to a full ACID table if other tasks wrote its rows than in
 * Hive's plan. */
const gchar *ballast_hive_acid_fault(json_object *hive, gboolean bucketed);

/* Whether a setting has the metastore leave out columns or properties when it returns many
 * partitions in one call. */
gboolean ballast_hive_trims_partitions(json_object *hive);
