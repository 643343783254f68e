/* The size cap, and inputs at or past their limits. A loop index is the bucket count. */
#include "audit.h"

#include <math.h>

START_TEST(no_partitions)
{
    BallastRouteInput input = input_of(NULL, 0, _i, 4);
    input.unforeseen_bytes = 100;
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_double_eq(routing->busiest, 25);
}
END_TEST

START_TEST(one_reducer)
{
    const gdouble bytes[] = {900, 0, 100};
    BallastRouteInput input = input_of(bytes, 3, _i, 1);
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_double_eq(routing->busiest, 1000);
}
END_TEST

START_TEST(more_reducers_than_cells)
{
    const gdouble bytes[] = {900, 0, 100};
    BallastRouteInput input = input_of(bytes, 3, _i, BALLAST_MAX_REDUCERS);
    input.spread = FALSE;
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_uint_eq(routing->most_cells, 1);
}
END_TEST

START_TEST(fewer_reducers_than_buckets)
{
    const gdouble bytes = 6400;
    BallastRouteInput input = input_of(&bytes, 1, 64, 3);
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_double_eq(routing->busiest, 2200);
}
END_TEST

START_TEST(one_partition_over_the_most_reducers)
{
    const gdouble bytes = 1e12;
    BallastRouteInput input = input_of(&bytes, 1, 0, BALLAST_MAX_REDUCERS);
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_double_le(routing->busiest, routing->bound * 1.02);
}
END_TEST

START_TEST(empty_cells_are_dealt_evenly)
{
    gdouble bytes[800] = {0};
    BallastRouteInput input = input_of(bytes, 800, _i, 8);
    guint each = 100 * MAX(input.buckets, 1);
    g_autoptr(BallastRouting) all_empty = route_audited(&input);
    ck_assert_uint_eq(all_empty->most_cells, each);

    bytes[0] = bytes[1] = bytes[2] = 1e9;
    g_autoptr(BallastRouting) mixed = route_audited(&input);
    ck_assert_uint_le(mixed->most_cells, each + 2);

    input.file_cost = FILE_COST;
    g_autoptr(BallastRouting) with_cost = route_audited(&input);
    ck_assert_uint_le(with_cost->most_cells, each + 2);
}
END_TEST

START_TEST(the_cap_lists_the_heaviest_and_breaks_ties_by_index)
{
    const gdouble bytes[] = {8, 40, 80, 40};
    BallastRouteInput input = input_of(bytes, 4, 4, 4);
    input.max_cells = 11; /* a partition is listed with all its buckets, or not at all */
    g_autoptr(BallastRouting) routing = route_audited(&input);
    const guint32 first[] = {0, 0, 4, 8, 8};
    ck_assert_mem_eq(routing->first, first, sizeof first);
    ck_assert_uint_eq(routing->files, 16);
    ck_assert_double_eq(routing->busiest, 42);

    input.max_cells = 0;
    g_autoptr(BallastRouting) unlisted = route_audited(&input);
    ck_assert_uint_eq(unlisted->hashed_cells, 16);
}
END_TEST

START_TEST(a_million_cells)
{
    guint partitions = 1000000 / MAX(_i, 1);
    g_autofree gdouble *bytes = zipf_new(partitions, 1, 1e13);
    BallastRouteInput input = input_of(bytes, partitions, _i, BALLAST_MAX_REDUCERS);
    g_autoptr(BallastRouting) routing = route_audited(&input);
    ck_assert_double_le(routing->busiest, routing->bound * 1.02);
}
END_TEST

START_TEST(absurd_bucket_counts_hash_and_saturate)
{
    const gdouble bytes[] = {1e9, 1e9};
    BallastRouteInput input = input_of(bytes, 2, G_MAXUINT, 4);
    g_autoptr(BallastRouting) routing = ballast_route(&input);
    ck_assert_uint_eq(routing->first[2], 0);
    ck_assert_uint_eq(routing->files, G_MAXUINT);
    ck_assert_uint_eq(routing->hashed_cells, G_MAXUINT);
    ck_assert_double_eq_tol(ballast_route_predict_hashed(&input, NULL), 5e8, 1e6);
}
END_TEST

START_TEST(figures_out_of_range_are_clamped)
{
    const gdouble odd[] = {NAN, -1, 0, 5e-324, 1, G_MAXDOUBLE, INFINITY};
    const guint count = G_N_ELEMENTS(odd);
    for (guint i = 0; i < count * count * count; i++) {
        const gdouble bytes[] = {odd[i % count], odd[i % count], odd[i / count % count]};
        BallastRouteInput input = input_of(bytes, 3, _i, i % 5 ? i % 4 : G_MAXUINT);
        input.file_cost = odd[i / count / count];
        input.unforeseen_bytes = i % 2 ? input.file_cost : 0;
        g_autoptr(BallastRouting) routing = ballast_route(&input);
        ck_assert_uint_eq(routing->reducers, CLAMP(input.reducers, 1, BALLAST_MAX_REDUCERS));
        ck_assert_uint_eq(routing->hashed_cells, 0);
        ck_assert(isfinite(routing->busiest) && isfinite(routing->bound));
        ck_assert(isfinite(ballast_route_predict_hashed(&input, NULL)));
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, no_partitions, 0, 3);
    tcase_add_loop_test(tests, one_reducer, 0, 3);
    tcase_add_loop_test(tests, more_reducers_than_cells, 0, 3);
    tcase_add_test(tests, fewer_reducers_than_buckets);
    tcase_add_test(tests, one_partition_over_the_most_reducers);
    tcase_add_loop_test(tests, empty_cells_are_dealt_evenly, 0, 3);
    tcase_add_test(tests, the_cap_lists_the_heaviest_and_breaks_ties_by_index);
    tcase_add_loop_test(tests, a_million_cells, 0, 2);
    tcase_add_test(tests, absurd_bucket_counts_hash_and_saturate);
    tcase_add_loop_test(tests, figures_out_of_range_are_clamped, 0, 2);
}
