/* `ballast table`: its usage, and its reading of a scripted metastore. */
#include "../metastore/fake.h"
#include "cli/table/sizes.h"
#include "spawn.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

#define KEYED "{0:{1:{8:[{1:'p' 2:'string'}] 12:'EXTERNAL_TABLE'}}}"
#define COUNTS(bytes, files)                                                                       \
    "7:<'numRows' '5' 'totalSize' '" bytes "' 'numFiles' '" files                                  \
    "' 'COLUMN_STATS_ACCURATE' 'true'>"

/* The kernel accepts connections to it, and nobody answers them. */
static gint listen_silently(gchar **uri)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t length = sizeof address;
    gint fd = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert_int_eq(bind(fd, (struct sockaddr *)&address, length), 0);
    ck_assert_int_eq(listen(fd, 1), 0);
    ck_assert_int_eq(getsockname(fd, (struct sockaddr *)&address, &length), 0);
    *uri = g_strdup_printf("thrift://127.0.0.1:%d", ntohs(address.sin_port));
    return fd;
}

static const struct {
    const gchar *arguments;
    gint status;
    const gchar *words;
} REFUSALS[] = {
    {"", 2, "expected DB.TABLE"},
    {"events", 2, "such as default.events"},
    {"d.", 2, "expected DB.TABLE"},
    {"d.t d.u", 2, "unexpected argument 'd.u'"},
    {"d.t --metastore=", 2, "thrift://HOST:PORT"},
    {"d.t --min-bytes=much", 2, "--min-bytes=much"},
    {"d.t --split-bytes=0", 2, "--split-bytes"},
    {"d.t --timeout=0", 2, "--timeout"},
    {"d.t --silence=tiny", 2, "'tiny' is not a rule"},
    {"d.t --timeout=1 --json", 1, "d.t: "},
};

START_TEST(a_refusal_says_why)
{
    g_autofree gchar *uri = NULL;
    gint fd = listen_silently(&uri);
    g_autofree gchar *arguments =
        g_strdup_printf("table --metastore %s %s", uri, REFUSALS[_i].arguments);
    ck_assert_int_eq(ballast(arguments), REFUSALS[_i].status);
    ck_assert_str_eq(last.out, "");
    assert_has(last.err, REFUSALS[_i].words);
    close(fd);
}
END_TEST

START_TEST(there_is_no_default_metastore)
{
    ck_assert_int_eq(ballast("table d.t"), 2);
    assert_has(last.err, "expected --metastore");
}
END_TEST

START_TEST(partitions_without_a_size_are_counted_apart)
{
    g_autoptr(Fake) fake = fake_new(KEYED);
    fake_then(fake, "{0:['p=a' 'p=b' 'p=c']}");
    fake_then(fake,
              "{0:[{1:['a'] " COUNTS("100", "1") "} {1:['b']} {1:['c'] " COUNTS("900", "3") "}]}");
    g_autoptr(BallastSizes) sizes = ballast_sizes_new(fake->client, "d", "t", NULL);
    ck_assert_double_eq(sizes->bytes, 1000);
    ck_assert_uint_eq(sizes->unsized, 1);
    ck_assert_uint_eq(sizes->stale, 1);
    ck_assert_double_eq(sizes->file_bytes.most, 300);
    ck_assert_double_eq_tol(ballast_sizes_skew(sizes), 1.8, 1e-9);
    g_autofree gchar *largest = ballast_sizes_name(sizes, sizes->partitions->pdata[0]);
    ck_assert_str_eq(largest, "p=c");
}
END_TEST

START_TEST(batches_add_up)
{
    g_autoptr(Fake) fake = fake_new(KEYED);
    fake_then(fake, "{0:[600*'p=a']}");
    fake_then(fake, "{0:[300*{1:['a'] " COUNTS("10", "1") "}]}");
    g_autoptr(BallastSizes) sizes = ballast_sizes_new(fake->client, "d", "t", NULL);
    ck_assert_uint_eq(sizes->partitions->len, 600);
    ck_assert_double_eq(sizes->bytes, 6000);
}
END_TEST

START_TEST(values_must_match_the_keys)
{
    g_autoptr(Fake) fake = fake_new(KEYED);
    fake_then(fake, "{0:['p=a']}");
    fake_then(fake, "{0:[{1:['a' 'b']}]}");
    g_autoptr(GError) error = NULL;
    ck_assert_ptr_null(ballast_sizes_new(fake->client, "d", "t", &error));
    assert_error(error, BALLAST_ERROR_INVALID, "do not match");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_loop_test(tests, a_refusal_says_why, 0, G_N_ELEMENTS(REFUSALS));
    tcase_add_test(tests, there_is_no_default_metastore);
    tcase_add_test(tests, partitions_without_a_size_are_counted_apart);
    tcase_add_test(tests, batches_add_up);
    tcase_add_test(tests, values_must_match_the_keys);
}
