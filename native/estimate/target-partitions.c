/*
 * Evidence for a reload: the insert is expected to write the partitions that the target has, at
 * about their present sizes.
 */
#include "evidence.h"
#include "target.h"

static BallastProfile *estimate(BallastFacts *facts, GError **error)
{
    const BallastRequest *request = facts->request;
    const GArray *past = ballast_target_list(facts, error);
    if (!past)
        return NULL;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < past->len; i++) {
        const BallastPastPartition *partition = &g_array_index(past, BallastPastPartition, i);
        if (ballast_target_is_addressed(request, partition))
            g_ptr_array_add(names, (gpointer)partition->name);
    }
    if (names->len == 0)
        return ballast_no_evidence(error, "the static partition is new");

    /* Statistics cannot tell last year's days from this year's, so a sample has the last word. */
    gdouble confidence = 0.9;
    for (guint key = 0; key < request->keys->len; key++) {
        if (ballast_target_is_dated(request, past, key))
            confidence = 0.6;
    }
    g_autoptr(BallastProfile) profile = ballast_profile_new("target-partitions", confidence);
    if (!ballast_target_weigh(facts, names, 1, profile, error))
        return NULL;
    profile->origin = g_strdup_printf("from the table's %u partitions", names->len);
    return g_steal_pointer(&profile);
}

const BallastEvidence ballast_evidence_target_partitions = {.of_insert = estimate,
                                                            .lists_target = TRUE};
