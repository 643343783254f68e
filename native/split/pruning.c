#include "pruning.h"

static guint64 partition_columns(const BallastSource *source)
{
    guint64 mask = 0;
    for (guint i = 0; i < source->columns->len; i++)
        mask |= (guint64)(ballast_source_column(source, i)->partition >= 0) << i;
    return mask;
}

/* Has the host work out the target's keys for two rows of the source's default partition: one with
 * NULL, as Hive prunes it, and one with the partition's name, as Hive reads it. */
static GPtrArray *evaluate(BallastFacts *facts, const BallastSource *source)
{
    g_autoptr(GPtrArray) values = g_ptr_array_new();
    for (guint read = 0; read < 2; read++) {
        for (guint i = 0; i < source->columns->len; i++) {
            gboolean named = read && ballast_source_column(source, i)->partition >= 0;
            g_ptr_array_add(values,
                            named ? (gpointer)facts->request->hive.default_partition : NULL);
        }
    }
    return ballast_ask_keys(facts->host, source, (const gchar *const *)values->pdata, 2, NULL);
}

static gboolean reconcile_source(BallastFacts *facts, const BallastSource *source, GArray *keys)
{
    guint64 prunable = partition_columns(source);
    g_autoptr(GPtrArray) reply = prunable ? evaluate(facts, source) : NULL;
    GStrv pruned = reply ? reply->pdata[0] : NULL;
    GStrv read = reply ? reply->pdata[1] : NULL;
    gboolean known =
        reply && g_strv_length(pruned) == keys->len && g_strv_length(read) == keys->len;
    /* A row that got no keys was dropped by the statement's own filter. With only one column
     * involved, that filter keeps the default partition's rows out. */
    gboolean unread = reply && !known && source->columns->len == 1;

    gboolean reconciled = TRUE;
    for (guint i = 0; i < keys->len; i++) {
        BallastSplitKey *key = &g_array_index(keys, BallastSplitKey, i);
        guint64 columns = source->traces[i].columns;
        if (source->traces[i].traced && (!(columns & prunable) || unread))
            continue;
        if (!source->traces[i].traced || !known || (columns & (columns - 1)))
            reconciled = FALSE;
        else if (!g_str_equal(pruned[i], read[i]))
            reconciled = ballast_split_key_add_alias(key, pruned[i]) &&
                         ballast_split_key_add_alias(key, read[i]) && reconciled;
    }
    return reconciled;
}

gboolean ballast_pruning_reconcile(BallastFacts *facts, GArray *keys)
{
    gboolean reconciled = TRUE;
    for (guint i = 0; i < facts->request->sources->len; i++) {
        const BallastSource *source = ballast_request_source(facts->request, i);
        if (source->partitioned && !reconcile_source(facts, source, keys))
            reconciled = FALSE;
    }
    return reconciled;
}
