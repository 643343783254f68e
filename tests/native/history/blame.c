/* The traces that look like a user's error and are not. HistoryTest has real ones that are. */
#include "history/blame.h"
#include "suite.h"

#define FUNCTION "'org.apache.hadoop.hive.ql.udf.generic.GenericUDTFExplode.process'"
#define WRITER "'org.apache.hadoop.hive.ql.exec.FileSinkOperator.process'"

static const struct {
    const gchar *traces;
    gboolean users;
} CASES[] = {
    {"[{'methods':[" FUNCTION "," WRITER "]}]", TRUE},
    {"[{},{'methods':[" WRITER "]},{'methods':[" FUNCTION "]}]", TRUE},
    {"[{'methods':[" WRITER "," FUNCTION "]}]", FALSE},
    {"[{'methods':[" FUNCTION "," WRITER ",'ballast.task.Gate.process']}]", FALSE},
    {"[{'methods':[" FUNCTION "],'errors':['java.lang.OutOfMemoryError']}]", FALSE},
    {"[{'methods':['org.apache.tez.client.TezClient.start']}]", FALSE},
    {"[1,null,{'methods':[2]}]", FALSE},
    {"null", FALSE},
};

START_TEST(only_a_known_error_is_the_users)
{
    g_autoptr(json_object) traces = json_tokener_parse(CASES[_i].traces);
    ck_assert_int_eq(ballast_blame_is_users(traces), CASES[_i].users);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, only_a_known_error_is_the_users, 0, G_N_ELEMENTS(CASES));
}
