/* Cuts a row of weighted items into contiguous ranges, with the smallest possible largest range. */
#pragma once

#include <glib.h>

typedef struct {
    guint64 weight;     /* above 0; the sum must fit */
    gdouble partitions; /* how many the item stands for */
} BallastCutItem;

/* Returns the place of each range's first item, as guint. No cut into as many ranges, each of at
 * most `max_partitions` (or one item), has a lighter heaviest range.
 *
 * There are at most `wanted` ranges, unless `max_partitions` needs more, or an item is hot: has a
 * whole range's share of the weight. Each hot item is alone, and that can double the count. */
GArray *ballast_cut(const BallastCutItem *items, guint count, guint wanted, gdouble max_partitions);

/* The fewest ranges that `max_partitions` allows. */
guint ballast_cut_fewest(const BallastCutItem *items, guint count, gdouble max_partitions);
