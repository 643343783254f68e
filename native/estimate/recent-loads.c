/*
 * Evidence from the target's last few loads. Say that a table has the keys (day, advertiser): the
 * day is new in each load, and the advertisers are skewed as they were on recent days. The keys
 * that are new are the static ones, and dynamic ones that are dates or have one value in this
 * statement.
 */
#include <math.h>

#include "evidence.h"
#include "target.h"

#define LOADS 7

static gboolean find_new_keys(BallastFacts *facts, const GArray *past, guint32 *mask,
                              gboolean *single, GError **error)
{
    const BallastRequest *request = facts->request;
    *single = TRUE;
    for (guint key = 0; request->keys->len > 1 && key < request->keys->len; key++) {
        gboolean one = FALSE;
        if (!ballast_target_is_single(facts, key, &one, error))
            return FALSE;
        if (one || ballast_target_is_dated(request, past, key)) {
            *mask |= 1U << key;
            *single = *single && one;
        }
    }
    return TRUE;
}

/*
 * A name for the load that a partition belongs to: the values of its new keys, or NULL if one is
 * the default partition. The padding makes names sort in order of time, for dates and for numbers
 * without leading zeros.
 */
static gchar *name_load(const BallastRequest *request, guint32 mask, GStrv values)
{
    GString *load = g_string_new(NULL);
    guint statics = request->static_keys->len;
    for (guint i = 0; values[i]; i++) {
        if (i >= statics && !(mask >> (i - statics) & 1))
            continue;
        if (g_str_equal(values[i], request->hive.default_partition))
            return g_string_free(load, TRUE);
        g_string_append_printf(load, "%20s/", values[i]);
    }
    return g_string_free(load, FALSE);
}

static gint compare_latest_first(gconstpointer a, gconstpointer b, gpointer unused G_GNUC_UNUSED)
{
    return g_strcmp0(b, a);
}

/* Adds the names of the partitions of the latest loads, and returns how many loads that is. */
static guint pick_latest(const BallastFacts *facts, const GArray *past, guint32 mask,
                         GPtrArray *names)
{
    const BallastRequest *request = facts->request;
    g_autoptr(GTree) loads =
        g_tree_new_full(compare_latest_first, NULL, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < past->len; i++) {
        const BallastPastPartition *partition = &g_array_index(past, BallastPastPartition, i);
        g_autofree gchar *load = name_load(request, mask, partition->values);
        if (!load)
            continue;
        if (!g_tree_lookup(loads, load))
            g_tree_insert(loads, g_strdup(load), g_ptr_array_new());
        g_ptr_array_add(g_tree_lookup(loads, load), (gpointer)partition->name);
    }
    guint picked = 0;
    for (GTreeNode *node = g_tree_node_first(loads); node && picked < LOADS;
         node = g_tree_node_next(node), picked++) {
        GPtrArray *load = g_tree_node_value(node);
        if (picked > 0 && names->len + load->len > facts->allowance.partitions)
            break;
        g_ptr_array_extend(names, load, NULL, NULL);
    }
    return picked;
}

static BallastProfile *estimate(BallastFacts *facts, GError **error)
{
    const BallastRequest *request = facts->request;
    const GArray *past = ballast_target_list(facts, error);
    guint32 mask = 0;
    gboolean single = FALSE;
    if (!past || !find_new_keys(facts, past, &mask, &single, error))
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    guint loads = pick_latest(facts, past, mask, names);
    gboolean nothing_new = mask == 0 && request->static_keys->len == 0;
    if (loads == 0 || nothing_new || mask == G_MAXUINT32 >> (32 - request->keys->len))
        return ballast_no_evidence(error, "this is not a recurring load");

    gdouble confidence = single ? 0.88 : 0.65;
    for (guint key = 0; key < request->keys->len; key++) {
        if (!(mask >> key & 1) && ballast_target_is_dated(request, past, key))
            confidence = 0.5;
    }
    g_autoptr(BallastProfile) profile = ballast_profile_new("recent-loads", confidence);
    profile->any_value = mask;
    if (!ballast_target_weigh(facts, names, loads, profile, error))
        return NULL;
    if (!single)
        profile->count.most = INFINITY;
    profile->origin = loads == 1 ? g_strdup("from the last load")
                                 : g_strdup_printf("from the last %u loads", loads);
    return g_steal_pointer(&profile);
}

const BallastEvidence ballast_evidence_recent_loads = {.of_insert = estimate, .lists_target = TRUE};
