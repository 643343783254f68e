#include "rebuild.h"

#include <math.h>
#include <string.h>

#include "estimate/mapping.h"
#include "lookup.h"
#include "model/split-plan.h"
#include "sql.h"

#define HEADROOM 1.25 /* distinct counts are estimates */

/* A list of columns, as CREATE TABLE declares it and as the load selects it. */
typedef struct {
    GString *declared;
    GString *selected;
    gboolean spoilt;
} Columns;

static Columns columns_new(void)
{
    return (Columns){g_string_new(NULL), g_string_new(NULL), FALSE};
}

static void columns_clear(Columns *self)
{
    g_string_free(self->declared, TRUE);
    g_string_free(self->selected, TRUE);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Columns, columns_clear)

static void add_column(Columns *self, const gchar *name, const gchar *type, const gchar *source)
{
    if (self->declared->len > 0) {
        g_string_append(self->declared, ", ");
        g_string_append(self->selected, ", ");
    }
    ballast_sql_name(self->declared, name);
    g_string_append_c(self->declared, ' ');
    self->spoilt |= !ballast_sql_type(self->declared, type);
    if (source)
        g_string_append(self->selected, source);
    else
        ballast_sql_name(self->selected, name);
}

gboolean ballast_rebuild_keeps_key(const gchar *type)
{
    return ballast_type_is_integer(type) || g_str_equal(type, "date") ||
           g_str_equal(type, "boolean");
}

static void add_promoted(Columns *keys, const gchar *name, const gchar *type)
{
    add_column(keys, name, type, NULL);
    keys->spoilt |= !ballast_rebuild_keeps_key(type);
}

static void arrange(Columns *data, Columns *keys, const BallastTable *old,
                    const BallastRebuild *rebuild)
{
    for (guint i = 0; old->columns[i]; i++) {
        if (g_strcmp0(old->columns[i], rebuild->promote) != 0)
            add_column(data, old->columns[i], old->column_types[i], NULL);
    }
    for (guint i = 0; old->partition_keys[i]; i++) {
        gboolean demoted = g_strcmp0(old->partition_keys[i], rebuild->demote) == 0;
        add_column(demoted ? data : keys, old->partition_keys[i], old->key_types[i], NULL);
        if (demoted && rebuild->derive)
            add_column(keys, rebuild->derive, "string", rebuild->derivation);
    }
    for (guint i = 0; old->columns[i]; i++) {
        if (g_strcmp0(old->columns[i], rebuild->promote) == 0)
            add_promoted(keys, old->columns[i], old->column_types[i]);
    }
}

static void append_buckets(GString *out, const BallastTable *old, const BallastRebuild *rebuild,
                           gdouble buckets)
{
    g_string_append(out, " CLUSTERED BY (");
    if (rebuild->bucket_by)
        ballast_sql_name(out, rebuild->bucket_by);
    else
        ballast_sql_names(out, old->bucket_columns);
    g_string_append_c(out, ')');
    guint sorted = 0;
    for (guint i = 0; old->sort_columns[i]; i++) {
        if (g_strcmp0(old->sort_columns[i], rebuild->promote) == 0)
            continue;
        g_string_append(out, sorted++ > 0 ? ", " : " SORTED BY (");
        ballast_sql_name(out, old->sort_columns[i]);
        g_string_append_printf(out, " %s", old->sort_orders[i]);
    }
    g_string_append_printf(out, "%s INTO %.0f BUCKETS", sorted > 0 ? ")" : "", buckets);
}

static const gchar *properties_of(BallastTableKind kind)
{
    if (kind == BALLAST_TABLE_INSERT_ONLY)
        return " TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')";
    return kind == BALLAST_TABLE_ACID ? " TBLPROPERTIES ('transactional'='true')" : "";
}

static void suggest_limit(BallastRemark *piece, const BallastLimit *limit, gdouble need)
{
    if (need > limit->value)
        ballast_piece_suggest(piece, "SET %s=%.0f", limit->name, MIN(ceil(need), G_MAXINT32));
}

/* One writer may get every cell, and Hive counts cells against its limit for a node. */
static void suggest_limits(const BallastAdvice *self, BallastRemark *piece, gdouble partitions,
                           gdouble buckets)
{
    gdouble cells = partitions * HEADROOM * MAX(buckets, 1);
    suggest_limit(piece, &self->hive.partitions, partitions * HEADROOM);
    suggest_limit(piece, &self->hive.partitions_per_node, cells);
    suggest_limit(piece, &self->hive.files, cells);
}

/* -1 when not known. */
static gdouble count_partitions(BallastAdvice *self, const gchar *db, const gchar *table)
{
    if (self->stored)
        return self->stored->partitions->len;
    g_autoptr(GPtrArray) names = ballast_lookup_names(self, db, table);
    return names ? (gdouble)names->len : self->decision->job.request->temporary ? 0 : -1;
}

void ballast_rebuild_suggest(BallastAdvice *self, BallastRemark *piece, const gchar *db,
                             const gchar *table, const BallastTable *definition,
                             const BallastRebuild *rebuild)
{
    if (!definition || definition->kind == BALLAST_TABLE_OTHER || self->private_values)
        return;
    g_auto(Columns) data = columns_new();
    g_auto(Columns) keys = columns_new();
    arrange(&data, &keys, definition, rebuild);
    if (data.spoilt || keys.spoilt || data.declared->len == 0)
        return;

    /* Without the limits that it needs, the copy would fail. */
    gdouble partitions = rebuild->partitions > 0 || keys.declared->len == 0
                             ? rebuild->partitions
                             : count_partitions(self, db, table);
    if (partitions < 0)
        return;

    g_autofree gchar *name = g_strconcat(table, "_", rebuild->suffix, NULL);
    g_autoptr(GString) create = g_string_new(
        definition->kind == BALLAST_TABLE_EXTERNAL ? "CREATE EXTERNAL TABLE " : "CREATE TABLE ");
    ballast_sql_table(create, db, name);
    g_string_append_printf(create, " (%s)", data.declared->str);
    gboolean partitioned = keys.declared->len > 0;
    if (partitioned)
        g_string_append_printf(create, " PARTITIONED BY (%s)", keys.declared->str);
    gdouble buckets = rebuild->buckets > 0 ? rebuild->buckets : definition->buckets;
    if (buckets > 0 && (rebuild->bucket_by || *definition->bucket_columns))
        append_buckets(create, definition, rebuild, buckets);
    ballast_piece_suggest(piece, "%s STORED AS %s%s", create->str,
                          strstr(definition->input_format, ".parquet.") ? "PARQUET" : "ORC",
                          properties_of(definition->kind));

    if (partitioned)
        suggest_limits(self, piece, partitions, buckets);
    if (buckets > 0 && rebuild->derive) /* the new key is a computed text */
        ballast_piece_suggest(piece, "%s", BALLAST_FRESH_VECTORS);
    g_autoptr(GString) load = g_string_new("INSERT INTO ");
    ballast_sql_table(load, db, name);
    g_string_append_printf(load, " SELECT %s%s%s FROM ", data.selected->str,
                           partitioned ? ", " : "", keys.selected->str);
    ballast_sql_table(load, db, table);
    ballast_piece_suggest(piece, "%s", load->str);
}
