/* How even the result is, and how many files that takes. */
#include "audit.h"

#define TOTAL 300e6

/* Case 0 to 3: 16 or 32 reducers, without or with a file cost. */
static BallastRouting *route_case(int index, const gdouble *bytes, guint partitions, guint buckets)
{
    BallastRouteInput input = input_of(bytes, partitions, buckets, index % 2 ? 32 : 16);
    input.file_cost = index < 2 ? 0 : FILE_COST;
    BallastRouting *routing = route_audited(&input);
    ck_assert_double_le(routing->busiest / routing->bound, index < 2 ? 1.02 : 1.035);
    return routing;
}

START_TEST(hot)
{
    g_autofree gdouble *bytes = one_hot_new(61, 0.9, TOTAL);
    g_autoptr(BallastRouting) routing = route_case(_i, bytes, 61, 0);
    ck_assert_uint_le(pieces_of(routing, 0), routing->reducers * 9 / 10 + 2);
    ck_assert_uint_eq(routing->files, 60 + pieces_of(routing, 0));
}
END_TEST

START_TEST(buckets)
{
    for (guint percent = 80; percent <= 140; percent += 2) {
        g_autofree gdouble *bytes = zipf_new(200, percent / 100.0, TOTAL);
        ballast_routing_free(route_case(_i, bytes, 200, 8));
    }
}
END_TEST

START_TEST(nulls)
{
    g_autofree gdouble *bytes = one_hot_new(366, 0.3, TOTAL);
    g_autoptr(BallastRouting) routing = route_case(_i, bytes, 366, 0);
    ck_assert_uint_eq(routing->files, 365 + pieces_of(routing, 0));
}
END_TEST

/* The rows of nycflights13 by floor(dep_delay / 60). So little data makes files weigh a lot. */
START_TEST(flights)
{
    gdouble bytes[] = {183575, 117887, 17171, 8255, 5943, 2400, 931, 365, 146, 36, 19,
                       10,     9,      8,     7,    4,    3,    3,   2,   1,   1};
    for (guint p = 0; p < G_N_ELEMENTS(bytes); p++)
        bytes[p] *= 50;
    ballast_routing_free(route_case(_i, bytes, G_N_ELEMENTS(bytes), 0));
}
END_TEST

START_TEST(nothing_is_cut_without_need)
{
    /* Largest first gives 7 and 5 here. A swap mends it, so a cut is not needed. */
    const gdouble bytes[] = {3e6, 3e6, 2e6, 2e6, 2e6};
    BallastRouteInput input = input_of(bytes, 5, 0, 2);
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_uint_eq(routing->files, 5);
    ck_assert_double_eq(routing->busiest, 6e6);
}
END_TEST

START_TEST(a_warm_partition_gets_few_pieces)
{
    g_autofree gdouble *bytes = one_hot_new(2000, 0.1, 100 * TOTAL);
    g_autoptr(BallastRouting) routing = route_case(_i, bytes, 2000, 0);
    ck_assert_uint_le(routing->files, 2000 + routing->reducers / 10 + 1);
}
END_TEST

START_TEST(a_small_partition_is_not_cut_into_slivers)
{
    const gdouble bytes = 4.5 * FILE_COST;
    BallastRouteInput input = input_of(&bytes, 1, 0, 32);
    input.file_cost = FILE_COST;
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_uint_eq(routing->files, 4);
}
END_TEST

START_TEST(costly_files_outweigh_even_data)
{
    const gdouble bytes[] = {300, 100, 100, 100, 1, 1};
    BallastRouteInput input = input_of(bytes, 6, 0, 3);
    input.file_cost = FILE_COST;
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_uint_eq(routing->most_cells, 2);
}
END_TEST

/* The least peak over all ways to place the cells, each way a number in base `reducers`. */
static gdouble optimum(const gdouble *bytes, guint cells, guint reducers)
{
    guint ways = 1;
    for (guint cell = 1; cell < cells; cell++) /* the last cell can stay on reducer 0 */
        ways *= reducers;
    gdouble best = G_MAXDOUBLE;
    for (guint way = 0; way < ways; way++) {
        gdouble load[4] = {0}, peak = 0;
        for (guint cell = 0, digits = way; cell < cells; cell++, digits /= reducers) {
            load[digits % reducers] += bytes[cell];
            peak = MAX(peak, load[digits % reducers]);
        }
        best = MIN(best, peak);
    }
    return best;
}

/* Only 4/3 is proven. On these cases whole cells stay within 1.08, and 1.005 on average. */
START_TEST(close_to_brute_force)
{
    const guint cases = 400;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    gdouble sum = 0;
    for (guint i = 0; i < cases; i++) {
        gdouble bytes[9];
        guint cells = 5 + i % 5, reducers = 2 + i % 3;
        for (guint cell = 0; cell < cells; cell++)
            bytes[cell] = g_rand_int_range(random, 1, 1000);
        BallastRouteInput input = input_of(bytes, cells, 0, reducers);
        input.spread = FALSE;
        g_autoptr(BallastRouting) routing = route_audited(&input);
        gdouble ratio = routing->busiest / optimum(bytes, cells, reducers);
        ck_assert_double_ge(ratio, 1);
        ck_assert_double_le(ratio, 1.08);
        sum += ratio;
    }
    ck_assert_double_le(sum / cases, 1.005);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, hot, 0, 4);
    tcase_add_loop_test(tests, buckets, 0, 4);
    tcase_add_loop_test(tests, nulls, 0, 4);
    tcase_add_loop_test(tests, flights, 0, 4);
    tcase_add_test(tests, nothing_is_cut_without_need);
    tcase_add_loop_test(tests, a_warm_partition_gets_few_pieces, 0, 4);
    tcase_add_test(tests, a_small_partition_is_not_cut_into_slivers);
    tcase_add_test(tests, costly_files_outweigh_even_data);
    tcase_add_test(tests, close_to_brute_force);
}
