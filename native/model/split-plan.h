/*
 * A split plan: a statement rewritten over ranges of its partitions. docs/log.md explains the
 * fields. If the analyzer hook applies the plan, it travels to the pre-execution hook in the memo.
 */
#pragma once

#include <glib.h>

/* Say that a range's condition is `concat(day, '') < '7'`. Hive 4 then gives the vector that held
 * that text to the sorted shuffle, for the rows' bucket numbers, and leaves it marked as one value
 * for the whole batch. Rows go to a bucket named after the day, or the task fails. With this
 * setting off, the bucket numbers get a vector of their own. */
#define BALLAST_REUSE_VECTORS "hive.vectorized.reuse.scratch.columns"
#define BALLAST_FRESH_VECTORS "SET " BALLAST_REUSE_VECTORS "=false"

typedef struct {
    const gchar *first;
    const gchar *last;
    gdouble partitions;
    gdouble share;
} BallastSplitRange;

typedef enum {
    BALLAST_BETTER_UNTOLD,
    BALLAST_BETTER_SPLIT,
    BALLAST_BETTER_ROUTING,
    BALLAST_BETTER_NEITHER,
} BallastBetter;

/* Any text may be NULL. */
typedef struct {
    const gchar *obstacle; /* why there is no plan; the rest then means nothing */
    GArray *ranges;        /* BallastSplitRange */
    gdouble largest_share;
    gboolean fits_limits;
    gboolean needs_fresh_vectors; /* its statements are safe only without BALLAST_REUSE_VECTORS */
    GPtrArray *batches;
    const gchar *multi_insert;
    const gchar *no_multi_insert;

    /* What the multi-insert is compiled with. 0 leaves a limit alone. */
    struct {
        gdouble per_node;
        gdouble partitions;
        gdouble files;
    } limits;

    /*
     * For the log; filled in once all candidates are priced. If `reducers` is 0, there is no
     * prediction.
     */
    struct {
        gdouble reducers;
        gdouble busiest_share;
        gdouble gain;
        gdouble routing_gain; /* or 0 */
    } predicted;
    BallastBetter better;
    gboolean chosen;
    gboolean applied;
    const gchar *not_applied;

    GStringChunk *texts; /* private */
} BallastSplitPlan;

BallastSplitPlan *ballast_split_plan_new(void);
/* Both accept NULL. */
BallastSplitPlan *ballast_split_plan_ref(BallastSplitPlan *self);
void ballast_split_plan_unref(BallastSplitPlan *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSplitPlan, ballast_split_plan_unref)

/* A copy of `text` that lasts as long as the plan; or NULL for NULL. */
const gchar *ballast_split_plan_keep(BallastSplitPlan *self, const gchar *text);

#define ballast_split_plan_exists(self) (!(self)->obstacle && (self)->ranges->len > 0)
