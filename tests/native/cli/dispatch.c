/* Help, version and exit statuses. */
#include <glib/gstdio.h>

#include "spawn.h"

START_TEST(help_lists_the_commands_and_each_has_its_own)
{
    ck_assert_int_eq(ballast("--help"), 0);
    assert_has(last.out, "  check ");
    assert_has(last.out, "  report ");
    ck_assert_int_eq(ballast("check --help"), 0);
    assert_has(last.out, "--conf=DIR");
    assert_has(last.out, "--json");
    ck_assert_int_eq(ballast("report -h"), 0);
    assert_has(last.out, "--html=FILE");
    assert_lacks(last.out, "--conf");
}
END_TEST

START_TEST(version_is_the_projects)
{
    ck_assert_int_eq(ballast("--version"), 0);
    ck_assert_str_eq(last.out, "ballast " BALLAST_VERSION "\n");
}
END_TEST

static const gchar *const misuses[][2] = {
    {"", "expected a command"},
    {"chekc --json", "unknown command 'chekc'"},
    {"--wrong", "--wrong"},
    {"check", "HIVE_CONF_DIR"},
    {"check --conf", "--conf"},
    {"check conf", "unexpected argument 'conf'"},
    {"report", "expected LOG..."},
    {"report --conf x log", "--conf"},
    {"verify", "--url"},
    {"verify --url thrift://a:1", "jdbc:hive2://"},
    {"table a.b --conf absent", "no hive-site.xml"},
};

START_TEST(misuse_is_status_2_and_says_why)
{
    ck_assert_int_eq(ballast(misuses[_i][0]), 2);
    ck_assert_str_eq(last.out, "");
    assert_has(last.err, misuses[_i][1]);
    assert_has(last.err, "--help");
}
END_TEST

START_TEST(output_that_is_lost_is_a_failure)
{
    ck_assert_int_eq(ballast("--version >/dev/full"), 1);
    assert_has(last.err, "cannot write");
}
END_TEST

/* As during an upgrade. The `java` here only prints its arguments. */
START_TEST(the_jar_beside_the_command_comes_before_hives)
{
    g_autofree gchar *command = NULL;
    gsize length = 0;
    ck_assert(g_file_get_contents(g_getenv("BALLAST_COMMAND"), &command, &length, NULL));
    write_bytes("new/bin/ballast", command, length);
    write_text("new/auxlib/ballast.jar", "");
    write_text("hive/auxlib/ballast.jar", "");
    write_text("jdk/java", "#!/bin/sh\necho \"$@\"\n");
    ck_assert(g_chmod("new/bin/ballast", 0755) == 0 && g_chmod("jdk/java", 0755) == 0);
    g_setenv("BALLAST_COMMAND", "new/bin/ballast", TRUE);
    g_setenv("HIVE_HOME", "hive", TRUE);
    g_setenv("PATH", "jdk", TRUE);
    ck_assert_int_eq(ballast("verify --url jdbc:hive2://"), 0);
    assert_has(last.out, "new/auxlib/ballast.jar");
}
END_TEST

void add_tests(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_test(tests, help_lists_the_commands_and_each_has_its_own);
    tcase_add_test(tests, version_is_the_projects);
    tcase_add_loop_test(tests, misuse_is_status_2_and_says_why, 0, G_N_ELEMENTS(misuses));
    tcase_add_test(tests, the_jar_beside_the_command_comes_before_hives);
    tcase_add_test(tests, output_that_is_lost_is_a_failure);
}
