/* Exceptions, and replies that are wrong. The sanitizers add "and nothing leaks or overruns". */
#include "fake.h"

enum { MUTATIONS = 4000 };

static GBytes *sample_reply(Question question)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[question].reply);
    assert_answered(fake->client, question);
    return g_bytes_ref(fake->replies->pdata[0]);
}

static GBytes *replay(gpointer reply, GBytes *call G_GNUC_UNUSED, GError **error G_GNUC_UNUSED)
{
    return g_bytes_ref(reply);
}

START_TEST(a_reply_cut_at_any_offset_is_invalid)
{
    g_autoptr(GBytes) whole = sample_reply(_i);
    for (gsize size = 0; size < g_bytes_get_size(whole); size++) {
        g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(whole, NULL), size);
        g_autoptr(BallastMetastore) client = ballast_metastore_new_hosted(replay, cut, NO_DEADLINE);
        assert_refused(client, _i, BALLAST_ERROR_INVALID, "cut short");
    }
}
END_TEST

/* Small bytes are favoured: they are the type codes, field ids and lengths. */
static GBytes *mutate(GBytes *whole, GRand *random)
{
    gint32 size = (gint32)g_bytes_get_size(whole);
    guint8 *data = g_memdup2(g_bytes_get_data(whole, NULL), size);
    for (gint edits = g_rand_int_range(random, 1, 4); edits > 0; edits--) {
        gint32 at = g_rand_int_range(random, 0, size);
        gint32 from = g_rand_int_range(random, 0, size);
        if (g_rand_int_range(random, 0, 5) == 0)
            memmove(data + at, data + from, size - MAX(at, from));
        else
            data[at] = g_rand_int_range(random, 0, g_rand_boolean(random) ? 17 : 256);
    }
    return g_bytes_new_take(data, size);
}

START_TEST(a_mutated_reply_gives_a_result_or_an_error)
{
    g_autoptr(GBytes) whole = sample_reply(_i);
    g_autoptr(GRand) random = g_rand_new_with_seed(_i);
    guint answers = 0;
    for (guint round = 0; round < MUTATIONS; round++) {
        g_autoptr(GBytes) reply = mutate(whole, random);
        g_autoptr(BallastMetastore) client =
            ballast_metastore_new_hosted(replay, reply, NO_DEADLINE);
        g_autoptr(GError) error = NULL;
        gboolean answered = ask(client, _i, &error);
        ck_assert_msg(answered ? error == NULL
                               : error != NULL && error->domain == BALLAST_ERROR &&
                                     g_utf8_validate(error->message, -1, NULL),
                      "round %u", round);
        answers += answered;
    }
    ck_assert_uint_gt(answers, 0);
    ck_assert_uint_lt(answers, MUTATIONS);
}
END_TEST

START_TEST(a_reply_with_no_result_is_invalid)
{
    g_autoptr(Fake) fake = fake_new("{}");
    fake_then(fake, "{0:'of another type'}");
    fake_then(fake, "{9:{0:{} 1:{0:[]}}}");
    fake_then(fake, "{9:{0:[]}}");
    for (guint i = 0; i < fake->bodies->len; i++)
        assert_refused(fake->client, _i, BALLAST_ERROR_INVALID, "no result");
}
END_TEST

START_TEST(declared_exceptions_keep_their_meaning_and_the_client_goes_on)
{
    g_autoptr(Fake) fake = fake_new("{%d:{1:'db.t is gone'}}", SAMPLES[_i].missing_id);
    fake_then(fake, "{%d:{1:'the database is down'}}", SAMPLES[_i].failed_id);
    fake_then(fake, "{%d:{}}", SAMPLES[_i].failed_id);
    fake_then(fake, "%s", SAMPLES[_i].reply);
    assert_refused(fake->client, _i, BALLAST_ERROR_NOT_FOUND, "db.t is gone");
    assert_refused(fake->client, _i, BALLAST_ERROR_FAILED, "the database is down");
    assert_refused(fake->client, _i, BALLAST_ERROR_FAILED, "no message");
    assert_answered(fake->client, _i);
}
END_TEST

static const struct {
    Question question;
    BallastError code;
    const gchar *body;
    const gchar *words;
} BAD_BODIES[] = {
    {PARTITIONS, BALLAST_ERROR_FAILED, "{3:{1:'not a valid name'}}", "not a valid name"},
    {TABLE, BALLAST_ERROR_INVALID, "{0:{}}", "malformed"},
    {TABLE_STATS, BALLAST_ERROR_INVALID, "{0:{}}", "malformed"},
    {PARTITION_STATS, BALLAST_ERROR_INVALID, "{0:{}}", "malformed"},
    {TABLE, BALLAST_ERROR_INVALID, "{0:{1:{8:[{1:'day'} {2:'int'}]}}}", "key with no name"},
    {TABLE_STATS, BALLAST_ERROR_INVALID, "{0:{1:[{3:{2:{6:'a' 6:'b'}}}]}}", "repeats a field"},
    {PARTITIONS, BALLAST_ERROR_INVALID, "{0:[3*{1:['a']}]}", "3 partitions for 2 names"},
    {PARTITIONS, BALLAST_ERROR_INVALID, "{0:[{1:['a']} {}]}", "partition with no values"},
    {PARTITION_STATS, BALLAST_ERROR_INVALID, "{0:{1:<'a' [] 'b' [] 'c' []>}}", "for 2 names"},
};

START_TEST(a_well_formed_reply_can_still_be_refused)
{
    g_autoptr(Fake) fake = fake_new("%s", BAD_BODIES[_i].body);
    assert_refused(fake->client, BAD_BODIES[_i].question, BAD_BODIES[_i].code,
                   BAD_BODIES[_i].words);
}
END_TEST

static void lower_sequence_id(GByteArray *reply, gsize header_size)
{
    reply->data[header_size - 1]--;
}

static void rename_method(GByteArray *reply, gsize header_size G_GNUC_UNUSED)
{
    reply->data[AT_METHOD] = 's';
}

static void make_call(GByteArray *reply, gsize header_size G_GNUC_UNUSED)
{
    reply->data[AT_KIND] = KIND_CALL;
}

static void make_exception(GByteArray *reply, gsize header_size G_GNUC_UNUSED)
{
    reply->data[AT_KIND] = KIND_EXCEPTION;
}

static void make_tls_alert(GByteArray *reply, gsize header_size G_GNUC_UNUSED)
{
    g_byte_array_set_size(reply, 0);
    wire_append_number(reply, 0x15030300020250, 7);
}

static void use_unknown_type(GByteArray *reply, gsize header_size)
{
    reply->data[header_size] = 99;
}

static const struct {
    void (*tamper)(GByteArray *reply, gsize header_size);
    const gchar *words;
} TAMPERINGS[] = {
    {lower_sequence_id, "answers another call"},
    {rename_method, "answers another call"},
    {make_call, "another kind of message"},
    {make_tls_alert, "SASL or TLS"},
    {use_unknown_type, "malformed"},
};

START_TEST(a_wrong_envelope_is_invalid_and_the_client_goes_on)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[TABLE].reply);
    fake->tamper = TAMPERINGS[_i].tamper;
    assert_refused(fake->client, TABLE, BALLAST_ERROR_INVALID, TAMPERINGS[_i].words);
    fake->tamper = NULL;
    assert_answered(fake->client, TABLE);
    fake_assert_call(fake, 1, SAMPLES[TABLE].method, SAMPLES[TABLE].arguments);
}
END_TEST

START_TEST(an_undeclared_exception_is_a_failure)
{
    g_autoptr(Fake) fake = fake_new("{1:'no such method' 2:1i}");
    fake->tamper = make_exception;
    assert_refused(fake->client, TABLE, BALLAST_ERROR_FAILED, "no such method");
}
END_TEST

static GBytes *fail_with(gpointer cause, GBytes *call G_GNUC_UNUSED, GError **error)
{
    if (cause != NULL)
        g_propagate_error(error, g_error_copy(cause));
    return NULL;
}

START_TEST(a_failure_of_the_host_reaches_the_caller)
{
    g_autoptr(GError) ours = g_error_new(BALLAST_ERROR, BALLAST_ERROR_TIMEOUT, "too slow");
    g_autoptr(GError) other = g_error_new(G_FILE_ERROR, G_FILE_ERROR_EXIST, "no ticket");
    g_autoptr(BallastMetastore) slow = ballast_metastore_new_hosted(fail_with, ours, NO_DEADLINE);
    g_autoptr(BallastMetastore) lost = ballast_metastore_new_hosted(fail_with, other, NO_DEADLINE);
    g_autoptr(BallastMetastore) mute = ballast_metastore_new_hosted(fail_with, NULL, NO_DEADLINE);
    assert_refused(slow, TABLE, BALLAST_ERROR_TIMEOUT, "too slow");
    assert_refused(lost, TABLE, BALLAST_ERROR_FAILED, "no ticket");
    assert_refused(mute, TABLE, BALLAST_ERROR_FAILED, "no reply");
}
END_TEST

START_TEST(after_the_deadline_nothing_is_asked)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[TABLE].reply);
    g_autoptr(BallastMetastore) late =
        ballast_metastore_new_hosted(fake_exchange, fake, g_get_monotonic_time());
    assert_refused(late, TABLE, BALLAST_ERROR_TIMEOUT, "run out");
    ck_assert_uint_eq(fake->calls->len, 0);
}
END_TEST

START_TEST(a_failed_batch_fails_the_whole_result)
{
    g_autoptr(Fake) fake = fake_new("%s", SAMPLES[PARTITIONS].reply);
    fake_then(fake, "{2:{1:'dropped meanwhile'}}");
    g_autoptr(GPtrArray) names = names_new(3 * BALLAST_METASTORE_BATCH);
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(ballast_metastore_get_partitions(fake->client, "db", "t", names, &error));
    assert_error(error, BALLAST_ERROR_NOT_FOUND, "dropped meanwhile");
    ck_assert_uint_eq(fake->calls->len, 2);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_reply_cut_at_any_offset_is_invalid, 0, QUESTIONS);
    tcase_add_loop_test(tests, a_mutated_reply_gives_a_result_or_an_error, 0, QUESTIONS);
    tcase_add_loop_test(tests, a_reply_with_no_result_is_invalid, 0, QUESTIONS);
    tcase_add_loop_test(tests, declared_exceptions_keep_their_meaning_and_the_client_goes_on, 0,
                        QUESTIONS);
    tcase_add_loop_test(tests, a_well_formed_reply_can_still_be_refused, 0,
                        G_N_ELEMENTS(BAD_BODIES));
    tcase_add_loop_test(tests, a_wrong_envelope_is_invalid_and_the_client_goes_on, 0,
                        G_N_ELEMENTS(TAMPERINGS));
    tcase_add_test(tests, an_undeclared_exception_is_a_failure);
    tcase_add_test(tests, a_failure_of_the_host_reaches_the_caller);
    tcase_add_test(tests, after_the_deadline_nothing_is_asked);
    tcase_add_test(tests, a_failed_batch_fails_the_whole_result);
}
