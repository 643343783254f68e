/* `ballast report` reads logs as they are kept, and accounts for every line. */
#include "spawn.h"

#include <zlib.h>

#define DECISION "{\"version\":1,\"table\":\"db.t\",\"outcome\":\"applied\",\"new\":[{}]}"

static void append_gzip(const gchar *path, guint lines)
{
    gzFile file = gzopen(path, "ab");
    for (guint i = 0; i < lines; i++)
        gzprintf(file, "{\"version\":1,\"table\":\"t\",\"outcome\":\"advised\",\"rows\":%u}\n", i);
    ck_assert_int_eq(gzclose(file), Z_OK);
}

START_TEST(plain_gzipped_and_piped_logs_add_up)
{
    write_text("log", DECISION "\n");
    append_gzip("log.1", 3000);
    append_gzip("log.1", 2);
    append_gzip("log.2.gz", 30);
    ck_assert_int_eq(ballast("report --json log log.1 - <log.2.gz"), 0);
    assert_at("/files", "3");
    assert_at("/applied", "1");
    assert_at("/advised", "3032");
    assert_at("/skipped_lines", "0");
}
END_TEST

START_TEST(marks_and_line_ends_lose_nothing)
{
    write_text("log", "\xef\xbb\xbf" DECISION "\r\n\xef\xbb\xbf " DECISION " \r\n" DECISION);
    ck_assert_int_eq(ballast("report --json log"), 0);
    assert_at("/decisions", "3");
    assert_at("/skipped_lines", "0");
}
END_TEST

static const gchar *const skips[][2] = {
    {" \t\r\n", "blank"},
    {"{\"version\":1,\"tab", "cut"},
    {"{\"version\":1,\"table\":\"caf\xc3", "cut"},
    {"{\"version\":1,\"tab\n", "not-json"},
    {"{\"version\":2,\"hook\":\"analyzer\"}\n", "not-a-record"},
    {"INFO Ballast: spread it\n", "not-json"},
    {DECISION DECISION "\n", "not-json"},
    {"{\"version\":1,\"table\":\"caf\xe9\",\"outcome\":\"applied\"}\n", "not-utf8"},
    {"{\"version\":2,\"table\":\"t\",\"outcome\":\"applied\"}\n", "newer"},
    {"[1]\n", "not-a-record"},
    {"{\"table\":\"t\",\"outcome\":\"applied\"}\n", "not-a-record"},
    {"{\"version\":1,\"table\":7,\"outcome\":\"applied\"}\n", "not-a-record"},
    {"{\"version\":1,\"table\":\"t\",\"outcome\":\"maybe\"}\n", "not-a-record"},
};

START_TEST(a_skipped_line_has_its_reason_and_place)
{
    g_autofree gchar *log = g_strconcat(DECISION "\n", skips[_i][0], NULL);
    g_autofree gchar *first = g_strdup_printf("/skipped/%s/first", skips[_i][1]);
    write_text("a", log);
    write_text("b", DECISION "\n");
    ck_assert_int_eq(ballast("report --json a b"), 0);
    assert_at("/decisions", "2");
    assert_at("/skipped_lines", "1");
    assert_at(first, "a:2");
}
END_TEST

START_TEST(a_line_may_have_4_mb_and_no_more)
{
    gint limit = 4 << 20;
    g_autofree gchar *log =
        g_strdup_printf("%*s\n%*s\n" DECISION "\n", limit, DECISION, limit + 1, DECISION);
    write_text("log", log);
    ck_assert_int_eq(ballast("report log"), 0);
    assert_has(last.out, "Read 2 records from 1 file, and skipped 1 line.");
    assert_has(last.out, "1 line: longer than 4 MB (first at log:2).");
}
END_TEST

START_TEST(a_cut_gzip_gives_what_it_has_and_a_damaged_one_fails)
{
    append_gzip("log.gz", 5000);
    g_autofree gchar *bytes = NULL;
    gsize length;
    ck_assert(g_file_get_contents("log.gz", &bytes, &length, NULL));
    write_bytes("cut.gz", bytes, length / 2);
    ck_assert_int_eq(ballast("report --json cut.gz"), 0);
    ck_assert_double_eq_tol(ballast_json_number(last.json, "decisions"), 2500, 500);
    assert_has(at("/problems/0"), "cut.gz is a gzip file that is cut short");

    bytes[length - 6] ^= 1; /* in the checksum */
    write_bytes("damaged.gz", bytes, length);
    ck_assert_int_eq(ballast("report damaged.gz"), 1);
    assert_has(last.out, "damaged.gz is a damaged gzip file");
}
END_TEST

START_TEST(a_file_that_cannot_be_read_fails_but_the_rest_is_reported)
{
    write_utf16("windows", DECISION "\r\n");
    write_text("folder/log", DECISION "\n");
    ck_assert_int_eq(ballast("report --json windows missing folder folder/log"), 1);
    assert_has(at("/problems/0"), "windows is UTF-16");
    assert_has(at("/problems/1"), "missing cannot be opened");
    assert_has(at("/problems/2"), "folder cannot be read");
    assert_has(last.err, "3 files could not be read");
    assert_at("/decisions", "1");
    assert_at("/html", "ballast-report.html");
}
END_TEST

START_TEST(an_empty_log_is_fine_but_a_wrong_one_keeps_the_old_page)
{
    write_text("empty", "");
    ck_assert_int_eq(ballast("report empty"), 0);
    assert_has(last.out, "0 decisions");
    assert_has(last.out, "Wrote the page to ballast-report.html.");

    write_text("ballast-report.html", "old");
    write_text("hive.log", "INFO started\n");
    ck_assert_int_eq(ballast("report hive.log"), 1);
    assert_has(last.err, "no page was written");
    g_autofree gchar *page = read_text("ballast-report.html");
    ck_assert_str_eq(page, "old");
}
END_TEST

START_TEST(the_page_does_not_overwrite_a_log)
{
    write_text("a.jsonl", DECISION);
    write_text("b.jsonl", DECISION);
    ck_assert_int_eq(ballast("report --html *.jsonl"), 2);
    g_autofree gchar *log = read_text("a.jsonl");
    ck_assert_str_eq(log, DECISION);
    ck_assert_int_eq(ballast("report --html nowhere/page.html a.jsonl"), 1);
    assert_has(last.err, "cannot write nowhere/page.html");
    assert_lacks(last.out, "Wrote");
}
END_TEST

/* Hive wrote this one with the release at commit d7ec041. */
START_TEST(a_log_of_format_1_opens_whole)
{
    ck_assert_int_eq(ballast("report --json \"$BALLAST_STORED/log-1.jsonl\""), 0);
    assert_at("/skipped_lines", "0");
    assert_at("/decisions", "4");
    assert_at("/applied", "1");
    assert_at("/measured", "2");
    assert_at("/tables/0/table", "default.events");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, plain_gzipped_and_piped_logs_add_up);
    tcase_add_test(tests, marks_and_line_ends_lose_nothing);
    tcase_add_loop_test(tests, a_skipped_line_has_its_reason_and_place, 0, G_N_ELEMENTS(skips));
    tcase_add_test(tests, a_line_may_have_4_mb_and_no_more);
    tcase_add_test(tests, a_cut_gzip_gives_what_it_has_and_a_damaged_one_fails);
    tcase_add_test(tests, a_file_that_cannot_be_read_fails_but_the_rest_is_reported);
    tcase_add_test(tests, an_empty_log_is_fine_but_a_wrong_one_keeps_the_old_page);
    tcase_add_test(tests, the_page_does_not_overwrite_a_log);
    tcase_add_test(tests, a_log_of_format_1_opens_whole);
}
