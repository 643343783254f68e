/* Makes layouts in which every cell stays whole, on one reducer. */
#include "heap.h"
#include "layout.h"

/* Stop within this factor of the least cost: no estimate is that exact. */
#define CLOSE_ENOUGH 1.001

BallastLayout *ballast_layout_pack(const BallastCells *cells)
{
    BallastLayout *layout = ballast_layout_new(cells);
    if (cells->filled == 0)
        return layout;

    g_autofree BallastHeap *heap = ballast_heap_new(cells->reducers);
    for (guint r = 0; r < cells->reducers; r++)
        ballast_heap_push(heap, r, -ballast_layout_cost(layout, r));
    for (guint cell = 0; cell < cells->filled; cell++) {
        guint reducer = heap->slots[0].reducer;
        ballast_layout_place(layout, cell, reducer);
        ballast_heap_update_first(heap, -ballast_layout_cost(layout, reducer));
    }

    gdouble mean = ballast_layout_mean_cost(layout);
    gdouble largest = cells->hashed + cells->bytes[0] + cells->file_cost;
    ballast_layout_improve(layout, 0, MAX(mean, largest) * CLOSE_ENOUGH);
    return layout;
}

BallastLayout *ballast_layout_even_whole(const BallastLayout *whole, gdouble goal, gdouble max_cost)
{
    const BallastCells *cells = whole->cells;
    /* The reducer of the largest cell has its share of the hashed load too, so it may be unable to
     * get down to `bound`. */
    gdouble least = MAX(cells->bound, cells->hashed + cells->bytes[0]);

    g_autoptr(BallastLayout) even = ballast_layout_copy(whole);
    ballast_layout_improve(even, goal / (least * BALLAST_EVEN_DATA), goal);
    if (ballast_layout_peak_cost(even) > max_cost ||
        ballast_layout_peak_data(even) >= ballast_layout_peak_data(whole))
        return NULL;
    return g_steal_pointer(&even);
}
