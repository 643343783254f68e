/* What holds for any input, tried on seeded random ones. */
#include "audit.h"

#include <math.h>

#define CASES 1500
#define MAX_PARTITIONS 200

static guint pick(GRand *random, gint low, gint high)
{
    return g_rand_int_range(random, low, high + 1);
}

static BallastRouteInput random_input(GRand *random, gdouble bytes[MAX_PARTITIONS])
{
    guint partitions = pick(random, 0, g_rand_boolean(random) ? 12 : MAX_PARTITIONS);
    gdouble scale = pow(10, pick(random, 2, 9));
    gdouble skew = pick(random, 0, 4) / 2.0; /* at 0, all are tied */
    for (guint p = 0; p < partitions; p++)
        bytes[p] = pick(random, 0, 9) ? scale / pow(pick(random, 1, 100), skew) : 0;

    BallastRouteInput input = input_of(bytes, partitions, 0, pick(random, 1, 64));
    input.buckets = pick(random, 0, 3) ? 0 : pick(random, 1, 8);
    input.spread = pick(random, 0, 3) > 0;
    input.file_cost = g_rand_boolean(random) ? 0 : FILE_COST;
    input.unforeseen_bytes = pick(random, 0, 3) ? 0 : scale;
    input.max_cells = pick(random, 0, 3) ? G_MAXUINT : pick(random, 0, MAX_PARTITIONS);
    return input;
}

START_TEST(routings_are_valid_and_repeat)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint i = 0; i < CASES; i++) {
        gdouble bytes[MAX_PARTITIONS];
        BallastRouteInput input = random_input(random, bytes);
        g_autoptr(BallastRouting) one = route_audited(&input);
        g_autoptr(BallastRouting) two = ballast_route(&input);
        ck_assert_mem_eq(one->first, two->first, (input.partitions + 1) * sizeof(guint32));
        ck_assert_mem_eq(one->load, two->load, input.reducers * sizeof(gdouble));
        guint pieces = one->first[input.partitions];
        if (pieces > 0)
            ck_assert_mem_eq(one->pieces, two->pieces, pieces * sizeof(BallastPiece));
    }
}
END_TEST

START_TEST(free_files_balance_any_spread_input)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    for (guint i = 0; i < CASES; i++) {
        gdouble bytes[MAX_PARTITIONS];
        BallastRouteInput input = random_input(random, bytes);
        input.buckets = 0;
        input.spread = TRUE;
        input.file_cost = 0;
        g_autoptr(BallastRouting) routing = route_audited(&input);
        ck_assert_double_le(routing->busiest, routing->bound * 1.02);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, routings_are_valid_and_repeat);
    tcase_add_test(tests, free_files_balance_any_spread_input);
}
