#include "audit.h"

#include <math.h>

/* ck_assert() writes to a file each time that it passes: too slow for a million cells. */
#define REQUIRE(condition)                                                                         \
    do {                                                                                           \
        if (!(condition))                                                                          \
            ck_abort_msg("%s", #condition);                                                        \
    } while (0)

BallastRouteInput input_of(const gdouble *bytes, guint partitions, guint buckets, guint reducers)
{
    return (BallastRouteInput){.bytes = bytes,
                               .partitions = partitions,
                               .buckets = buckets,
                               .spread = TRUE,
                               .reducers = reducers,
                               .max_cells = G_MAXUINT};
}

gdouble *zipf_new(guint partitions, gdouble exponent, gdouble total)
{
    gdouble sum = 0;
    for (guint p = 0; p < partitions; p++)
        sum += pow(p + 1, -exponent);
    gdouble *bytes = g_new(gdouble, partitions);
    for (guint p = 0; p < partitions; p++)
        bytes[p] = total * pow(p + 1, -exponent) / sum;
    return bytes;
}

gdouble *one_hot_new(guint partitions, gdouble hot_fraction, gdouble total)
{
    gdouble *bytes = g_new(gdouble, partitions);
    for (guint p = 0; p < partitions; p++)
        bytes[p] = total * (p == 0 ? hot_fraction : (1 - hot_fraction) / (partitions - 1));
    return bytes;
}

guint pieces_of(const BallastRouting *routing, guint partition)
{
    return routing->first[partition + 1] - routing->first[partition];
}

static void audit_pieces(const BallastRouteInput *input, const BallastRouting *routing, guint p)
{
    const BallastPiece *pieces = &routing->pieces[routing->first[p]];
    guint count = pieces_of(routing, p);
    for (guint i = 0; i < count; i++)
        REQUIRE(pieces[i].reducer < input->reducers);
    if (input->buckets > 0 || !input->spread || count == 1) {
        REQUIRE(count == MAX(input->buckets, 1));
        for (guint i = 0; i < count; i++)
            REQUIRE(pieces[i].share == BALLAST_SHARE_UNITS);
        return;
    }

    guint64 shares = 0;
    for (guint i = 0; i < count; i++) {
        shares += pieces[i].share;
        gdouble bytes = input->bytes[p] * pieces[i].share / BALLAST_SHARE_UNITS;
        REQUIRE(bytes > 0 && bytes >= input->file_cost * (1 - 1e-9));
        for (guint j = 0; j < i; j++)
            REQUIRE(pieces[i].reducer != pieces[j].reducer);
    }
    REQUIRE(shares == BALLAST_SHARE_UNITS);
}

static void audit_table(const BallastRouteInput *input, const BallastRouting *routing)
{
    guint width = MAX(input->buckets, 1);
    guint listed = 0;
    gdouble lightest_listed = INFINITY, heaviest_hashed = 0;
    REQUIRE(routing->reducers == input->reducers && routing->first[0] == 0);
    for (guint p = 0; p < input->partitions; p++) {
        REQUIRE(routing->first[p] <= routing->first[p + 1]);
        if (pieces_of(routing, p) == 0) {
            heaviest_hashed = MAX(heaviest_hashed, input->bytes[p]);
            continue;
        }
        listed++;
        lightest_listed = MIN(lightest_listed, input->bytes[p]);
        audit_pieces(input, routing, p);
    }
    REQUIRE(listed == MIN(input->partitions, input->max_cells / width));
    REQUIRE(heaviest_hashed <= lightest_listed);
    REQUIRE(routing->hashed_cells == (input->partitions - listed) * width);
    REQUIRE(routing->files == routing->first[input->partitions] + routing->hashed_cells);
    REQUIRE(input->buckets > 0 || routing->files <= input->partitions + input->reducers);
}

static void audit_loads(const BallastRouteInput *input, const BallastRouting *routing)
{
    g_autofree gdouble *load = g_new0(gdouble, input->reducers);
    g_autofree guint *cells = g_new0(guint, input->reducers);
    gdouble total = input->unforeseen_bytes, hashed = total, largest = 0;
    for (guint p = 0; p < input->partitions; p++) {
        gdouble cell = input->bytes[p] / MAX(input->buckets, 1);
        total += input->bytes[p];
        hashed += pieces_of(routing, p) == 0 ? input->bytes[p] : 0;
        if (input->buckets > 0 || !input->spread)
            largest = MAX(largest, cell);
        for (guint i = routing->first[p]; i < routing->first[p + 1]; i++) {
            BallastPiece piece = routing->pieces[i];
            load[piece.reducer] += cell * piece.share / BALLAST_SHARE_UNITS;
            cells[piece.reducer]++;
        }
    }

    gdouble rounding = routing->bound * 1e-9;
    gdouble busiest = 0;
    guint most_cells = 0;
    for (guint r = 0; r < input->reducers; r++) {
        REQUIRE(fabs(routing->load[r] - load[r] - hashed / input->reducers) <= rounding);
        busiest = MAX(busiest, routing->load[r]);
        most_cells = MAX(most_cells, cells[r]);
    }
    REQUIRE(routing->busiest == busiest);
    REQUIRE(routing->most_cells == most_cells);
    REQUIRE(fabs(routing->bound - MAX(total / input->reducers, largest)) <= rounding);
}

BallastRouting *route_audited(const BallastRouteInput *input)
{
    BallastRouting *routing = ballast_route(input);
    audit_table(input, routing);
    audit_loads(input, routing);
    return routing;
}
