/* Split plans: the statement, rewritten over balanced ranges of its partitions.
 *
 *   profile -> ranges.c (key.c, pruning.c, counters.c, cut.c) -> condition.c -> statement.c
 *
 * statement.h gives the description's `split` section. It has an `obstacle` where no plan is safe.
 * docs/plans.md gives the rest.
 */
#pragma once

#include "cost/job.h"
#include "ranges.h"

/* Of all the statements of one plan together. */
#define BALLAST_SPLIT_MAX_TEXT (512 << 10)

typedef struct {
    const gchar *obstacle; /* NULL, or why there is no plan; the rest is then empty */
    json_object *json;     /* the log's `split` */
    BallastRanges ranges;
    gboolean shuffles; /* each branch of the multi-insert is sure to have reducers of its own */

    /* The rest is private. */
    const BallastJob *job;
    json_object *section;
    gboolean inserts; /* or else it deletes or updates */
    gboolean to_run;
    GArray *keys;        /* BallastSplitKey */
    guint most_branches; /* that the limit on counters leaves room for */
} BallastSplit;

/* Of an insert. NULL if it is small, or has no several partitions to tell apart. A plan that is
 * made `to_run` has its limits raised, and so is not cut to fit them. */
BallastSplit *ballast_split_new(const BallastJob *job, gboolean to_run);
void ballast_split_free(BallastSplit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSplit, ballast_split_free)

void ballast_split_log_obstacle(json_object *record, const gchar *obstacle);

/* Adds the batches of a DELETE or an UPDATE, if it has any, to a decision. */
void ballast_split_suggest_batches(const BallastJob *job, json_object *record, json_object *lines);
