/* Sorts a profile's partitions by key, and cuts them into ranges of about equally many rows. */
#pragma once

#include "key.h"
#include "model/profile.h"

#define BALLAST_SPLIT_RANGES 8
/* If Hive's limits need more ranges than this, there is no plan. */
#define BALLAST_SPLIT_RANGES_FOR_LIMITS 32

typedef struct {
    /* Where the range begins: a bound (see key.h) for each of as many keys as tell it from the
     * range before. A last bound of NULL means "anything but NULL". The first range has no
     * bounds. */
    GPtrArray *from;
    GPtrArray *parts; /* the BallastPart that it is known to hold, in key order */
    gdouble share;    /* the rows of `parts`, as a share of all the profile's parts */
} BallastRange;

typedef struct {
    GPtrArray *keys; /* the BallastSplitKey that the ranges are on */
    GArray *list;    /* BallastRange */
    gboolean fit;    /* no range is expected to have more than `max_partitions` */
} BallastRanges;

/* `keys` has a BallastSplitKey for each key of the profile. Both are borrowed. There are at most
 * `max_ranges` ranges, unless more are needed to keep to `max_partitions` and to give each hot
 * partition a range to itself. */
void ballast_ranges_init(BallastRanges *self, const BallastProfile *profile, const GArray *keys,
                         gdouble max_partitions, guint max_ranges);
void ballast_ranges_clear(BallastRanges *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastRanges, ballast_ranges_clear)

/* Whether rows of the range may have the default partition's value in `key`. */
gboolean ballast_ranges_may_hold_default(const BallastRanges *self, guint range,
                                         const BallastSplitKey *key);

#define ballast_ranges_at(self, i) (&g_array_index((self)->list, BallastRange, i))
