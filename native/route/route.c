/* The router's entry point. It sorts the input's cells by size, chooses a layout for them
 * (layout.h), and writes that out as a BallastRouting. */
#include "input.h"
#include "layout.h"

#include <stdlib.h>

/* Factors by which the peak cost may rise to even out the data. The cheap one is tried first. */
#define LOW_PRICE 1.005
#define HIGH_PRICE 1.08

typedef struct {
    gdouble bytes;
    guint partition;
} Ranked;

static int heaviest_first(const void *left, const void *right)
{
    const Ranked *a = left, *b = right;
    if (a->bytes != b->bytes)
        return a->bytes > b->bytes ? -1 : 1;
    return (a->partition > b->partition) - (a->partition < b->partition);
}

static Ranked *rank_partitions(const BallastRouteInput *input)
{
    Ranked *ranked = g_new(Ranked, MAX(input->partitions, 1));
    for (guint p = 0; p < input->partitions; p++)
        ranked[p] = (Ranked){ballast_bytes_clamp(input->bytes[p]), p};
    qsort(ranked, input->partitions, sizeof(Ranked), heaviest_first);
    return ranked;
}

static void adopt(BallastLayout **layout, BallastLayout *better)
{
    if (!better)
        return;
    ballast_layout_free(*layout);
    *layout = better;
}

static gboolean is_uneven(const BallastLayout *layout)
{
    const BallastCells *cells = layout->cells;
    /* Without a file cost, a reducer's data equals its cost, which has been balanced already. */
    return cells->file_cost > 0 && cells->filled > 0 && cells->bound > 0 &&
           ballast_layout_peak_data(layout) > cells->bound * BALLAST_EVEN_DATA;
}

static BallastLayout *choose_layout(const BallastCells *cells, gboolean spread)
{
    BallastLayout *layout = ballast_layout_pack(cells);
    if (spread)
        adopt(&layout, ballast_layout_cut(layout));
    if (!is_uneven(layout))
        return layout;

    gdouble cost = ballast_layout_peak_cost(layout);
    gdouble max_cost = cost * HIGH_PRICE;
    if (layout->cuts->len == 0)
        adopt(&layout, ballast_layout_even_whole(layout, cost * LOW_PRICE, max_cost));
    if (layout->cuts->len == 0 && is_uneven(layout))
        adopt(&layout, ballast_layout_even_whole(layout, max_cost, max_cost));
    if (spread && is_uneven(layout))
        adopt(&layout, ballast_layout_even_cut(layout, max_cost));
    return layout;
}

/* Fills `first` and `pieces`. Cell c belongs to ranked[c / width]. */
static void write_table(BallastRouting *routing, const BallastLayout *layout, const Ranked *ranked,
                        guint partitions, guint width)
{
    const BallastCut *cuts = (const BallastCut *)layout->cuts->data;
    guint32 *first = g_new0(guint32, (gsize)partitions + 1);
    for (guint cell = 0; cell < layout->cells->count; cell++)
        first[ranked[cell / width].partition + 1] += layout->reducer[cell] != BALLAST_CUT;
    for (guint i = 0; i < layout->cuts->len; i++)
        first[ranked[cuts[i].cell].partition + 1]++;
    for (guint p = 0; p < partitions; p++)
        first[p + 1] += first[p];

    BallastPiece *pieces = g_new(BallastPiece, first[partitions]);
    for (guint cell = 0, i = 0; cell < layout->cells->count; cell++) {
        guint at = first[ranked[cell / width].partition] + cell % width;
        if (layout->reducer[cell] != BALLAST_CUT)
            pieces[at] = (BallastPiece){layout->reducer[cell], BALLAST_SHARE_UNITS};
        while (i < layout->cuts->len && cuts[i].cell == cell)
            pieces[at++] = cuts[i++].piece;
    }
    routing->first = first;
    routing->pieces = pieces;
}

BallastRouting *ballast_route(const BallastRouteInput *input)
{
    guint reducers = ballast_reducers_clamp(input->reducers);
    guint width = MAX(input->buckets, 1); /* cells in a partition */
    gboolean spread = input->spread && input->buckets == 0;
    guint listed = MIN(input->partitions, MIN(input->max_cells, BALLAST_MAX_CELLS) / width);
    g_autofree Ranked *ranked = rank_partitions(input);

    gdouble hashed = ballast_bytes_clamp(input->unforeseen_bytes);
    for (guint i = listed; i < input->partitions; i++)
        hashed += ranked[i].bytes;
    gdouble total = hashed;
    for (guint i = 0; i < listed; i++)
        total += ranked[i].bytes;
    gdouble largest = input->partitions > 0 && !spread ? ranked[0].bytes / width : 0;

    g_autofree gdouble *bytes = g_new(gdouble, (gsize)listed * width);
    BallastCells cells = {
        .bytes = bytes,
        .count = listed * width,
        .reducers = reducers,
        .file_cost = ballast_bytes_clamp(input->file_cost),
        /* A piece with fewer bytes than `file_cost` is not worth a file. */
        .least_piece = ballast_bytes_clamp(MAX(input->least_piece, input->file_cost)),
        .hashed = hashed / reducers,
        .bound = MAX(total / reducers, largest),
    };
    for (guint cell = 0; cell < cells.count; cell++) {
        bytes[cell] = ranked[cell / width].bytes / width;
        cells.filled += bytes[cell] > 0;
    }
    g_autoptr(BallastLayout) layout = choose_layout(&cells, spread);

    BallastRouting *routing = g_new0(BallastRouting, 1);
    write_table(routing, layout, ranked, input->partitions, width);
    guint64 hashed_cells = (guint64)(input->partitions - listed) * width;
    routing->reducers = reducers;
    routing->load = g_memdup2(layout->data, reducers * sizeof(gdouble));
    routing->busiest = ballast_layout_peak_data(layout);
    routing->bound = cells.bound;
    routing->files = (guint)MIN(hashed_cells + routing->first[input->partitions], G_MAXUINT);
    routing->hashed_cells = (guint)MIN(hashed_cells, G_MAXUINT);
    for (guint r = 0; r < reducers; r++)
        routing->most_cells = MAX(routing->most_cells, layout->files[r]);
    return routing;
}

void ballast_routing_free(BallastRouting *routing)
{
    if (!routing)
        return;
    g_free(routing->first);
    g_free(routing->pieces);
    g_free(routing->load);
    g_free(routing);
}
