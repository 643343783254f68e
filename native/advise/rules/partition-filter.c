/*
 * partition-filter: a query reads every partition of a large table, and has no filter on its keys.
 */
#include <string.h>

#include "advise/edit.h"
#include "advise/lookup.h"
#include "advise/sql.h"

/* The first key's value in the last name that has one, or NULL. */
static gchar *last_value(const BallastAdvice *self, const GPtrArray *names)
{
    for (guint i = names->len; i-- > 0;) {
        const gchar *sign = strchr(names->pdata[i], '=');
        g_autofree gchar *value =
            sign ? g_uri_unescape_segment(sign + 1, sign + strcspn(sign, "/"), NULL) : NULL;
        if (value && !g_str_equal(value, self->hive.default_partition))
            return g_steal_pointer(&value);
    }
    return NULL;
}

static void suggest_filter(BallastAdvice *self, BallastRemark *piece, const BallastScan *scan,
                           const gchar *value)
{
    const BallastReference *reference = &scan->reference;
    g_autoptr(GString) filter = g_string_new(NULL);
    ballast_sql_name(filter, scan->key);
    g_string_append(filter, " = ");
    ballast_sql_value(filter, value, scan->key_type);

    g_auto(BallastTextEdit) edit;
    ballast_edit_init(&edit, self);
    g_autoptr(GString) text = g_string_new(NULL);
    if (reference->has_where) {
        g_string_printf(text, "WHERE %s AND (", filter->str);
        ballast_edit_copy(&edit, reference->condition, text);
        ballast_edit_replace(&edit, reference->where, g_string_append_c(text, ')')->str);
    } else {
        /* A subquery can stand wherever the table did, on either side of any join. */
        g_string_append(text, "(SELECT * FROM ");
        ballast_edit_copy(&edit, reference->name, text);
        g_string_append_printf(text, " WHERE %s) ", filter->str);
        ballast_sql_name(text, reference->alias);
        ballast_edit_replace(&edit, reference->span, text->str);
    }
    ballast_edit_suggest(&edit, piece);
}

static void consider(BallastAdvice *self, const BallastScan *scan)
{
    /*
     * Check that the table has no more partitions than are read: Hive may drop a filter from the
     * plan once it has pruned by it.
     */
    g_autoptr(GPtrArray) names =
        ballast_lookup_few_names(self, scan->db, scan->name, scan->partitions);
    if (!names)
        return;
    g_autofree gchar *value = self->private_values ? NULL : last_value(self, names);
    BallastRemark *piece = ballast_advice_give(
        self, scan->label,
        "the query reads all %s partitions (%s). If it needs only some, filter on %s",
        ballast_count(scan->partitions).text, ballast_size(scan->bytes).text, scan->key);
    ballast_piece_count(piece, "partitions", scan->partitions);
    ballast_piece_count(piece, "bytes", scan->bytes);
    if (value)
        suggest_filter(self, piece, scan, value);
}

void ballast_rule_partition_filter(BallastAdvice *self)
{
    const GPtrArray *scans = self->statement->scans;
    for (guint i = 0; self->statement->query.present && i < scans->len; i++) {
        const BallastScan *scan = scans->pdata[i];
        if (ballast_advice_is_large(self, scan) && scan->partitions > 1 && !scan->filters_keys &&
            !scan->stops_early && !scan->repeated && !scan->temporary)
            consider(self, scan);
    }
}
