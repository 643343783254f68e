/* Split plans: the statement, rewritten over balanced ranges of its partitions.
 *
 *   profile -> ranges.c (key.c, pruning.c, counters.c, cut.c) -> condition.c -> statement.c
 */
#pragma once

#include "cost/job.h"
#include "model/split-plan.h"
#include "ranges.h"

/* The limit on the text of all the statements of one plan together. */
#define BALLAST_SPLIT_MAX_TEXT (512 << 10)

typedef struct {
    BallastSplitPlan *plan; /* if it has an obstacle, the rest is empty */
    BallastRanges ranges;
    gboolean shuffles; /* each branch of the multi-insert is sure to have reducers of its own */

    /* The rest is private. */
    const BallastJob *job;
    const BallastPieces *pieces;
    gboolean inserts; /* the statement is an insert, and not a DELETE or an UPDATE */
    gboolean to_run;
    GArray *keys;        /* BallastSplitKey */
    guint most_branches; /* how many the limit on counters leaves room for */
} BallastSplit;

/* The split plan of an insert. NULL if the insert is small, or does not have several partitions to
 * tell apart. `to_run` says that Ballast will run the plan itself. It then raises Hive's limits, so
 * the ranges are not cut to fit them. */
BallastSplit *ballast_split_new(const BallastJob *job, gboolean to_run);
void ballast_split_free(BallastSplit *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSplit, ballast_split_free)

/* A plan with the batches of a DELETE or an UPDATE, or with the obstacle to them. NULL if the
 * statement needs no batches. `partitions` gets the count of partitions that the batches read. */
BallastSplitPlan *ballast_split_find_batches(const BallastJob *job, guint *partitions);
