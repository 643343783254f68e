/* Makes layouts in which a cell may be cut into pieces for several reducers. Given a limit on each
 * reducer's load, the cells that fit are placed whole, and the others are cut to fill the room that
 * is left. Bisection finds the lowest limit that works. */
#include "heap.h"
#include "layout.h"

#include <math.h>

#define BALANCED 1.01    /* a peak of this times the mean cost is not worth another file */
#define RESOLUTION 1.005 /* costs closer than this count as equal */

typedef struct {
    gdouble cost, data;
} Limit;

/* The bytes that one more file on this reducer may have. */
static gdouble room(const BallastLayout *layout, Limit limit, guint reducer)
{
    gdouble by_cost = limit.cost - ballast_layout_cost(layout, reducer) - layout->cells->file_cost;
    return MIN(by_cost, limit.data - layout->data[reducer]);
}

/* Refills `heap` with the first `count` reducers. */
static void offer_reducers(BallastHeap *heap, const BallastLayout *layout, Limit limit, guint count)
{
    heap->length = 0;
    for (guint r = 0; r < count; r++)
        ballast_heap_push(heap, r, room(layout, limit, r));
}

/* How many reducers the cells from `first` on would fill, with a little to spare. */
static gdouble reducers_needed(const BallastLayout *layout, Limit limit, guint first)
{
    const BallastCells *cells = layout->cells;
    gdouble data = 0;
    for (guint cell = first; cell < cells->filled; cell++)
        data += cells->bytes[cell];
    gdouble cost = data + (cells->filled - first) * cells->file_cost;
    gdouble by_cost = cost / (limit.cost - ballast_layout_cost(layout, 0));
    gdouble by_data = data / (limit.data - layout->data[0]);
    return fmin(fmax(by_cost, by_data) * RESOLUTION, cells->reducers);
}

/* Places the cells that fit whole, and marks the others as BALLAST_CUT. With `huddle`, the whole
 * cells go to as few reducers as they can. That leaves the most room in one place, and so makes the
 * fewest pieces. */
static void place_whole(BallastLayout *layout, BallastHeap *heap, Limit limit, gboolean huddle)
{
    const BallastCells *cells = layout->cells;
    gdouble most_room = room(layout, limit, 0);
    guint cell = 0;
    for (; cell < cells->filled && cells->bytes[cell] > most_room; cell++)
        layout->reducer[cell] = BALLAST_CUT;
    if (cell == cells->filled)
        return;

    /* Say that the whole cells need 2.3 reducers. They then get 3, and 0.7 of the last one's room
     * is held back until a cell fits nowhere else. */
    gdouble needed = huddle ? reducers_needed(layout, limit, cell) : cells->reducers;
    guint used = MAX((guint)ceil(needed), 1);
    gdouble held = (used - needed) * most_room;
    offer_reducers(heap, layout, limit, used - 1);
    ballast_heap_push(heap, used - 1, room(layout, limit, used - 1) - held);

    while (cell < cells->filled) {
        guint r = heap->slots[0].reducer;
        if (cells->bytes[cell] <= heap->slots[0].room) {
            ballast_layout_place(layout, cell++, r);
            ballast_heap_update_first(heap, room(layout, limit, r) - (r == used - 1 ? held : 0));
        } else if (held > 0) {
            held = 0;
            offer_reducers(heap, layout, limit, used);
        } else if (used < cells->reducers) {
            ballast_heap_push(heap, used, room(layout, limit, used));
            used++;
        } else {
            layout->reducer[cell++] = BALLAST_CUT;
        }
    }
}

/* Cuts a cell into pieces for the reducers with the most room, or returns FALSE if it does not fit.
 * Only the last of those reducers goes back into the heap, so every extra file uses up a reducer.
 * That is why files <= partitions + reducers. */
static gboolean pour(BallastLayout *layout, BallastHeap *heap, Limit limit, guint cell,
                     gboolean last_cell)
{
    gdouble bytes = layout->cells->bytes[cell];
    gdouble fewest = ceil(layout->cells->least_piece / bytes * BALLAST_SHARE_UNITS);
    guint min_share = (guint)CLAMP(fewest, 1, BALLAST_SHARE_UNITS);

    guint first = layout->cuts->len;
    guint shares = 0;
    while (shares < BALLAST_SHARE_UNITS) {
        if (heap->length == 0)
            return FALSE;
        BallastSlot slot = ballast_heap_pop(heap);
        gdouble share = MIN(slot.room / bytes, 1) * BALLAST_SHARE_UNITS;
        if (share < min_share)
            return FALSE;
        BallastCut cut = {cell, {slot.reducer, (guint32)share}};
        g_array_append_val(layout->cuts, cut);
        shares += cut.piece.share;
    }

    /* The pieces so far fill all their reducers' room, which is more than the cell needs. The
     * surplus comes off the last piece, where the next cell can use the room. When there is no next
     * cell, it comes off all pieces alike. */
    guint surplus = shares - BALLAST_SHARE_UNITS;
    for (guint left = layout->cuts->len - first; left > 0; left--) {
        BallastPiece *piece = &g_array_index(layout->cuts, BallastCut, first + left - 1).piece;
        guint trim = MIN(last_cell ? surplus / left : surplus, piece->share - min_share);
        piece->share -= trim;
        surplus -= trim;
        layout->data[piece->reducer] += bytes * piece->share / BALLAST_SHARE_UNITS;
        layout->files[piece->reducer]++;
    }
    guint last = g_array_index(layout->cuts, BallastCut, layout->cuts->len - 1).piece.reducer;
    ballast_heap_push(heap, last, room(layout, limit, last));
    return surplus == 0;
}

static BallastLayout *fit_once(const BallastCells *cells, Limit limit, gboolean huddle)
{
    g_autoptr(BallastLayout) layout = ballast_layout_new(cells);
    g_autofree BallastHeap *heap = ballast_heap_new(cells->reducers);
    place_whole(layout, heap, limit, huddle);

    guint end = cells->filled;
    while (end > 0 && layout->reducer[end - 1] != BALLAST_CUT)
        end--;
    offer_reducers(heap, layout, limit, cells->reducers);
    for (guint cell = 0; cell < end; cell++)
        if (layout->reducer[cell] == BALLAST_CUT &&
            !pour(layout, heap, limit, cell, cell + 1 == end))
            return NULL;
    return g_steal_pointer(&layout);
}

static BallastLayout *fit(const BallastCells *cells, Limit limit)
{
    BallastLayout *layout = fit_once(cells, limit, TRUE);
    return layout ? layout : fit_once(cells, limit, FALSE);
}

/* Bisects between `low` and `high` for about the lowest limit on cost that the cells fit, with
 * `data` as the limit on data. Returns that layout, or NULL. `high` is at most BALLAST_MAX_REDUCERS
 * times `low`, so 11 steps are enough. */
static BallastLayout *fit_lowest(const BallastCells *cells, gdouble low, gdouble high, gdouble data)
{
    BallastLayout *best = fit(cells, (Limit){low, data});
    if (best)
        return best;

    /* A higher limit does not always fit where a lower one does, so `high` is the last resort. */
    for (guint step = 0; step < 11 && high > low * RESOLUTION; step++) {
        gdouble middle = low * sqrt(high / low);
        BallastLayout *layout = fit(cells, (Limit){middle, data});
        if (!layout) {
            low = middle;
            continue;
        }
        ballast_layout_free(best);
        best = layout;
        high = middle;
    }
    return best ? best : fit(cells, (Limit){high, data});
}

BallastLayout *ballast_layout_cut(const BallastLayout *whole)
{
    gdouble low = ballast_layout_mean_cost(whole) * BALANCED;
    gdouble high = ballast_layout_peak_cost(whole) / RESOLUTION;
    if (low <= 0 || low >= high)
        return NULL;
    return fit_lowest(whole->cells, low, high, G_MAXDOUBLE);
}

BallastLayout *ballast_layout_even_cut(const BallastLayout *layout, gdouble max_cost)
{
    const BallastCells *cells = layout->cells;
    gdouble cost = ballast_layout_peak_cost(layout);
    return fit_lowest(cells, cost, max_cost, cells->bound * BALLAST_EVEN_DATA);
}
