/* The target's existing partitions, for the two kinds of evidence that read them. */
#pragma once

#include "facts.h"
#include "model/profile.h"

typedef struct {
    const gchar *name;
    GStrv values; /* static keys, then dynamic ones */
} BallastPastPartition;

/* Lends the BallastPastPartition of the whole table, or says NOT_FOUND when there is none,
 * or too many. */
const GArray *ballast_target_list(BallastFacts *facts, GError **error);

/* Whether the partition lies under the statement's static keys. */
gboolean ballast_target_is_addressed(const BallastRequest *request,
                                     const BallastPastPartition *partition);

/* Whether dynamic key `key` looks like a date, so that this load may hold values that are new. */
gboolean ballast_target_is_dated(const BallastRequest *request, const GArray *past, guint key);

/* Whether the statement is known to give dynamic key `key` one value. */
gboolean ballast_target_is_single(BallastFacts *facts, guint key, gboolean *single, GError **error);

/* Fills `profile` with the named partitions, which are `loads` loads like this one, less the keys
 * in its `any_value`. It is finished, and loses confidence if stale or unlike this input in size.
 * It gets only their count where they are more than the statement may fetch, or it needs no more.
 */
gboolean ballast_target_weigh(BallastFacts *facts, const GPtrArray *names, guint loads,
                              BallastProfile *profile, GError **error);
