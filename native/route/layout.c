#include "layout.h"

BallastLayout *ballast_layout_new(const BallastCells *cells)
{
    BallastLayout *layout = g_new(BallastLayout, 1);
    *layout = (BallastLayout){
        .cells = cells,
        .reducer = g_new0(guint32, cells->count),
        .cuts = g_array_new(FALSE, FALSE, sizeof(BallastCut)),
        .data = g_new(gdouble, cells->reducers),
        .files = g_new0(guint, cells->reducers),
    };
    for (guint r = 0; r < cells->reducers; r++)
        layout->data[r] = cells->hashed;

    /* Cells with no bytes are dealt out in turn. Placed by load, they could all land on one
     * reducer, and Hive limits the partitions that a task may write. The dealing starts at the last
     * reducer, because the cells with bytes start at the first. */
    guint next = 0;
    for (guint cell = cells->filled; cell < cells->count; cell++) {
        next = (next > 0 ? next : cells->reducers) - 1;
        ballast_layout_place(layout, cell, next);
    }
    return layout;
}

BallastLayout *ballast_layout_copy(const BallastLayout *layout)
{
    const BallastCells *cells = layout->cells;
    BallastLayout *copy = g_new(BallastLayout, 1);
    *copy = (BallastLayout){
        .cells = cells,
        .reducer = g_memdup2(layout->reducer, cells->count * sizeof(guint32)),
        .cuts = g_array_copy(layout->cuts),
        .data = g_memdup2(layout->data, cells->reducers * sizeof(gdouble)),
        .files = g_memdup2(layout->files, cells->reducers * sizeof(guint)),
    };
    return copy;
}

void ballast_layout_free(BallastLayout *layout)
{
    if (!layout)
        return;
    g_free(layout->reducer);
    g_array_unref(layout->cuts);
    g_free(layout->data);
    g_free(layout->files);
    g_free(layout);
}

void ballast_layout_place(BallastLayout *layout, guint cell, guint reducer)
{
    layout->reducer[cell] = reducer;
    layout->data[reducer] += layout->cells->bytes[cell];
    layout->files[reducer]++;
}

gdouble ballast_layout_peak_cost(const BallastLayout *layout)
{
    gdouble peak = 0;
    for (guint r = 0; r < layout->cells->reducers; r++)
        peak = MAX(peak, ballast_layout_cost(layout, r));
    return peak;
}

gdouble ballast_layout_peak_data(const BallastLayout *layout)
{
    gdouble peak = 0;
    for (guint r = 0; r < layout->cells->reducers; r++)
        peak = MAX(peak, layout->data[r]);
    return peak;
}

gdouble ballast_layout_mean_cost(const BallastLayout *layout)
{
    gdouble sum = 0;
    for (guint r = 0; r < layout->cells->reducers; r++)
        sum += ballast_layout_cost(layout, r);
    return sum / layout->cells->reducers;
}
