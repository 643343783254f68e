/* Routing: which reducer writes which cell. Pure functions, safe from any thread.
 *
 * A cell is a partition, or one bucket of a partition. The buckets of a partition are taken to be
 * equal. A cell is "listed" if the routing names its reducers. The rows of any other are hashed.
 * Loads are in bytes, and a cell or a piece of one costs its bytes plus `file_cost`. */
#pragma once

#include <glib.h>

#define BALLAST_MAX_REDUCERS 4096 /* ACID row ids have 12 bits for the writer */
#define BALLAST_SHARE_UNITS 65536

typedef struct {
    const gdouble *bytes; /* for each partition; finite and not negative */
    guint partitions;
    gdouble unforeseen_bytes; /* of keys that `bytes` lacks; they are hashed, so fall evenly */
    guint buckets;            /* 0 when the table has none */
    gboolean spread;          /* a partition may go to several reducers; ignored with buckets */
    guint reducers;           /* 1 to BALLAST_MAX_REDUCERS */
    gdouble file_cost;
    gdouble least_piece; /* no partition is cut into pieces of fewer bytes */
    /* The most cells to list. The heaviest partitions are listed, and the rest are hashed. */
    guint max_cells;
} BallastRouteInput;

typedef struct {
    guint32 reducer;
    guint32 share; /* out of BALLAST_SHARE_UNITS, which is a whole cell */
} BallastPiece;

typedef struct {
    guint reducers;
    /* Partition p has pieces[first[p]] up to, not including, pieces[first[p + 1]]. With buckets
     * that is one piece for each bucket, in order. Without, the shares add up to
     * BALLAST_SHARE_UNITS, on different reducers. A partition with no piece hashes. */
    guint32 *first;
    BallastPiece *pieces;
    gdouble *load;   /* predicted data bytes of each reducer, without file costs */
    gdouble busiest; /* the largest of `load` */
    /* The least that `busiest` could be: max(all bytes / reducers, the largest cell that cannot be
     * spread). */
    gdouble bound;
    guint files;        /* of all the input's partitions, listed or not */
    guint most_cells;   /* the most listed cells and pieces on one reducer */
    guint hashed_cells; /* the input's cells that are not listed */
} BallastRouting;

/* Equal input gives equal output. Without buckets, files <= partitions + reducers. */
BallastRouting *ballast_route(const BallastRouteInput *input);

void ballast_routing_free(BallastRouting *routing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastRouting, ballast_routing_free)

/* The expected data bytes of the busiest reducer when whole cells are hashed blindly onto
 * input->reducers, as stock Hive does. If `loads` is not NULL, it must have room for each reducer,
 * and gets the expected bytes of the busiest, the second busiest and so on. */
gdouble ballast_route_predict_hashed(const BallastRouteInput *input, gdouble *loads);

/* Sorts loads, largest first. */
void ballast_loads_sort(gdouble *loads, guint count);
