#include "overflow.h"

#include <math.h>

/* The limit that the insert's tasks run with. */
static gdouble find_limit(const BallastDecision *decision)
{
    gdouble raised = MAX(decision->raises.per_node, decision->raises.per_writer);
    return MAX(decision->job.request->hive.partitions_per_node.value,
               ballast_decision_may_act(decision) ? raised : 0);
}

static gboolean may_overflow(const BallastDecision *decision)
{
    const BallastEstimate *estimate = &decision->job.estimate;
    gdouble most =
        estimate->profile && estimate->profile->complete ? estimate->count.most : estimate->bound;
    return most * MAX(decision->job.request->buckets, 1) > find_limit(decision);
}

/*
 * Hive's error names no table. So the suspects are the inserts that could have passed their limit.
 * If none could, the evidence was wrong, and all are suspects.
 */
static GPtrArray *list_suspects(const GPtrArray *decisions)
{
    GPtrArray *suspects = g_ptr_array_new();
    for (guint all = 0; all < 2 && suspects->len == 0; all++) {
        for (guint i = 0; i < decisions->len; i++) {
            const BallastDecision *decision = decisions->pdata[i];
            if (decision->job.request->keys->len > 0 && (all || may_overflow(decision)))
                g_ptr_array_add(suspects, (gpointer)decision);
        }
    }
    return suspects;
}

/* Takes `word`, and adds it to "a or b" unless it is there. */
static void add_choice(GString *text, GHashTable *said, gchar *word)
{
    if (g_hash_table_add(said, word))
        g_string_append_printf(text, "%s%s", text->len > 0 ? " or " : "", word);
}

gchar *ballast_overflow_explain(const GPtrArray *decisions)
{
    g_autoptr(GPtrArray) suspects = list_suspects(decisions);
    if (suspects->len == 0)
        return NULL;
    const BallastRequest *first = ((const BallastDecision *)suspects->pdata[0])->job.request;
    const BallastLimit *limit = &first->hive.partitions_per_node;
    gdouble ceiling = (gdouble)first->settings.max_partitions;
    g_autoptr(GHashTable) said = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) tables = g_string_new(NULL);
    g_autoptr(GString) limits = g_string_new(NULL);
    gboolean raises = !limit->users;
    gboolean exhausted = TRUE;
    for (guint i = 0; i < suspects->len; i++) {
        const BallastDecision *decision = suspects->pdata[i];
        const BallastRequest *request = decision->job.request;
        add_choice(tables, said, g_strdup(request->label));
        add_choice(limits, said, g_strdup_printf("%.0f", find_limit(decision)));
        raises &= ballast_decision_may_act(decision);
        exhausted &= find_limit(decision) >= ceiling || decision->job.runaway ||
                     (request->history.outgrew && raises);
    }
    g_autofree gchar *remedy =
        exhausted
            ? g_strdup_printf("Check the partition key. Ballast raises the limit only for up to "
                              "ballast.max.partitions (%.0f)",
                              ceiling)
            : g_strdup_printf(
                  "If that is meant, run SET %s=%.0f first%s", limit->name, ceiling,
                  raises ? ", or just run it again: Ballast then raises the limit itself" : "");
    return g_strdup_printf("%s: a task wrote more partitions than %s allows (%s). %s", tables->str,
                           limit->name, limits->str, remedy);
}

gdouble ballast_overflow_capacity(const BallastRequest *request)
{
    return MIN(floor(request->hive.partitions_per_node.value / MAX(request->buckets, 1)),
               request->hive.partitions.value);
}
