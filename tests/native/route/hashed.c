/* The prediction for stock Hive, against cases whose expectation is known. */
#include "audit.h"

START_TEST(a_partition_hashes_whole_and_unforeseen_keys_fall_evenly)
{
    const gdouble bytes = 1000;
    BallastRouteInput input = input_of(&bytes, 1, 0, 8);
    input.unforeseen_bytes = 80;
    ck_assert_double_eq(ballast_route_predict_hashed(&input, NULL), 1010);
    input.partitions = 0;
    ck_assert_double_eq(ballast_route_predict_hashed(&input, NULL), 10);
}
END_TEST

START_TEST(two_buckets_on_two_reducers_collide_half_the_time)
{
    const gdouble bytes = 200;
    BallastRouteInput input = input_of(&bytes, 1, 2, 2);
    ck_assert_double_eq_tol(ballast_route_predict_hashed(&input, NULL), 150, 15);
}
END_TEST

/* The largest of 32 normal loads is 2.07 deviations above the mean, here 1,000 +- 31. */
START_TEST(many_equal_cells_follow_the_normal_law)
{
    g_autofree gdouble *bytes = zipf_new(4000, 0, 32000);
    BallastRouteInput input = input_of(bytes, 4000, 8, 32);
    gdouble predicted = ballast_route_predict_hashed(&input, NULL);
    ck_assert_double_eq_tol(predicted, 1064, 15);
    ck_assert_double_eq(ballast_route_predict_hashed(&input, NULL), predicted);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_partition_hashes_whole_and_unforeseen_keys_fall_evenly);
    tcase_add_test(tests, two_buckets_on_two_reducers_collide_half_the_time);
    tcase_add_test(tests, many_equal_cells_follow_the_normal_law);
}
