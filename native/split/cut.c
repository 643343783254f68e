#include "cut.h"

typedef struct {
    const BallastCutItem *items;
    guint count;
    gdouble max_partitions;
    guint64 hot; /* an item of this weight stays alone */
} Row;

/* Returns how many ranges the items need if none may weigh more than `capacity`. Filling each range
 * before opening the next gives the fewest. `starts`, unless it is NULL, gets the index of each
 * one's first item. */
static guint fill(const Row *row, guint64 capacity, GArray *starts)
{
    guint ranges = 0;
    BallastCutItem range = {0};
    for (guint i = 0; i < row->count; i++) {
        const BallastCutItem *item = &row->items[i];
        if (i == 0 || item->weight >= row->hot || item[-1].weight >= row->hot ||
            range.weight + item->weight > capacity ||
            range.partitions + item->partitions > row->max_partitions) {
            ranges++;
            range = (BallastCutItem){0};
            if (starts)
                g_array_append_val(starts, i);
        }
        range.weight += item->weight;
        range.partitions += item->partitions;
    }
    return ranges;
}

guint ballast_cut_fewest(const BallastCutItem *items, guint count, gdouble max_partitions)
{
    return fill(&(Row){items, count, max_partitions, G_MAXUINT64}, G_MAXUINT64, NULL);
}

GArray *ballast_cut(const BallastCutItem *items, guint count, guint wanted, gdouble max_partitions)
{
    guint64 total = 0;
    guint64 largest = 0;
    for (guint i = 0; i < count; i++) {
        total += items[i].weight;
        largest = MAX(largest, items[i].weight);
    }
    Row row = {items, count, max_partitions, (total + wanted - 1) / wanted};
    /* Allow `wanted` - 1 ranges beyond the fewest that `max_partitions` needs. With only those,
     * there would be no room to balance the weights. */
    guint allowed = wanted - 1 + ballast_cut_fewest(items, count, max_partitions);

    /* Bisect for the least capacity that needs no more ranges. It cannot be below the largest item,
     * and if that item is hot, it is taken as the capacity. */
    guint64 low = largest;
    guint64 high = largest >= row.hot ? largest : total;
    while (low < high) {
        guint64 middle = low + (high - low) / 2;
        if (fill(&row, middle, NULL) <= allowed)
            high = middle;
        else
            low = middle + 1;
    }
    GArray *starts = g_array_new(FALSE, FALSE, sizeof(guint));
    fill(&row, low, starts);
    return starts;
}
