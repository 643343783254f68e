#include "metastore/counts.h"

#include "metastore/limits.h"

#include <json.h>

static gint64 parse_count(const gchar *text)
{
    guint64 count = 0;
    if (text == NULL || !g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT64, &count, NULL))
        return -1;
    return (gint64)count;
}

/* Hive writes {"BASIC_STATS":"true","COLUMN_STATS":{...}}, and still honours the bare "true" that
 * old releases left in tables. */
static gboolean parse_accurate(const gchar *text)
{
    if (text == NULL || strlen(text) > BALLAST_METASTORE_MAX_ACCURATE_BYTES)
        return FALSE;
    if (g_ascii_strcasecmp(text, "true") == 0)
        return TRUE;
    json_object *root = json_tokener_parse(text);
    json_object *basic = NULL;
    gboolean accurate = json_object_object_get_ex(root, "BASIC_STATS", &basic) &&
                        g_strcmp0(json_object_get_string(basic), "true") == 0;
    json_object_put(root);
    return accurate;
}

BallastCounts ballast_counts_parse(GHashTable *parameters)
{
    return (BallastCounts){
        .rows = parse_count(g_hash_table_lookup(parameters, "numRows")),
        .bytes = parse_count(g_hash_table_lookup(parameters, "totalSize")),
        .files = parse_count(g_hash_table_lookup(parameters, "numFiles")),
        .accurate = parse_accurate(g_hash_table_lookup(parameters, "COLUMN_STATS_ACCURATE")),
    };
}
