/* What the client asks, and what it makes of sound replies. */
#include "fake.h"

static void assert_sample_counts(BallastCounts counts)
{
    ck_assert_int_eq(counts.rows, 10);
    ck_assert_int_eq(counts.bytes, 2000);
    ck_assert_int_eq(counts.files, 4);
    ck_assert(counts.accurate);
}

static BallastTable *table_of(const gchar *fields)
{
    g_autoptr(Fake) fake = fake_new("{0:{1:{%s}}}", fields);
    BallastTable *table = ballast_metastore_get_table(fake->client, "db", "t", NULL);
    ck_assert_ptr_nonnull(table);
    return table;
}

static BallastCounts counts_of(const gchar *key, const gchar *value)
{
    g_autofree gchar *fields = g_strdup_printf("9:<'%s' '%s'>", key, value);
    g_autoptr(BallastTable) table = table_of(fields);
    return table->counts;
}

START_TEST(each_call_carries_the_fields_that_hive_reads)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[_i].reply);
    for (guint call = 0; call < 2; call++) {
        assert_answered(fake->client, _i);
        fake_assert_call(fake, call, SAMPLES[_i].method, SAMPLES[_i].arguments);
    }
}
END_TEST

START_TEST(a_table_has_keys_buckets_and_counts)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[TABLE].reply);
    g_autoptr(BallastTable) table = ballast_metastore_get_table(fake->client, "db", "t", NULL);
    g_autofree gchar *keys = g_strjoinv(",", table->partition_keys);
    ck_assert_str_eq(keys, "day,land");
    ck_assert_int_eq(table->buckets, 8);
    assert_sample_counts(table->counts);
}
END_TEST

START_TEST(a_plain_table_has_none_of_them)
{
    g_autoptr(BallastTable) table = table_of("7:{6:-1i} 8:[] 9:<>");
    ck_assert_ptr_null(table->partition_keys[0]);
    ck_assert_int_eq(table->buckets, 0);
    ck_assert_int_eq(table->counts.rows, -1);
    ck_assert_int_eq(table->counts.bytes, -1);
    ck_assert_int_eq(table->counts.files, -1);
    ck_assert(!table->counts.accurate);
}
END_TEST

START_TEST(a_count_that_is_not_a_count_is_unknown)
{
    ck_assert_int_eq(counts_of("numRows", "0").rows, 0);
    ck_assert_int_eq(counts_of("numRows", "9223372036854775807").rows, G_MAXINT64);
    const gchar *junk[] = {"", "-1", "-7", "1.5", "12 rows", "0x10", "9223372036854775808"};
    for (guint i = 0; i < G_N_ELEMENTS(junk); i++)
        ck_assert_int_eq(counts_of("numRows", junk[i]).rows, -1);
}
END_TEST

START_TEST(only_basic_stats_vouch_for_the_counts)
{
    ck_assert(counts_of("COLUMN_STATS_ACCURATE", "{\"BASIC_STATS\":\"true\"}").accurate);
    ck_assert(counts_of("COLUMN_STATS_ACCURATE", "true").accurate);
    g_autofree gchar *deep = g_strnfill(100000, '[');
    const gchar *others[] = {"",
                             "null",
                             "false",
                             "[]",
                             deep,
                             "{\"BASIC_STATS\":\"tr",
                             "{\"BASIC_STATS\":null}",
                             "{\"BASIC_STATS\":\"false\"}",
                             "{\"COLUMN_STATS\":{\"BASIC_STATS\":\"true\"}}"};
    for (guint i = 0; i < G_N_ELEMENTS(others); i++)
        ck_assert(!counts_of("COLUMN_STATS_ACCURATE", others[i]).accurate);
}
END_TEST

START_TEST(names_keep_their_order_and_become_valid_text)
{
    g_autoptr(Fake) fake = fake_new("{0:['p=x%%2Fy' 'p=Zürich' x610062 xff61c3]}");
    g_autoptr(GPtrArray) names =
        ballast_metastore_get_partition_names(fake->client, "db", "t", NULL);
    ck_assert_uint_eq(names->len, 4);
    ck_assert_str_eq(names->pdata[0], "p=x%2Fy");
    ck_assert_str_eq(names->pdata[1], "p=Zürich");
    ck_assert_str_eq(names->pdata[2], "a?b");
    ck_assert_str_eq(names->pdata[3], "?a?");
}
END_TEST

START_TEST(partitions_have_values_and_counts)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[PARTITIONS].reply);
    g_autoptr(GPtrArray) names = names_new(3);
    g_autoptr(GPtrArray) partitions =
        ballast_metastore_get_partitions(fake->client, "db", "t", names, NULL);
    ck_assert_uint_eq(partitions->len, 2);
    const BallastPartition *first = partitions->pdata[0];
    const BallastPartition *second = partitions->pdata[1];
    ck_assert(
        g_strv_equal((const gchar **)first->values, (const gchar *[]){"x/y", "Zürich", NULL}));
    ck_assert(g_strv_equal((const gchar **)second->values, (const gchar *[]){"z", "", NULL}));
    assert_sample_counts(first->counts);
    ck_assert_int_eq(second->counts.rows, -1);
}
END_TEST

static const struct {
    const gchar *arm;
    BallastColumnStats expected;
    const gchar *histogram;
} KINDS[] = {
    {"1:{1:5 2:6 3:7}", {.nulls = 7, .distinct = 2}, NULL},
    {"1:{1:0 2:6 3:0}", {.nulls = 0, .distinct = 1}, NULL},
    {"1:{1:-1 2:6 3:0}", {.nulls = 0, .distinct = -1}, NULL},
    {"2:{1:-5 2:9 3:1 4:8 5:'bits' 6:'kll'}", {NULL, 1, 8, TRUE, -5, 9, NULL}, "kll"},
    {"2:{1:0 2:0 3:0 4:1 6:''}", {NULL, 0, 1, TRUE, 0, 0, NULL}, NULL},
    {"2:{2:9 3:4 4:0}", {.nulls = 4, .distinct = 0}, NULL},
    {"2:{1:9 2:5 3:-3 4:-2}", {.nulls = -1, .distinct = -1}, NULL},
    {"3:{1:-0.5d 2:2.25d 3:1 4:8 6:'kll'}", {NULL, 1, 8, TRUE, -0.5, 2.25, NULL}, "kll"},
    {"3:{1:nand 2:1d 3:1 4:8}", {.nulls = 1, .distinct = 8}, NULL},
    {"3:{1:0d 2:infd 3:1 4:8}", {.nulls = 1, .distinct = 8}, NULL},
    {"4:{1:20 2:4.5d 3:1 4:8}", {.nulls = 1, .distinct = 8}, NULL},
    {"5:{1:20 2:4.5d 3:1 4:'bits'}", {.nulls = 1, .distinct = -1}, NULL},
    {"6:{1:{3:2s 1:xfb2e} 2:{3:-2s 1:x0080} 3:1 4:8 6:'kll'}",
     {NULL, 1, 8, TRUE, -12.34, 12800, NULL},
     "kll"},
    {"6:{1:{3:0s 1:''} 2:{3:0s 1:x01} 3:1 4:8}", {.nulls = 1, .distinct = 8}, NULL},
    {"6:{1:{3:0s} 2:{1:x01} 3:1 4:8}", {.nulls = 1, .distinct = 8}, NULL},
    {"7:{1:{1:-1} 2:{1:19000} 3:1 4:8 6:'kll'}", {NULL, 1, 8, TRUE, -1, 19000, NULL}, "kll"},
    {"7:{1:{} 2:{1:19000} 3:1 4:8}", {.nulls = 1, .distinct = 8}, NULL},
    {"8:{1:{1:60} 2:{1:4000000000} 3:1 4:8 6:'kll'}", {NULL, 1, 8, TRUE, 60, 4e9, NULL}, "kll"},
    {"9:{3:1 4:8}", {.nulls = -1, .distinct = -1}, NULL},
};

START_TEST(every_kind_of_statistics_takes_one_shape)
{
    g_autoptr(Fake) fake = fake_new("{0:{1:[{1:'other'} {} {1:'c' 3:{%s}}]}}", KINDS[_i].arm);
    g_autoptr(GPtrArray) all =
        ballast_metastore_get_column_stats(fake->client, "db", "t", "C", NULL, NULL);
    ck_assert_uint_eq(all->len, 1);
    const BallastColumnStats *stats = all->pdata[0];
    const BallastColumnStats *expected = &KINDS[_i].expected;
    ck_assert_str_eq(stats->column, "c");
    ck_assert_int_eq(stats->nulls, expected->nulls);
    ck_assert_int_eq(stats->distinct, expected->distinct);
    ck_assert_int_eq(stats->has_range, expected->has_range);
    ck_assert_double_eq(stats->low, expected->low);
    ck_assert_double_eq(stats->high, expected->high);
    g_autofree gchar *histogram = NULL;
    if (stats->histogram != NULL)
        histogram =
            g_strndup(g_bytes_get_data(stats->histogram, NULL), g_bytes_get_size(stats->histogram));
    ck_assert_pstr_eq(histogram, KINDS[_i].histogram);
}
END_TEST

START_TEST(a_column_without_statistics_is_no_error)
{
    g_autoptr(Fake) fake = fake_new("{0:{1:[]}}");
    g_autoptr(GPtrArray) all =
        ballast_metastore_get_column_stats(fake->client, "db", "t", "c", NULL, NULL);
    ck_assert_uint_eq(all->len, 0);
}
END_TEST

static gchar *quote_names(guint first, guint count)
{
    GString *text = g_string_new(NULL);
    for (guint i = first; i < first + count; i++)
        g_string_append_printf(text, "'p=%u' ", i);
    return g_string_free(text, FALSE);
}

START_TEST(partitions_are_read_in_batches)
{
    const guint batch = BALLAST_METASTORE_BATCH;
    g_autoptr(Fake) fake = fake_new("{0:[%u*{1:['full']}]}", batch);
    fake_then(fake, "{0:[]}");
    fake_then(fake, "{0:[{1:['last']}]}");
    g_autoptr(GPtrArray) names = names_new(2 * batch + 1);
    g_autoptr(GPtrArray) partitions =
        ballast_metastore_get_partitions(fake->client, "db", "t", names, NULL);
    ck_assert_uint_eq(partitions->len, batch + 1);
    ck_assert_str_eq(((BallastPartition *)partitions->pdata[batch])->values[0], "last");

    ck_assert_uint_eq(fake->calls->len, 3);
    for (guint call = 0; call < 3; call++) {
        g_autofree gchar *asked = quote_names(call * batch, call < 2 ? batch : 1);
        g_autofree gchar *arguments = g_strdup_printf("{1:'db' 2:'t' 3:[%s]}", asked);
        fake_assert_call(fake, call, SAMPLES[PARTITIONS].method, arguments);
    }
}
END_TEST

START_TEST(statistics_are_read_in_batches)
{
    const guint batch = BALLAST_METASTORE_BATCH;
    g_autoptr(Fake) fake = fake_new("{0:{1:<'p=0' [{1:'c' 3:{4:{3:1}}}] 'p=1' []>}}");
    fake_then(fake, "{0:{1:<'p=%u' [{1:'c' 3:{4:{3:2}}}]>}}", batch);
    g_autoptr(GPtrArray) names = names_new(2 * batch);
    g_autoptr(GPtrArray) all =
        ballast_metastore_get_column_stats(fake->client, "db", "t", "c", names, NULL);
    ck_assert_uint_eq(all->len, 2);

    ck_assert_uint_eq(fake->calls->len, 2);
    for (guint call = 0; call < 2; call++) {
        ck_assert_int_eq(((BallastColumnStats *)all->pdata[call])->nulls, call + 1);
        g_autofree gchar *asked = quote_names(call * batch, batch);
        g_autofree gchar *arguments =
            g_strdup_printf("{1:{1:'db' 2:'t' 3:['c'] 4:[%s] 7:'hive'}}", asked);
        fake_assert_call(fake, call, SAMPLES[PARTITION_STATS].method, arguments);
    }
}
END_TEST

START_TEST(no_names_need_no_call)
{
    g_autoptr(Fake) fake = fake_new("{}");
    g_autoptr(GPtrArray) names = names_new(0);
    g_autoptr(GPtrArray) partitions =
        ballast_metastore_get_partitions(fake->client, "db", "t", names, NULL);
    g_autoptr(GPtrArray) stats =
        ballast_metastore_get_column_stats(fake->client, "db", "t", "c", names, NULL);
    ck_assert_uint_eq(partitions->len, 0);
    ck_assert_uint_eq(stats->len, 0);
    ck_assert_uint_eq(fake->calls->len, 0);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_call_carries_the_fields_that_hive_reads, 0, QUESTIONS);
    tcase_add_test(tests, a_table_has_keys_buckets_and_counts);
    tcase_add_test(tests, a_plain_table_has_none_of_them);
    tcase_add_test(tests, a_count_that_is_not_a_count_is_unknown);
    tcase_add_test(tests, only_basic_stats_vouch_for_the_counts);
    tcase_add_test(tests, names_keep_their_order_and_become_valid_text);
    tcase_add_test(tests, partitions_have_values_and_counts);
    tcase_add_loop_test(tests, every_kind_of_statistics_takes_one_shape, 0, G_N_ELEMENTS(KINDS));
    tcase_add_test(tests, a_column_without_statistics_is_no_error);
    tcase_add_test(tests, partitions_are_read_in_batches);
    tcase_add_test(tests, statistics_are_read_in_batches);
    tcase_add_test(tests, no_names_need_no_call);
}
