/* Cutting weights into ranges, against every cut that there is. */
#include "split/cut.h"

#include <math.h>

#include "suite.h"

#define CASES 3000
#define MAX_ITEMS 12

/* Bit i of `cuts` starts a range at item i + 1. G_MAXUINT64 if a range has too many partitions. */
static guint64 heaviest(const BallastCutItem *items, guint count, guint cuts, gdouble most)
{
    guint64 worst = 0;
    BallastCutItem range = {0};
    for (guint i = 0; i < count; i++) {
        if (i > 0 && cuts >> (i - 1) & 1)
            range = (BallastCutItem){0};
        range.weight += items[i].weight;
        range.partitions += items[i].partitions;
        worst = MAX(worst, range.partitions > most ? G_MAXUINT64 : range.weight);
    }
    return worst;
}

static guint64 brute_force(const BallastCutItem *items, guint count, guint ranges, gdouble most)
{
    guint64 best = G_MAXUINT64;
    for (guint cuts = 0; 2 * cuts < 1U << count; cuts++) {
        if ((guint)__builtin_popcount(cuts) < ranges)
            best = MIN(best, heaviest(items, count, cuts, most));
    }
    return best;
}

static guint mask_of(const GArray *starts)
{
    guint cuts = 0;
    ck_assert_uint_eq(g_array_index(starts, guint, 0), 0);
    for (guint i = 1; i < starts->len; i++) {
        ck_assert_uint_gt(g_array_index(starts, guint, i), g_array_index(starts, guint, i - 1));
        cuts |= 1U << (g_array_index(starts, guint, i) - 1);
    }
    return cuts;
}

START_TEST(the_largest_range_is_the_smallest_possible)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    for (guint c = 0; c < CASES; c++) {
        BallastCutItem items[MAX_ITEMS] = {0};
        guint count = g_rand_int_range(random, 2, MAX_ITEMS + 1);
        guint wanted = g_rand_int_range(random, 2, 7);
        gdouble most = c % 3 ? (gdouble)INFINITY : g_rand_int_range(random, 2, 9);
        gint skew = g_rand_int_range(random, 0, 4);
        guint64 total = 0;
        for (guint i = 0; i < count; i++) {
            items[i].weight = (guint64)pow(g_rand_int_range(random, 1, 20), skew);
            items[i].partitions = g_rand_int_range(random, 1, 3);
            total += items[i].weight;
        }
        g_autoptr(GArray) starts = ballast_cut(items, count, wanted, most);
        guint cuts = mask_of(starts);
        ck_assert_uint_ge(starts->len, 2);
        ck_assert_uint_le(starts->len, 2 * wanted + ballast_cut_fewest(items, count, most));
        ck_assert_uint_le(heaviest(items, count, cuts, most), total);
        ck_assert_uint_eq(heaviest(items, count, cuts, most),
                          brute_force(items, count, MAX(starts->len, wanted), most));

        guint edges = cuts << 1 | 1 | 1U << count;
        for (guint i = 0; i < count; i++)
            ck_assert(items[i].weight * wanted < total || (edges >> i & 3) == 3);
    }
}
END_TEST

START_TEST(growing_years_get_ever_shorter_ranges)
{
    /* The rows of each half of a year, from 2000 to 2012. */
    static const guint halves[] = {5,  5,  6,  6,  8,  8,  10, 10, 14, 14,  17,  17,  29,
                                   29, 31, 31, 29, 29, 31, 31, 60, 60, 112, 114, 115, 116};
    static const guint first_halves[] = {0, 12, 16, 20, 22, 23, 24, 25};
    BallastCutItem items[G_N_ELEMENTS(halves)];
    for (guint i = 0; i < G_N_ELEMENTS(halves); i++)
        items[i] = (BallastCutItem){halves[i], 1};
    g_autoptr(GArray) starts = ballast_cut(items, G_N_ELEMENTS(items), 8, INFINITY);
    ck_assert_uint_eq(starts->len, G_N_ELEMENTS(first_halves));
    ck_assert_mem_eq(starts->data, first_halves, sizeof first_halves);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, the_largest_range_is_the_smallest_possible);
    tcase_add_test(tests, growing_years_get_ever_shorter_ranges);
}
