#include "metastore/metastore.h"

#include <math.h>

#include "base/error.h"
#include "hms_metastore.h"
#include "metastore/column-stats.h"
#include "metastore/counts.h"
#include "metastore/limits.h"
#include "metastore/protocol.h"
#include "metastore/table.h"
#include "metastore/transport.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsTableQuery, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsTableReply, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsTablesQuery, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsTablesReply, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsTableStatsQuery, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsTableStatsReply, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsPartitionStatsQuery, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HmsPartitionStatsReply, g_object_unref)

/* Hive 4 keeps column statistics per engine. Hive 3 skips the field. */
static const gchar ENGINE[] = "hive";
/* Without this capability the metastore refuses to describe insert-only tables. */
static const gint32 INSERT_ONLY_TABLES = 2;
/* What one small allocation costs beyond its content, roughly. */
enum { OVERHEAD_BYTES = 32 };

struct BallastMetastore {
    BallastTransport *transport;
    BallastProtocol *protocol;
    HmsMetastoreIf *client;
    gboolean abandoned;
};

/* The outputs through which the generated client reports that a call went wrong: the exceptions
 * that the call declares, and any other error. */
typedef struct {
    HmsFailure *missing;
    HmsFailure *failed;
    HmsFailure *refused;
    GError *error;
} Call;

/* A result that grows batch by batch. */
typedef struct {
    GPtrArray *items;
    gsize bytes;
} Result;

static void ref_classes(void)
{
    static gsize done = 0;
    if (g_once_init_enter(&done)) {
        g_type_class_ref(ballast_transport_get_type());
        g_type_class_ref(ballast_protocol_get_type());
        hms_ref_classes();
        g_once_init_leave(&done, 1);
    }
}

static BallastMetastore *metastore_new(BallastTransport *transport)
{
    BallastMetastore *self = g_new0(BallastMetastore, 1);
    self->transport = transport;
    self->protocol = ballast_protocol_new(THRIFT_TRANSPORT(transport));
    self->client = g_object_new(HMS_TYPE_METASTORE_CLIENT, "input_protocol", self->protocol,
                                "output_protocol", self->protocol, NULL);
    return self;
}

BallastMetastore *ballast_metastore_new_hosted(BallastExchange exchange, gpointer host,
                                               gint64 deadline)
{
    ref_classes();
    return metastore_new(ballast_transport_new_hosted(exchange, host, deadline));
}

BallastMetastore *ballast_metastore_connect(const gchar *uri, gint64 deadline, GError **error)
{
    ref_classes();
    BallastTransport *transport = ballast_transport_connect(uri, deadline, error);
    return transport != NULL ? metastore_new(transport) : NULL;
}

void ballast_metastore_free(BallastMetastore *self)
{
    if (self == NULL)
        return;
    g_object_unref(self->client);
    g_object_unref(self->protocol);
    g_object_unref(self->transport);
    g_free(self);
}

static Call call_begin(BallastMetastore *self, ThriftType result, guint32 max_objects)
{
    ballast_protocol_expect(self->protocol, result, max_objects);
    return (Call){0};
}

static void explain_failure(BallastMetastore *self, const Call *call, GError **error)
{
    const GError *cause = call->error;
    const HmsFailure *thrown = call->missing  ? call->missing
                               : call->failed ? call->failed
                                              : call->refused;
    if (thrown != NULL && g_error_matches(cause, HMS_FAILURE_ERROR, HMS_FAILURE_ERROR_CODE)) {
        ballast_protocol_set_failure(
            error, call->missing ? BALLAST_ERROR_NOT_FOUND : BALLAST_ERROR_FAILED, thrown->message);
        return;
    }

    ballast_transport_abandon(self->transport);
    self->abandoned = TRUE;
    if (cause != NULL && cause->domain == BALLAST_ERROR)
        g_propagate_error(error, g_error_copy(cause));
    else
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "the metastore's reply is malformed: %s", cause ? cause->message : "no result");
}

static gboolean call_end(BallastMetastore *self, Call *call, gboolean returned, GError **error)
{
    gboolean succeeded = returned && ballast_protocol_has_result(self->protocol);
    if (!succeeded)
        explain_failure(self, call, error);
    g_clear_object(&call->missing);
    g_clear_object(&call->failed);
    g_clear_object(&call->refused);
    g_clear_error(&call->error);
    return succeeded;
}

/* Adds `item`, which takes `bytes` of memory. The result owns the item even if this fails. */
static gboolean result_add(Result *result, gpointer item, gsize bytes, GError **error)
{
    g_ptr_array_add(result->items, item);
    result->bytes += bytes;
    if (result->bytes <= BALLAST_METASTORE_MAX_RESULT_BYTES)
        return TRUE;
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                "the metastore's answers take more than %d bytes",
                BALLAST_METASTORE_MAX_RESULT_BYTES);
    return FALSE;
}

static gboolean check_names(const GPtrArray *names, GError **error)
{
    if (names->len <= BALLAST_METASTORE_MAX_PARTITIONS)
        return TRUE;
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT, "%u partitions are more than %d",
                names->len, BALLAST_METASTORE_MAX_PARTITIONS);
    return FALSE;
}

static void fill_batch(GPtrArray *batch, const GPtrArray *names, guint first)
{
    for (guint i = first; i < names->len && batch->len < BALLAST_METASTORE_BATCH; i++)
        g_ptr_array_add(batch, g_strdup(names->pdata[i]));
}

static gboolean check_batch(guint answered, const GPtrArray *batch, GError **error)
{
    if (answered <= batch->len)
        return TRUE;
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                "the metastore sent %u partitions for %u names", answered, batch->len);
    return FALSE;
}

gboolean ballast_metastore_is_usable(const BallastMetastore *self)
{
    return !self->abandoned;
}

GPtrArray *ballast_metastore_get_databases(BallastMetastore *self, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Call call = call_begin(self, T_LIST, BALLAST_METASTORE_MAX_CONTAINER);
    gboolean returned =
        hms_metastore_client_get_all_databases(self->client, &names, &call.failed, &call.error);
    return call_end(self, &call, returned, error) ? g_steal_pointer(&names) : NULL;
}

GPtrArray *ballast_metastore_get_table_names(BallastMetastore *self, const gchar *db,
                                             GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    Call call = call_begin(self, T_LIST, BALLAST_METASTORE_MAX_CONTAINER);
    gboolean returned =
        hms_metastore_client_get_all_tables(self->client, &names, db, &call.failed, &call.error);
    return call_end(self, &call, returned, error) ? g_steal_pointer(&names) : NULL;
}

GPtrArray *ballast_metastore_get_tables(BallastMetastore *self, const gchar *db,
                                        const GPtrArray *names, GError **error)
{
    g_autoptr(HmsTablesQuery) query = g_object_new(HMS_TYPE_TABLES_QUERY, "db", db, NULL);
    g_array_append_vals(query->capabilities->values, &INSERT_ONLY_TABLES, 1);
    for (guint i = 0; i < names->len; i++)
        g_ptr_array_add(query->names, g_strdup(names->pdata[i]));
    g_autoptr(HmsTablesReply) reply = g_object_new(HMS_TYPE_TABLES_REPLY, NULL);

    Call call = call_begin(self, T_STRUCT, BALLAST_METASTORE_MAX_OBJECTS);
    gboolean returned = hms_metastore_client_get_table_objects_by_name_req(
        self->client, &reply, query, &call.missing, &call.failed, &call.refused, &call.error);
    if (!call_end(self, &call, returned, error))
        return NULL;
    g_autoptr(GPtrArray) tables =
        g_ptr_array_new_with_free_func((GDestroyNotify)ballast_table_free);
    for (guint i = 0; i < reply->tables->len; i++) {
        BallastTable *table = ballast_table_new(reply->tables->pdata[i], error);
        if (!table)
            return NULL;
        g_ptr_array_add(tables, table);
    }
    return g_steal_pointer(&tables);
}

BallastTable *ballast_metastore_get_table(BallastMetastore *self, const gchar *db,
                                          const gchar *table, GError **error)
{
    g_autoptr(HmsTableQuery) query =
        g_object_new(HMS_TYPE_TABLE_QUERY, "db", db, "table", table, "engine", ENGINE, NULL);
    g_array_append_vals(query->capabilities->values, &INSERT_ONLY_TABLES, 1);
    g_autoptr(HmsTableReply) reply = g_object_new(HMS_TYPE_TABLE_REPLY, NULL);

    Call call = call_begin(self, T_STRUCT, BALLAST_METASTORE_MAX_OBJECTS);
    gboolean returned = hms_metastore_client_get_table_req(
        self->client, &reply, query, &call.missing, &call.failed, &call.error);
    return call_end(self, &call, returned, error) ? ballast_table_new(reply->table, error) : NULL;
}

static GPtrArray *read_names(BallastMetastore *self, const gchar *db, const gchar *table,
                             gint16 most, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);

    Call call = call_begin(self, T_LIST, BALLAST_METASTORE_MAX_PARTITIONS);
    gboolean returned = hms_metastore_client_get_partition_names(
        self->client, &names, db, table, most, &call.missing, &call.failed, &call.error);
    if (call_end(self, &call, returned, error))
        return g_steal_pointer(&names);
    if (error && g_error_matches(*error, BALLAST_ERROR, BALLAST_ERROR_LIMIT))
        g_prefix_error(error, "the table has too many partitions for Ballast: ");
    return NULL;
}

GPtrArray *ballast_metastore_get_partition_names(BallastMetastore *self, const gchar *db,
                                                 const gchar *table, GError **error)
{
    /* The call's own maximum is an i16, too small for our limit. So ask for all: the protocol
     * refuses a longer list as soon as it has read the length. */
    return read_names(self, db, table, -1, error);
}

GPtrArray *ballast_metastore_get_few_names(BallastMetastore *self, const gchar *db,
                                           const gchar *table, gdouble most, GError **error)
{
    if (isinf(most))
        return ballast_metastore_get_partition_names(self, db, table, error);
    gint16 asked = (gint16)CLAMP(most + 1, 1, G_MAXINT16);
    g_autoptr(GPtrArray) names = read_names(self, db, table, asked, error);
    if (!names || names->len < (guint)asked)
        return g_steal_pointer(&names);
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_NOT_FOUND,
                "%s.%s has too many partitions to list for a statement of this size", db, table);
    return NULL;
}

static void partition_free(gpointer data)
{
    BallastPartition *partition = data;
    g_strfreev(partition->values);
    g_free(partition);
}

static gboolean add_partition(Result *result, HmsPartition *source, GError **error)
{
    if (source->values->len == 0) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "the metastore sent a partition with no values");
        return FALSE;
    }
    BallastPartition *partition = g_new(BallastPartition, 1);
    partition->counts = ballast_counts_parse(source->parameters);
    partition->values = g_new0(gchar *, source->values->len + 1);
    gsize bytes = sizeof *partition + OVERHEAD_BYTES;
    for (guint i = 0; i < source->values->len; i++) {
        partition->values[i] = g_steal_pointer(&source->values->pdata[i]);
        bytes += strlen(partition->values[i]) + OVERHEAD_BYTES;
    }
    return result_add(result, partition, bytes, error);
}

static gboolean read_partitions(BallastMetastore *self, const gchar *db, const gchar *table,
                                const GPtrArray *batch, gboolean all, Result *result,
                                GError **error)
{
    g_autoptr(GPtrArray) reply = g_ptr_array_new_with_free_func(g_object_unref);

    Call call = call_begin(self, T_LIST, BALLAST_METASTORE_MAX_OBJECTS);
    gboolean returned = all ? hms_metastore_client_get_partitions(self->client, &reply, db, table,
                                                                  (gint16)batch->len, &call.missing,
                                                                  &call.failed, &call.error)
                            : hms_metastore_client_get_partitions_by_names(
                                  self->client, &reply, db, table, batch, &call.missing,
                                  &call.failed, &call.refused, &call.error);
    if (!call_end(self, &call, returned, error) || !check_batch(reply->len, batch, error))
        return FALSE;

    for (guint i = 0; i < reply->len; i++)
        if (!add_partition(result, reply->pdata[i], error))
            return FALSE;
    return TRUE;
}

GPtrArray *ballast_metastore_get_partitions(BallastMetastore *self, const gchar *db,
                                            const gchar *table, const GPtrArray *names,
                                            GError **error)
{
    if (!check_names(names, error))
        return NULL;
    g_autoptr(GPtrArray) partitions = g_ptr_array_new_with_free_func(partition_free);
    Result result = {.items = partitions};
    for (guint first = 0; first < names->len; first += BALLAST_METASTORE_BATCH) {
        g_autoptr(GPtrArray) batch = g_ptr_array_new_with_free_func(g_free);
        fill_batch(batch, names, first);
        if (!read_partitions(self, db, table, batch, FALSE, &result, error))
            return NULL;
    }
    return g_steal_pointer(&partitions);
}

GPtrArray *ballast_metastore_get_all_partitions(BallastMetastore *self, const gchar *db,
                                                const gchar *table, const GPtrArray *names,
                                                GError **error)
{
    g_autoptr(GPtrArray) partitions = g_ptr_array_new_with_free_func(partition_free);
    Result result = {.items = partitions};
    return names->len == 0 || read_partitions(self, db, table, names, TRUE, &result, error)
               ? g_steal_pointer(&partitions)
               : NULL;
}

/* Adds the entry of `columns` that describes `column`, if there is one. */
static gboolean add_stats(Result *result, const GPtrArray *columns, const gchar *column,
                          GError **error)
{
    for (guint i = 0; i < columns->len; i++) {
        const HmsColumnStats *source = columns->pdata[i];
        if (source->column == NULL || g_ascii_strcasecmp(source->column, column) != 0)
            continue;
        BallastColumnStats *stats = ballast_column_stats_new(source);
        gsize bytes = sizeof *stats + strlen(column) + OVERHEAD_BYTES;
        if (stats->histogram != NULL)
            bytes += g_bytes_get_size(stats->histogram) + OVERHEAD_BYTES;
        return result_add(result, stats, bytes, error);
    }
    return TRUE;
}

static gboolean read_table_stats(BallastMetastore *self, const gchar *db, const gchar *table,
                                 const gchar *column, Result *result, GError **error)
{
    g_autoptr(HmsTableStatsQuery) query =
        g_object_new(HMS_TYPE_TABLE_STATS_QUERY, "db", db, "table", table, "engine", ENGINE, NULL);
    g_ptr_array_add(query->columns, g_strdup(column));
    g_autoptr(HmsTableStatsReply) reply = g_object_new(HMS_TYPE_TABLE_STATS_REPLY, NULL);

    Call call = call_begin(self, T_STRUCT, BALLAST_METASTORE_MAX_STATS_OBJECTS);
    gboolean returned = hms_metastore_client_get_table_statistics_req(
        self->client, &reply, query, &call.missing, &call.failed, &call.error);
    return call_end(self, &call, returned, error) &&
           add_stats(result, reply->columns, column, error);
}

static gboolean read_partition_stats(BallastMetastore *self, const HmsPartitionStatsQuery *query,
                                     Result *result, GError **error)
{
    g_autoptr(HmsPartitionStatsReply) reply = g_object_new(HMS_TYPE_PARTITION_STATS_REPLY, NULL);

    Call call = call_begin(self, T_STRUCT, BALLAST_METASTORE_MAX_STATS_OBJECTS);
    gboolean returned = hms_metastore_client_get_partitions_statistics_req(
        self->client, &reply, query, &call.missing, &call.failed, &call.error);
    if (!call_end(self, &call, returned, error) ||
        !check_batch(g_hash_table_size(reply->partitions), query->names, error))
        return FALSE;

    GHashTableIter partitions;
    g_hash_table_iter_init(&partitions, reply->partitions);
    for (gpointer columns; g_hash_table_iter_next(&partitions, NULL, &columns);)
        if (!add_stats(result, columns, query->columns->pdata[0], error))
            return FALSE;
    return TRUE;
}

GPtrArray *ballast_metastore_get_column_stats(BallastMetastore *self, const gchar *db,
                                              const gchar *table, const gchar *column,
                                              const GPtrArray *names, GError **error)
{
    g_autoptr(GPtrArray) stats =
        g_ptr_array_new_with_free_func((GDestroyNotify)ballast_column_stats_free);
    Result result = {.items = stats};
    if (names == NULL)
        return read_table_stats(self, db, table, column, &result, error) ? g_steal_pointer(&stats)
                                                                         : NULL;
    if (!check_names(names, error))
        return NULL;
    for (guint first = 0; first < names->len; first += BALLAST_METASTORE_BATCH) {
        g_autoptr(HmsPartitionStatsQuery) query = g_object_new(
            HMS_TYPE_PARTITION_STATS_QUERY, "db", db, "table", table, "engine", ENGINE, NULL);
        g_ptr_array_add(query->columns, g_strdup(column));
        fill_batch(query->names, names, first);
        if (!read_partition_stats(self, query, &result, error))
            return NULL;
    }
    return g_steal_pointer(&stats);
}
