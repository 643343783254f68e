#include "metastore/table.h"

#include "base/error.h"
#include "metastore/counts.h"

void ballast_table_free(BallastTable *table)
{
    if (table == NULL)
        return;
    g_free(table->name);
    g_free(table->input_format);
    g_strfreev(table->columns);
    g_strfreev(table->column_types);
    g_strfreev(table->partition_keys);
    g_strfreev(table->key_types);
    g_strfreev(table->bucket_columns);
    g_strfreev(table->sort_columns);
    g_strfreev(table->sort_orders);
    g_free(table);
}

static gchar *copy(const gchar *text)
{
    return g_strdup(text != NULL ? text : "");
}

static gboolean has_parameter(const HmsTable *source, const gchar *name, const gchar *value)
{
    const gchar *found = g_hash_table_lookup(source->parameters, name);
    return found != NULL && g_ascii_strcasecmp(found, value) == 0;
}

static BallastTableKind read_kind(const HmsTable *source)
{
    if (g_hash_table_contains(source->parameters, "storage_handler"))
        return BALLAST_TABLE_OTHER;
    if (g_strcmp0(source->type, "EXTERNAL_TABLE") == 0)
        return BALLAST_TABLE_EXTERNAL;
    if (g_strcmp0(source->type, "MANAGED_TABLE") != 0)
        return BALLAST_TABLE_OTHER;
    if (has_parameter(source, "transactional_properties", "insert_only"))
        return BALLAST_TABLE_INSERT_ONLY;
    return has_parameter(source, "transactional", "true") ? BALLAST_TABLE_ACID
                                                          : BALLAST_TABLE_MANAGED;
}

static void read_columns(const GPtrArray *columns, GStrv *names, GStrv *types)
{
    *names = g_new0(gchar *, columns->len + 1);
    *types = g_new0(gchar *, columns->len + 1);
    for (guint i = 0; i < columns->len; i++) {
        const HmsColumn *column = columns->pdata[i];
        (*names)[i] = copy(column->name);
        (*types)[i] = copy(column->type);
    }
}

static void read_buckets(BallastTable *table, const HmsStorage *storage)
{
    table->buckets = MAX(storage->buckets, 0);
    table->bucket_columns = g_new0(gchar *, storage->bucket_columns->len + 1);
    for (guint i = 0; i < storage->bucket_columns->len; i++)
        table->bucket_columns[i] = copy(storage->bucket_columns->pdata[i]);
    table->sort_columns = g_new0(gchar *, storage->sort_columns->len + 1);
    table->sort_orders = g_new0(gchar *, storage->sort_columns->len + 1);
    for (guint i = 0; i < storage->sort_columns->len; i++) {
        const HmsSortColumn *column = storage->sort_columns->pdata[i];
        table->sort_columns[i] = copy(column->name);
        table->sort_orders[i] = copy(column->ascending ? "ASC" : "DESC");
    }
}

BallastTable *ballast_table_new(const HmsTable *source, GError **error)
{
    g_autoptr(BallastTable) table = g_new0(BallastTable, 1);
    table->name = copy(source->name);
    table->kind = read_kind(source);
    table->input_format = copy(source->storage->input_format);
    table->counts = ballast_counts_parse(source->parameters);
    read_columns(source->storage->columns, &table->columns, &table->column_types);
    read_columns(source->partition_keys, &table->partition_keys, &table->key_types);
    read_buckets(table, source->storage);
    if (g_strv_contains((const gchar *const *)table->partition_keys, "")) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                    "the metastore sent a partition key with no name");
        return NULL;
    }
    return g_steal_pointer(&table);
}
