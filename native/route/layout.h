/* A layout is one candidate placement of the listed cells. Private to route/.
 *
 * A reducer has two loads: its `data`, and its `cost`, which is data plus file_cost for each
 * file. Cost is balanced first. That alone hands extra data to the reducers with few files, and
 * file_cost is only a guess, so a little cost is then given up if that evens out the data too.
 *
 *   ballast_route
 *     ballast_layout_pack            whole cells, largest first
 *       ballast_layout_improve
 *     ballast_layout_cut             if cells may be spread, and it lowers the cost
 *     ballast_layout_even_whole      if the data is uneven
 *       ballast_layout_improve
 *     ballast_layout_even_cut        if it still is, and cells may be spread
 */
#pragma once

#include "route.h"

#define BALLAST_EVEN_DATA 1.025 /* data counts as even up to this times `bound` on each reducer */

/* In place of a reducer's number, for a cell that is cut into pieces. */
#define BALLAST_CUT G_MAXUINT32

typedef struct {
    const gdouble *bytes; /* for each listed cell, largest first */
    guint count;
    guint filled; /* how many of the cells have bytes; the empty ones come last */
    guint reducers;
    gdouble file_cost;
    gdouble least_piece;
    gdouble hashed; /* the bytes that each reducer gets from keys that are not listed */
    gdouble bound;
} BallastCells;

typedef struct {
    guint32 cell;
    BallastPiece piece;
} BallastCut;

typedef struct {
    const BallastCells *cells; /* borrowed */
    guint32 *reducer;          /* for each cell; BALLAST_CUT if its pieces are in `cuts` */
    GArray *cuts;              /* of BallastCut, in order of cell */
    gdouble *data;             /* for each reducer */
    guint *files;              /* for each reducer */
} BallastLayout;

/* A layout that has only the load of the hashed keys, and the cells that have no bytes. */
BallastLayout *ballast_layout_new(const BallastCells *cells);
BallastLayout *ballast_layout_copy(const BallastLayout *layout);
void ballast_layout_free(BallastLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastLayout, ballast_layout_free)

void ballast_layout_place(BallastLayout *layout, guint cell, guint reducer);
gdouble ballast_layout_peak_cost(const BallastLayout *layout);
gdouble ballast_layout_peak_data(const BallastLayout *layout);
gdouble ballast_layout_mean_cost(const BallastLayout *layout);

static inline gdouble ballast_layout_cost(const BallastLayout *layout, guint reducer)
{
    return layout->data[reducer] + layout->files[reducer] * layout->cells->file_cost;
}

BallastLayout *ballast_layout_pack(const BallastCells *cells);

/* Moves and swaps whole cells until max(cost, data * data_weight) is at most `goal` on every
 * reducer, nothing helps the busiest one, or the allowance of work is spent. */
void ballast_layout_improve(BallastLayout *layout, gdouble data_weight, gdouble goal);

/* A new layout that cuts some cells and has a lower peak cost than `whole`, or NULL. */
BallastLayout *ballast_layout_cut(const BallastLayout *whole);

/* Each of these two returns a new layout with more even data and a peak cost of at most `max_cost`,
 * or NULL. The first only moves whole cells, and the second may cut them. `goal` is the peak cost
 * to aim for: the higher it is, the more freely cells can move. */
BallastLayout *ballast_layout_even_whole(const BallastLayout *whole, gdouble goal,
                                         gdouble max_cost);
BallastLayout *ballast_layout_even_cut(const BallastLayout *layout, gdouble max_cost);
