#include "ranges.h"

#include <math.h>

#include "cut.h"

#define WHOLE 1e12 /* the weight of all the rows: cutting is exact on integers */

typedef struct {
    const BallastPart *part;
    GPtrArray *bounds; /* one for each key of the ranges */
} Point;

static void clear_point(gpointer point)
{
    g_ptr_array_unref(((Point *)point)->bounds);
}

static void clear_range(gpointer data)
{
    BallastRange *range = data;
    g_ptr_array_unref(range->from);
    g_ptr_array_unref(range->parts);
}

static guint first_difference(const GPtrArray *keys, const Point *a, const Point *b)
{
    guint key = 0;
    while (key < keys->len && g_strcmp0(a->bounds->pdata[key], b->bounds->pdata[key]) == 0)
        key++;
    return key;
}

static gint compare_points(gconstpointer left, gconstpointer right, gpointer data)
{
    const Point *a = left;
    const Point *b = right;
    const GPtrArray *keys = data;
    guint key = first_difference(keys, a, b);
    return key == keys->len ? 0
                            : ballast_split_key_compare(keys->pdata[key], a->bounds->pdata[key],
                                                        b->bounds->pdata[key]);
}

/* Returns a Point for each partition of the profile, in key order, and fills `self->keys`. A key
 * that is new in each load has no known values, so it is left out and the ranges are on the
 * others. */
static GArray *list_points(BallastRanges *self, const BallastProfile *profile, const GArray *keys)
{
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Point));
    g_array_set_clear_func(points, clear_point);
    for (guint i = 0; i < profile->parts->len; i++) {
        Point point = {ballast_profile_part(profile, i), g_ptr_array_new_with_free_func(g_free)};
        g_array_append_val(points, point);
    }
    for (guint k = 0; k < keys->len; k++) {
        if (profile->any_value >> k & 1)
            continue;
        BallastSplitKey *key = &g_array_index(keys, BallastSplitKey, k);
        g_ptr_array_add(self->keys, key);
        for (guint i = 0; i < points->len; i++) {
            const Point *point = &g_array_index(points, Point, i);
            g_ptr_array_add(point->bounds, ballast_split_key_place(key, point->part->values[k]));
        }
    }
    g_array_sort_with_data(points, compare_points, self->keys);
    return points;
}

static BallastRange *open_range(BallastRanges *self, const Point *first)
{
    BallastRange range = {g_ptr_array_new_with_free_func(g_free), g_ptr_array_new(), 0};
    if (self->list->len > 0) {
        const Point *before = first - 1;
        guint last = first_difference(self->keys, before, first);
        for (guint key = 0; key <= last; key++)
            g_ptr_array_add(range.from, before->bounds->pdata[key]
                                            ? g_strdup(first->bounds->pdata[key])
                                            : NULL);
    }
    g_array_append_val(self->list, range);
    return ballast_ranges_at(self, self->list->len - 1);
}

static gboolean fits(const BallastCutItem *items, guint count, gdouble max_partitions)
{
    for (guint i = 0; i < count; i++) {
        if (items[i].partitions > max_partitions)
            return FALSE;
    }
    return ballast_cut_fewest(items, count, max_partitions) <= BALLAST_SPLIT_RANGES_FOR_LIMITS;
}

static GArray *cut(const BallastCutItem *items, guint count, gdouble max_partitions,
                   guint max_ranges)
{
    for (guint wanted = BALLAST_SPLIT_RANGES; wanted > 0; wanted--) {
        g_autoptr(GArray) starts = ballast_cut(items, count, wanted, max_partitions);
        if (starts->len > 1 && starts->len <= max_ranges)
            return g_steal_pointer(&starts);
    }
    return ballast_cut(items, count, BALLAST_SPLIT_RANGES, max_partitions);
}

void ballast_ranges_init(BallastRanges *self, const BallastProfile *profile, const GArray *keys,
                         gdouble max_partitions, guint max_ranges)
{
    self->keys = g_ptr_array_new();
    self->list = g_array_new(FALSE, FALSE, sizeof(BallastRange));
    g_array_set_clear_func(self->list, clear_range);
    g_autoptr(GArray) sorted = list_points(self, profile, keys);
    const Point *points = (const Point *)sorted->data;
    gdouble rows = G_MINDOUBLE;
    for (guint i = 0; i < sorted->len; i++)
        rows += points[i].part->rows;

    /* Points with equal bounds cannot be told apart, so they make one item. Partitions that the
     * profile does not list are taken to lie evenly among those that it does. */
    gdouble each = MAX(profile->count.likely / MAX(sorted->len, 1), 1);
    g_autofree BallastCutItem *items = g_new0(BallastCutItem, sorted->len + 1);
    g_autofree guint *first_point = g_new(guint, sorted->len + 1);
    guint count = 0;
    for (guint i = 0; i < sorted->len; i++) {
        if (i == 0 || compare_points(&points[i - 1], &points[i], self->keys) != 0)
            first_point[count++] = i;
        items[count - 1].weight += (guint64)MAX(llround(points[i].part->rows / rows * WHOLE), 1);
        items[count - 1].partitions += each;
    }
    first_point[count] = sorted->len;

    self->fit = fits(items, count, max_partitions);
    g_autoptr(GArray) starts = cut(items, count, self->fit ? max_partitions : INFINITY, max_ranges);
    g_array_append_val(starts, count);
    for (guint r = 0; r + 1 < starts->len; r++) {
        guint first = first_point[g_array_index(starts, guint, r)];
        BallastRange *range = open_range(self, &points[first]);
        for (guint i = first; i < first_point[g_array_index(starts, guint, r + 1)]; i++) {
            g_ptr_array_add(range->parts, (gpointer)points[i].part);
            range->share += points[i].part->rows / rows;
        }
    }
}

void ballast_ranges_clear(BallastRanges *self)
{
    g_clear_pointer(&self->keys, g_ptr_array_unref);
    g_clear_pointer(&self->list, g_array_unref);
}

gboolean ballast_ranges_may_hold_default(const BallastRanges *self, guint range,
                                         const BallastSplitKey *key)
{
    const GPtrArray *from = ballast_ranges_at(self, range)->from;
    return key != self->keys->pdata[0] || from->len == 0 || (from->len > 1 && !from->pdata[0]);
}
