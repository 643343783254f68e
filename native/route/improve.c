/* Improves a layout by local search: takes load off the busiest reducer by moving one of its cells,
 * or by swapping one for a smaller one. The busiest is the reducer with the most "strain", which is
 * the greater of its cost and its data times `data_weight`. */
#include "layout.h"

/* Work is counted in cells and reducers visited, not in time, so that results repeat. */
#define WORK_PER_CELL 512
#define MAX_WORK (1 << 23)
#define MIN_GAIN 1e-6 /* a trade must lower the strain by this share, so rounding cannot cycle */

#define NONE G_MAXUINT32

typedef struct {
    BallastLayout *layout;
    gdouble data_weight;
    /* Each reducer's cells as a list, largest first. Empty cells are left out and stay put. */
    guint32 *head;
    guint32 *next;
    gint64 work_left;
} Search;

typedef struct {
    guint32 give, take; /* `take` is NONE for a move */
    gdouble strain;     /* the greater of the two reducers' strains after the trade */
} Trade;

/* The strain that `reducer` would have if it gained these bytes and files. Both may be negative. */
static gdouble strain_after(const Search *search, guint reducer, gdouble bytes, gint files)
{
    const BallastLayout *layout = search->layout;
    gdouble cost = ballast_layout_cost(layout, reducer) + bytes + files * layout->cells->file_cost;
    gdouble data = (layout->data[reducer] + bytes) * search->data_weight;
    return MAX(cost, data);
}

static void move_cell(Search *search, guint32 cell, guint to)
{
    BallastLayout *layout = search->layout;
    guint from = layout->reducer[cell];
    layout->data[from] -= layout->cells->bytes[cell];
    layout->files[from]--;
    ballast_layout_place(layout, cell, to);

    guint32 *link = &search->head[from];
    for (; *link != cell; link = &search->next[*link])
        search->work_left--;
    *link = search->next[cell];
    for (link = &search->head[to]; *link < cell; link = &search->next[*link])
        search->work_left--;
    search->next[cell] = *link;
    *link = cell;
}

/* Makes the best trade between the two reducers, if there is one that helps. */
static gboolean trade(Search *search, guint from, guint to)
{
    const gdouble *bytes = search->layout->cells->bytes;
    Trade best = {NONE, NONE, strain_after(search, from, 0, 0) * (1 - MIN_GAIN)};

    for (guint32 give = search->head[from]; give != NONE; give = search->next[give]) {
        gdouble giver = strain_after(search, from, -bytes[give], -1);
        gdouble taker = strain_after(search, to, bytes[give], 1);
        if (MAX(giver, taker) < best.strain)
            best = (Trade){give, NONE, MAX(giver, taker)};
        search->work_left--;
    }

    /* Both lists are sorted, so one walk meets the swap that comes closest to levelling them. */
    for (guint32 give = search->head[from], take = search->head[to];
         give != NONE && take != NONE;) {
        gdouble giver = strain_after(search, from, bytes[take] - bytes[give], 0);
        gdouble taker = strain_after(search, to, bytes[give] - bytes[take], 0);
        if (MAX(giver, taker) < best.strain)
            best = (Trade){give, take, MAX(giver, taker)};
        if (giver > taker)
            take = search->next[take];
        else
            give = search->next[give];
        search->work_left--;
    }

    if (best.give == NONE)
        return FALSE;
    move_cell(search, best.give, to);
    if (best.take != NONE)
        move_cell(search, best.take, from);
    return TRUE;
}

static gboolean relieve_busiest(Search *search, gdouble goal)
{
    guint reducers = search->layout->cells->reducers;
    guint busiest = 0, idlest = 0;
    gdouble most = 0, least = G_MAXDOUBLE;
    for (guint r = 0; r < reducers; r++) {
        gdouble strain = strain_after(search, r, 0, 0);
        if (strain > most) {
            most = strain;
            busiest = r;
        }
        if (strain < least) {
            least = strain;
            idlest = r;
        }
    }
    search->work_left -= reducers;
    if (most <= goal)
        return FALSE;

    for (guint i = 0; i < reducers && search->work_left > 0; i++) {
        guint partner = (idlest + i) % reducers;
        if (partner != busiest && trade(search, busiest, partner))
            return TRUE;
    }
    return FALSE;
}

void ballast_layout_improve(BallastLayout *layout, gdouble data_weight, gdouble goal)
{
    const BallastCells *cells = layout->cells;
    g_autofree guint32 *head = g_new(guint32, cells->reducers);
    g_autofree guint32 *next = g_new(guint32, cells->filled);
    for (guint r = 0; r < cells->reducers; r++)
        head[r] = NONE;
    for (guint cell = cells->filled; cell-- > 0;) {
        next[cell] = head[layout->reducer[cell]];
        head[layout->reducer[cell]] = cell;
    }

    gint64 work = MIN((gint64)cells->filled * WORK_PER_CELL, MAX_WORK);
    Search search = {layout, data_weight, head, next, work};
    while (relieve_busiest(&search, goal))
        continue;
}
