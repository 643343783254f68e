#include "pruning.h"

static guint64 partition_columns(const BallastSource *source)
{
    guint64 mask = 0;
    for (guint i = 0; i < source->columns->len; i++)
        mask |= (guint64)(ballast_source_column(source, i)->partition >= 0) << i;
    return mask;
}

/* The keys of two rows: the default partition as it is pruned, and as it is read. */
static json_object *evaluate(BallastFacts *facts, const BallastSource *source)
{
    g_autoptr(json_object) question = json_object_new_object();
    ballast_json_set_count(question, "source", source->index);
    json_object *rows = ballast_json_add_list(question, "rows");
    for (guint read = 0; read < 2; read++) {
        json_object *row = json_object_new_array();
        for (guint i = 0; i < source->columns->len; i++) {
            gboolean named = read && ballast_source_column(source, i)->partition >= 0;
            json_object_array_add(
                row, named ? json_object_new_string(facts->request->hive.default_partition) : NULL);
        }
        json_object_array_add(rows, row);
    }
    return ballast_facts_ask(facts, BALLAST_CALL_EVALUATE, question, NULL);
}

static gboolean reconcile_source(BallastFacts *facts, const BallastSource *source, GArray *keys)
{
    guint64 prunable = partition_columns(source);
    g_autoptr(json_object) reply = prunable ? evaluate(facts, source) : NULL;
    g_auto(GStrv) pruned = ballast_json_strv(ballast_json_at(ballast_json_get(reply, "keys"), 0));
    g_auto(GStrv) read = ballast_json_strv(ballast_json_at(ballast_json_get(reply, "keys"), 1));
    gboolean known = g_strv_length(pruned) == keys->len && g_strv_length(read) == keys->len;
    /* The statement's own filter on the column keeps those rows out. */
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
