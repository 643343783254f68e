/* Prints as JSON what the socket transport reads about a table, or the error that stopped it. */
#include "base/error.h"
#include "estimate/kll.h"
#include "metastore/metastore.h"

#include <json.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

static const gchar *const ERROR_NAMES[] = {
    [BALLAST_ERROR_INVALID] = "invalid", [BALLAST_ERROR_LIMIT] = "limit",
    [BALLAST_ERROR_TIMEOUT] = "timeout", [BALLAST_ERROR_NOT_FOUND] = "not_found",
    [BALLAST_ERROR_FAILED] = "failed",
};

static json_object *add_array(json_object *parent, const gchar *key)
{
    json_object *array = json_object_new_array();
    json_object_object_add(parent, key, array);
    return array;
}

static json_object *append_object(json_object *array)
{
    json_object *object = json_object_new_object();
    json_object_array_add(array, object);
    return object;
}

static void add_strings(json_object *parent, const gchar *key, gchar **strings, guint count)
{
    json_object *array = add_array(parent, key);
    for (guint i = 0; i < count; i++)
        json_object_array_add(array, json_object_new_string(strings[i]));
}

static void add_counts(json_object *out, BallastCounts counts)
{
    json_object_object_add(out, "rows", json_object_new_int64(counts.rows));
    json_object_object_add(out, "bytes", json_object_new_int64(counts.bytes));
    json_object_object_add(out, "files", json_object_new_int64(counts.files));
    json_object_object_add(out, "accurate", json_object_new_boolean(counts.accurate));
}

static gboolean add_histogram(json_object *out, GBytes *sketch, GError **error)
{
    g_autoptr(GArray) items = ballast_kll_read(sketch, error);
    if (items == NULL)
        return FALSE;
    json_object *array = add_array(out, "histogram");
    for (guint i = 0; i < items->len; i++) {
        BallastKllItem item = g_array_index(items, BallastKllItem, i);
        json_object *entry = append_object(array);
        json_object_object_add(entry, "value", json_object_new_double(item.value));
        json_object_object_add(entry, "weight", json_object_new_uint64(item.weight));
    }
    return TRUE;
}

static gboolean add_stats(json_object *out, const GPtrArray *all, GError **error)
{
    json_object *array = add_array(out, "stats");
    for (guint i = 0; i < all->len; i++) {
        const BallastColumnStats *stats = all->pdata[i];
        json_object *entry = append_object(array);
        json_object_object_add(entry, "nulls", json_object_new_int64(stats->nulls));
        json_object_object_add(entry, "distinct", json_object_new_int64(stats->distinct));
        if (stats->has_range) {
            json_object_object_add(entry, "low", json_object_new_double(stats->low));
            json_object_object_add(entry, "high", json_object_new_double(stats->high));
        }
        if (stats->histogram != NULL && !add_histogram(entry, stats->histogram, error))
            return FALSE;
    }
    return TRUE;
}

/* Returns the partitions' names. */
static GPtrArray *probe_partitions(json_object *out, BallastMetastore *client, const gchar *db,
                                   const gchar *name, GError **error)
{
    g_autoptr(GPtrArray) names = ballast_metastore_get_partition_names(client, db, name, error);
    if (names == NULL)
        return NULL;
    add_strings(out, "names", (gchar **)names->pdata, names->len);

    g_autoptr(GPtrArray) all = ballast_metastore_get_partitions(client, db, name, names, error);
    if (all == NULL)
        return NULL;
    json_object *array = add_array(out, "partitions");
    for (guint i = 0; i < all->len; i++) {
        const BallastPartition *partition = all->pdata[i];
        json_object *entry = append_object(array);
        add_strings(entry, "values", partition->values, g_strv_length(partition->values));
        add_counts(entry, partition->counts);
    }
    return g_steal_pointer(&names);
}

static gboolean probe(json_object *out, BallastMetastore *client, const gchar *db,
                      const gchar *name, const gchar *column, GError **error)
{
    g_autoptr(BallastTable) table = ballast_metastore_get_table(client, db, name, error);
    if (table == NULL)
        return FALSE;
    add_strings(out, "keys", table->partition_keys, g_strv_length(table->partition_keys));
    json_object_object_add(out, "buckets", json_object_new_int(table->buckets));
    add_counts(out, table->counts);

    g_autoptr(GPtrArray) names = NULL;
    if (table->partition_keys[0] != NULL) {
        names = probe_partitions(out, client, db, name, error);
        if (names == NULL)
            return FALSE;
    }
    if (column == NULL)
        return TRUE;
    g_autoptr(GPtrArray) stats =
        ballast_metastore_get_column_stats(client, db, name, column, names, error);
    return stats != NULL && add_stats(out, stats, error);
}

int main(int argc, char **argv)
{
    if (argc != 4 && argc != 5) {
        g_printerr("usage: metastore-probe URI DB TABLE [COLUMN]\n");
        return 2;
    }
    g_autoptr(json_object) out = json_object_new_object();
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastMetastore) client =
        ballast_metastore_connect(argv[1], g_get_monotonic_time() + G_TIME_SPAN_MINUTE, &error);
    if (client == NULL || !probe(out, client, argv[2], argv[3], argv[4], &error)) {
        json_object_object_add(out, "error", json_object_new_string(ERROR_NAMES[error->code]));
        json_object_object_add(out, "message", json_object_new_string(error->message));
    }
    puts(json_object_to_json_string_ext(out,
                                        JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE));
    return error != NULL;
}
