/* The target's existing partitions, for the two kinds of evidence that read them. */
#pragma once

#include "facts.h"
#include "model/profile.h"

typedef struct {
    const gchar *name;
    GStrv values; /* static keys, then dynamic ones */
} BallastPastPartition;

/*
 * All of the target's partitions, as an array of BallastPastPartition that `facts` owns. The error
 * is NOT_FOUND if the table has none, or too many.
 */
const GArray *ballast_target_list(BallastFacts *facts, GError **error);

/* Whether the partition lies under the statement's static keys. */
gboolean ballast_target_is_addressed(const BallastRequest *request,
                                     const BallastPastPartition *partition);

/* Whether dynamic key `key` looks like a date, so that this load may hold values that are new. */
gboolean ballast_target_is_dated(const BallastRequest *request, const GArray *past, guint key);

/* Whether the statement is known to give dynamic key `key` one value. */
gboolean ballast_target_is_single(BallastFacts *facts, guint key, gboolean *single, GError **error);

/*
 * Fills in and finishes `profile` from the named partitions, which make up `loads` earlier loads
 * like this one. The keys in the profile's `any_value` are left out. It loses confidence if the
 * partitions' statistics are stale, or their size is unlike this input's. If there are more
 * partitions than the statement may fetch, or it needs only their count, the profile gets only that
 * count.
 */
gboolean ballast_target_weigh(BallastFacts *facts, const GPtrArray *names, guint loads,
                              BallastProfile *profile, GError **error);
