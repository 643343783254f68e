/* `ballast check` on the conf folder. */
#include "installation.h"

#include <glib/gstdio.h>

#define RIGHT TEZ PRE_HOOK OPTIONAL_HOOKS
#define AUTHORIZATION "hive.security.authorization."
#define PRE(value) SITE(TEZ OPTIONAL_HOOKS PROPERTY("hive.exec.pre.hooks", value))

/* hive-site.xml, the findings, and words that they must have. */
static const gchar *const sites[][3] = {
    {SITE(RIGHT), "", "The engine is Tez"},
    {"\xef\xbb\xbf<?xml version='1.0'?>\r\n<?xml-stylesheet href='c.xsl'?>\r\n" PRE(
         "\r\n  a.B ,\r\n\t" HOOK " ,c.D,\r\n"),
     "", "pre.hooks names"},
    {PRE("<![CDATA[a.B,]]>ballast.hive.<!-- c.D -->Ballast&#72;ook"), "", "pre.hooks names"},
    {SITE(TEZ OPTIONAL_HOOKS "<property name='hive.exec.pre.hooks' value='" HOOK "'/>"), "",
     "pre.hooks names"},
    {SITE(RIGHT PROPERTY("ours", "a.B," HOOK) PROPERTY("hive.exec.pre.hooks", "${ours}")), "",
     "pre.hooks names"},
    {SITE(RIGHT PROPERTY("a", "${b}${a}") PROPERTY("b", "${a}")), "", "pre.hooks names"},
    {SITE(RIGHT PROPERTY("hive.exec.pre.hooks", "")), "", "pre.hooks names"},
    {PRE("com.ballastpoint.AuditHook," HOOK), "", "pre.hooks names"},
    {SITE(TEZ OPTIONAL_HOOKS "<!--" PRE_HOOK "-->"), "fault:hook-missing", "is not set"},
    {SITE(RIGHT PROPERTY("hive.exec.pre.hooks", "a.B")), "fault:hook-missing", "hive-site.xml:7"},
    {SITE(RIGHT "<property>\n<name>hive.exec.pre.hooks</name><value>a.B</value></property>"),
     "fault:hook-missing", "hive-site.xml:7"},
    {PRE("ballast.hive.ballasthook"), "fault:hook-misspelt", "'ballast.hive.ballasthook'"},
    {PRE("balast.hive.BalastHok"), "fault:hook-misspelt", "write exactly " HOOK},
    {PRE("a.B " HOOK), "fault:hook-misspelt", "commas"},
    {PRE(HOOK ",org.apache.hive.BallastHook"), "fault:hook-misspelt", "org.apache"},
    {PRE(HOOK "," HOOK), "warning:hook-repeated", "2 times"},
    {SITE(RIGHT PROPERTY("hive.semantic.analyzer.hook", HOOK ",a.B")), "warning:hook-order",
     "last"},
    {SITE(TEZ PRE_HOOK), "note:hook-missing note:hook-missing note:hook-missing",
     "what really happened"},
    {SITE(RIGHT PROPERTY("hive.exec.post.hooks", "ballast.hive.BalastHook")), "fault:hook-misspelt",
     "post.hooks"},
    {SITE(PRE_HOOK OPTIONAL_HOOKS), "", "The engine is MapReduce"},
    {SITE(RIGHT PROPERTY("ballast.enabled", "False")), "note:mode", "does nothing"},
    {SITE(RIGHT PROPERTY("hive.execution.engine", "spark")), "fault:engine", "'spark'"},
    {SITE(RIGHT PROPERTY("hive.mapred.partitioner", "a.B")), "fault:partitioner", "'a.B'"},
    {SITE(RIGHT PROPERTY("hive.mapred.partitioner",
                         "org.apache.hadoop.hive.ql.io.DefaultHivePartitioner")),
     "", "Tez"},
    {SITE(RIGHT PROPERTY(" ballast.min.bytes\n", " 64MB ")), "", "ballast.min.bytes is 64MB"},
    {SITE(RIGHT PROPERTY(AUTHORIZATION "enabled", "TRUE")), "warning:whitelist",
     "confwhitelist.append"},
    {SITE(RIGHT PROPERTY(AUTHORIZATION "enabled", "true")
              PROPERTY(AUTHORIZATION "sqlstd.confwhitelist.append", "a|ballast\\..*")),
     "", "Tez"},
    {SITE(RIGHT PROPERTY("ballast.mode", "off")), "note:mode", "changes no plan"},
    {SITE(RIGHT PROPERTY("ballast.advice.silence", "static-key, Load-Bound")), "", "static-key"},
    {SITE(RIGHT PROPERTY("ballast.advice.silence", "statik-key")), "fault:setting", "'statik-key'"},
    {SITE(RIGHT PROPERTY("ballast.mode", "on")), "fault:setting", "advise"},
    {SITE(RIGHT PROPERTY("ballast.mdoe", "off") PROPERTY("Ballast.split", "off")),
     "fault:setting fault:setting", "ballast.mdoe"},
    {SITE(RIGHT "<xi:include href='more.xml'/>"), "warning:conf-include", "includes"},
    {SITE(RIGHT "<property><name>a</value></property>"), "fault:conf-malformed", "line 7"},
    {"<configuration>" RIGHT, "fault:conf-malformed", "configuration"},
    {"", "fault:conf-malformed", "empty"},
};

START_TEST(hive_site_is_read_as_hadoop_reads_it)
{
    write_text("conf/hive-site.xml", sites[_i][0]);
    assert_findings(USUAL_PLACES, sites[_i][1]);
    assert_has(last.out, sites[_i][2]);
}
END_TEST

START_TEST(hiveserver2_site_wins_unless_the_property_is_final)
{
    write_text("conf/hiveserver2-site.xml", SITE(PROPERTY("hive.exec.pre.hooks", "a.B")));
    assert_findings(USUAL_PLACES, "fault:hook-missing");
    assert_has(last.out, "hiveserver2-site.xml:2");
    write_text("conf/hive-site.xml",
               SITE(TEZ OPTIONAL_HOOKS "<property><final>true</final><value>" HOOK "</value>"
                                       "<name>hive.exec.pre.hooks</name></property>"));
    assert_findings(USUAL_PLACES, "");
}
END_TEST

START_TEST(a_move_that_is_turned_off_must_be_one)
{
    write_text("conf/hive-site.xml",
               SITE(RIGHT PROPERTY("ballast.moves.off", " Sort, skip-merge")));
    assert_findings(USUAL_PLACES, "");
    write_text("conf/hive-site.xml", SITE(RIGHT PROPERTY("ballast.moves.off", "sort,rout")));
    assert_findings(USUAL_PLACES, "fault:setting");
    assert_has(last.out, "'rout' is not a move");
    write_text("conf/hive-site.xml", SITE(RIGHT PROPERTY("ballast.moves.off", "lanes,Unsort")));
    assert_findings(USUAL_PLACES, "fault:setting");
    assert_has(last.out, "'unsort' is not a move any more: take it out of the list");
}
END_TEST

START_TEST(the_projects_snippet_needs_only_tez)
{
    g_autofree gchar *snippet = read_snippet("hive-site.xml");
    write_text("conf/hive-site.xml", snippet);
    write_text("conf/hiveserver2-site.xml", SITE(TEZ));
    ck_assert_int_eq(ballast("check " USUAL_PLACES), 0);
    assert_has(last.out, "0 faults, 0 warnings. The installation is right.");
}
END_TEST

START_TEST(a_conf_that_cannot_be_read_is_one_fault)
{
    assert_findings("--conf nowhere --aux auxlib", "fault:conf-missing");
    write_utf16("conf/hive-site.xml", SITE(RIGHT));
    assert_findings(USUAL_PLACES, "fault:conf-unreadable");
    assert_has(last.out, "UTF-16");
    ck_assert_int_eq(g_remove("conf/hive-log4j2.properties"), 0);
    assert_findings(USUAL_PLACES, "fault:conf-unreadable warning:log-unreadable");
}
END_TEST

START_TEST(the_terminal_gets_the_mend_and_no_control_character)
{
    write_text("conf/hive-site.xml", SITE(RIGHT PROPERTY("hive.execution.engine", "m\x1b[2Jr")));
    ck_assert_int_eq(ballast("check " USUAL_PLACES), 1);
    assert_has(last.out, "fault    hive.execution.engine is 'm\\x1b[2Jr'");
    assert_has(last.out, "Mend: At conf/hive-site.xml:7, set it to tez.");
}
END_TEST

#define APPENDER "appender.file.name = decisions\n"
#define LOGGER "logger.own.name = ballast.decisions\nlogger.own.appenderRef.a.ref = decisions\n"

static const gchar *const loggings[][3] = {
    {"loggers = a, own\nappenders=file,b\n" APPENDER LOGGER, "", "has the logger"},
    {"\xef\xbb\xbfloggers : a, \\\r\n   own \r\n" APPENDER LOGGER, "", "has the logger"},
    {"\xef\xbb\xbfloggers = a\r" APPENDER LOGGER, "warning:log-unlisted", "loggers = a, own"},
    {"appenders = profile\n" APPENDER LOGGER, "warning:log-unlisted", "appenders = profile, file"},
    {"# a \\\nloggers = a\n" APPENDER LOGGER, "warning:log-unlisted", "'loggers'"},
    {APPENDER " # " LOGGER, "warning:log-missing", "no logger"},
    {LOGGER, "warning:log-appender", "no appender"},
    {APPENDER LOGGER "logger.own.level = warn", "warning:log-level", "logger.own.level = INFO"},
};

START_TEST(logging_is_checked_as_log4j_reads_it)
{
    write_text("conf/hive-log4j2.properties", loggings[_i][0]);
    assert_findings(USUAL_PLACES, loggings[_i][1]);
    assert_has(last.out, loggings[_i][2]);
}
END_TEST

void add_tests(TCase *tests)
{
    use_installation(tests);
    tcase_add_loop_test(tests, hive_site_is_read_as_hadoop_reads_it, 0, G_N_ELEMENTS(sites));
    tcase_add_test(tests, hiveserver2_site_wins_unless_the_property_is_final);
    tcase_add_test(tests, a_move_that_is_turned_off_must_be_one);
    tcase_add_test(tests, the_projects_snippet_needs_only_tez);
    tcase_add_test(tests, a_conf_that_cannot_be_read_is_one_fault);
    tcase_add_test(tests, the_terminal_gets_the_mend_and_no_control_character);
    tcase_add_loop_test(tests, logging_is_checked_as_log4j_reads_it, 0, G_N_ELEMENTS(loggings));
}
