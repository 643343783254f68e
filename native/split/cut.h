/* Cuts a sequence of weighted items into contiguous ranges, so that the heaviest range is as light
 * as it can be. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 weight;     /* above 0; the sum of all must fit in a guint64 */
    gdouble partitions; /* how many the item stands for */
} BallastCutItem;

/* Returns the index of each range's first item, as guint. A range has at most `max_partitions`,
 * unless it is a single item. No other cut into as many such ranges has a lighter heaviest range.
 *
 * There are at most `wanted` ranges, unless `max_partitions` needs more, or an item is "hot": it
 * has at least 1/`wanted` of all the weight. A hot item gets a range to itself, and that can double
 * the count. */
GArray *ballast_cut(const BallastCutItem *items, guint count, guint wanted, gdouble max_partitions);

/* The fewest ranges that `max_partitions` allows. */
guint ballast_cut_fewest(const BallastCutItem *items, guint count, gdouble max_partitions);
