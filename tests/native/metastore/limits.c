/* Each limit of metastore/limits.h, from both sides. */
#include "fake.h"

/* The fake's first body lies at the limit and its second just past it. */
static void assert_edge(Fake *fake, Question question, const gchar *words)
{
    assert_answered(fake->client, question);
    assert_refused(fake->client, question, BALLAST_ERROR_LIMIT, words);
}

START_TEST(max_partitions_in_a_reply)
{
    g_autoptr(Fake) fake = fake_new("{0:[%d*'p']}", BALLAST_METASTORE_MAX_PARTITIONS);
    fake_then(fake, "{0:[%d*'p']}", BALLAST_METASTORE_MAX_PARTITIONS + 1);
    assert_edge(fake, NAMES, "more than 100000");
}
END_TEST

START_TEST(max_partitions_in_a_question)
{
    g_autoptr(Fake) fake = fake_new("{0:[]}");
    g_autoptr(GPtrArray) names = names_new(BALLAST_METASTORE_MAX_PARTITIONS);
    g_autoptr(GPtrArray) none =
        ballast_metastore_get_partitions(fake->client, "db", "t", names, NULL);
    ck_assert_ptr_nonnull(none);

    g_ptr_array_add(names, g_strdup("p=more"));
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(ballast_metastore_get_partitions(fake->client, "db", "t", names, &error));
    assert_error(error, BALLAST_ERROR_LIMIT, "100001 partitions");
    g_clear_error(&error);
    ck_assert_ptr_null(
        ballast_metastore_get_column_stats(fake->client, "db", "t", "c", names, &error));
    assert_error(error, BALLAST_ERROR_LIMIT, "100001 partitions");
}
END_TEST

/* Each batch brings a little less than an eighth of the limit. */
START_TEST(max_result_bytes)
{
    const gint size = BALLAST_METASTORE_MAX_RESULT_BYTES / 8 - 1000;
    const gboolean stats = _i;
    g_autoptr(Fake) fake = stats ? fake_new("{0:{1:<'p' [{1:'c' 3:{2:{6:#%d}}}]>}}", size)
                                 : fake_new("{0:[{1:[#%d]}]}", size);
    g_autoptr(GPtrArray) names = names_new(20 * BALLAST_METASTORE_BATCH);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(
        stats ? ballast_metastore_get_column_stats(fake->client, "db", "t", "c", names, &error)
              : ballast_metastore_get_partitions(fake->client, "db", "t", names, &error));
    assert_error(error, BALLAST_ERROR_LIMIT, "answers take more than");
    ck_assert_uint_eq(fake->calls->len, 9);
}
END_TEST

START_TEST(max_reply_bytes)
{
    g_autoptr(Fake) fake = fake_new("{0:[] 9:[7*#0 #0]}");
    assert_answered(fake->client, NAMES);
    const gint spare =
        BALLAST_METASTORE_MAX_REPLY_BYTES - (gint)g_bytes_get_size(fake->replies->pdata[0]);
    const gint each = spare / 8;
    fake_then(fake, "{0:[] 9:[7*#%d #%d]}", each, spare - 7 * each);
    fake_then(fake, "{0:[] 9:[7*#%d #%d]}", each, spare - 7 * each + 1);
    assert_edge(fake, NAMES, "more than 67108864 bytes");
}
END_TEST

START_TEST(max_string_bytes)
{
    g_autoptr(Fake) fake = fake_new("{0:[#%d]}", BALLAST_METASTORE_MAX_STRING_BYTES);
    fake_then(fake, "{0:[#%d]}", BALLAST_METASTORE_MAX_STRING_BYTES + 1);
    assert_edge(fake, NAMES, "bytes in a string");
}
END_TEST

static const gchar *const CONTAINERS[][2] = {{"[", "]"}, {"(", ")"}, {"<t ", ">"}, {"{1:", "}"}};

START_TEST(max_container)
{
    const gchar *open = CONTAINERS[_i][0];
    const gchar *close = CONTAINERS[_i][1];
    const gint most = BALLAST_METASTORE_MAX_CONTAINER;
    g_autoptr(Fake) fake = fake_new("{0:[] 9:%c%d*%s{}%s}", *open, most, open + 1, close);
    fake_then(fake, "{0:[] 9:%c%d*%s{}%s}", *open, most + 1, open + 1, close);
    assert_edge(fake, PARTITIONS, "items in a list");
}
END_TEST

/* Each inner list costs its own place and 999 more. */
START_TEST(max_objects)
{
    const gint lists = BALLAST_METASTORE_MAX_OBJECTS / 1000;
    g_autoptr(Fake) fake = fake_new("{0:[] 9:[%d*[999*{}]]}", lists);
    fake_then(fake, "{0:[] 9:[%d*[999*{}]] 10:[{}]}", lists);
    assert_edge(fake, PARTITIONS, "1000000 objects");
}
END_TEST

START_TEST(max_stats_objects)
{
    const gint most = BALLAST_METASTORE_MAX_STATS_OBJECTS;
    g_autoptr(Fake) fake = fake_new("{0:{1:[%d*{}]}}", most);
    fake_then(fake, "{0:{1:[%d*{}]}}", most + 1);
    fake_then(fake, "{0:{1:<'p' [%d*{}]>}}", most - 1);
    fake_then(fake, "{0:{1:<'p' [%d*{}]>}}", most);
    assert_edge(fake, TABLE_STATS, "3000 objects");
    assert_edge(fake, PARTITION_STATS, "3000 objects");
}
END_TEST

static gchar *nest(const gchar *const container[2], guint depth)
{
    GString *text = g_string_new("t");
    for (guint i = 0; i < depth; i++)
        g_string_append(g_string_prepend(text, container[0]), container[1]);
    return g_string_free(text, FALSE);
}

/* The reply's own struct is the first level. */
START_TEST(max_depth)
{
    g_autofree gchar *deepest = nest(CONTAINERS[_i], BALLAST_METASTORE_MAX_DEPTH - 1);
    g_autofree gchar *deeper = nest(CONTAINERS[_i], BALLAST_METASTORE_MAX_DEPTH);
    g_autoptr(Fake) fake = fake_new("{0:[] 9:%s}", deepest);
    fake_then(fake, "{0:[] 9:%s}", deeper);
    assert_edge(fake, NAMES, "levels of nesting");
}
END_TEST

START_TEST(nesting_that_would_overflow_the_stack_stops_at_max_depth)
{
    const guint8 struct_in_field_9[] = {12, 0, 9};
    g_autoptr(Fake) fake = fake_new("{}");
    GByteArray *body = g_byte_array_set_size(fake->bodies->pdata[0], 0);
    for (guint i = 0; i < 200000; i++)
        g_byte_array_append(body, struct_in_field_9, sizeof struct_in_field_9);
    assert_refused(fake->client, TABLE, BALLAST_ERROR_LIMIT, "levels of nesting");
}
END_TEST

/* Each ends with an empty string or container, so its size is the last thing before the stops. */
static const struct {
    const gchar *body;
    guint stops;
} SIZED[] = {{"{0:[]}", 1}, {"{0:['']}", 1}, {"{9:''}", 1},
             {"{9:()}", 1}, {"{9:<>}", 1},   {"{1:{1:''}}", 2}};

START_TEST(a_huge_or_negative_size_is_refused_before_its_content_comes)
{
    g_autoptr(Fake) fake = fake_new("%s", SIZED[_i].body);
    GByteArray *body = fake->bodies->pdata[0];
    g_byte_array_set_size(body, body->len - SIZED[_i].stops - 4);
    wire_append_number(body, G_MAXINT32, 4);
    assert_refused(fake->client, NAMES, BALLAST_ERROR_LIMIT, "more than");
    body->data[body->len - 4] = 0xff;
    assert_refused(fake->client, NAMES, BALLAST_ERROR_INVALID, "negative size");
}
END_TEST

START_TEST(max_accurate_bytes)
{
    const gboolean past = _i;
    g_autoptr(Fake) fake =
        fake_new("{0:{1:{9:<'COLUMN_STATS_ACCURATE' '%*s'>}}}",
                 BALLAST_METASTORE_MAX_ACCURATE_BYTES + past, "{\"BASIC_STATS\":\"true\"}");
    g_autoptr(BallastTable) table = ballast_metastore_get_table(fake->client, "db", "t", NULL);
    ck_assert_int_eq(table->counts.accurate, !past);
}
END_TEST

START_TEST(max_decimal_bytes)
{
    const gboolean past = _i;
    g_autoptr(Fake) fake = fake_new("{0:{1:[{1:'c' 3:{6:{1:{1:x00 3:0s} 2:{1:#%d 3:0s}}}}]}}",
                                    BALLAST_METASTORE_MAX_DECIMAL_BYTES + past);
    g_autoptr(GPtrArray) all =
        ballast_metastore_get_column_stats(fake->client, "db", "t", "c", NULL, NULL);
    ck_assert_int_eq(((BallastColumnStats *)all->pdata[0])->has_range, !past);
}
END_TEST

START_TEST(max_message_chars)
{
    g_autofree gchar *start = g_strnfill(BALLAST_METASTORE_MAX_MESSAGE_CHARS - 1, 'a');
    g_autoptr(Fake) fake = fake_new("{1:{1:'%séè'}}", start);
    g_autoptr(GError) error = NULL;
    ck_assert(!ask(fake->client, TABLE, &error));
    assert_error(error, BALLAST_ERROR_FAILED, start);
    ck_assert(g_str_has_suffix(error->message, "aé"));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, max_partitions_in_a_reply);
    tcase_add_test(tests, max_partitions_in_a_question);
    tcase_add_loop_test(tests, max_result_bytes, 0, 2);
    tcase_add_test(tests, max_reply_bytes);
    tcase_add_test(tests, max_string_bytes);
    tcase_add_loop_test(tests, max_container, 0, 3); /* a struct has no count */
    tcase_add_test(tests, max_objects);
    tcase_add_test(tests, max_stats_objects);
    tcase_add_loop_test(tests, max_depth, 0, G_N_ELEMENTS(CONTAINERS));
    tcase_add_test(tests, nesting_that_would_overflow_the_stack_stops_at_max_depth);
    tcase_add_loop_test(tests, a_huge_or_negative_size_is_refused_before_its_content_comes, 0,
                        G_N_ELEMENTS(SIZED));
    tcase_add_loop_test(tests, max_accurate_bytes, 0, 2);
    tcase_add_loop_test(tests, max_decimal_bytes, 0, 2);
    tcase_add_test(tests, max_message_chars);
}
