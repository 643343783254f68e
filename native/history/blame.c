#include "blame.h"

#include <string.h>

#define HIVE "org.apache.hadoop.hive.ql."

/*
 * Prefixes of the methods that do the same work under every plan, so that an error in one is not
 * Ballast's doing.
 */
static const gchar *const USERS_WORK[] = {
    /* Functions, constraints and scripts. */
    HIVE "udf.",
    HIVE "exec.ExprNodeGenericFuncEvaluator.",
    HIVE "exec.vector.expressions.",
    HIVE "exec.vector.udf.",
    HIVE "exec.ScriptOperator.",
    /* Reading the input. */
    HIVE "io.HiveInputFormat.",
    HIVE "io.HiveContextAwareRecordReader.",
    HIVE "exec.MapOperator.process",
    HIVE "exec.vector.VectorMapOperator.process",
    /* The limit on a statement's partitions, in Hive 4 and in Hive 3. */
    HIVE "exec.Utilities.validateDynPartitionCount",
    HIVE "metadata.Hive.getValidPartitionsInPath",
};

static gboolean is_users_work(const gchar *method)
{
    gboolean users = FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(USERS_WORK); i++)
        users |= g_str_has_prefix(method, USERS_WORK[i]);
    return users;
}

/*
 * Whether one stack trace shows the statement's own error. It does not if memory ran out or
 * Ballast's code is on the stack: a move may have taken the memory that a function then lacked, or
 * spoilt a row that it passed on. Methods outside the innermost operator are ignored, since a table
 * function, for one, calls the writer.
 */
static gboolean is_users(json_object *trace)
{
    json_object *methods = ballast_json_get(trace, "methods");
    gboolean users = FALSE;
    gboolean innermost = TRUE;
    for (guint i = 0; i < ballast_json_length(methods); i++) {
        const gchar *method = ballast_json_text_at(methods, i);
        if (g_str_has_prefix(method, "ballast.task."))
            return FALSE;
        users |= innermost && is_users_work(method);
        innermost &= !strstr(method, "Operator.");
    }
    return users &&
           ballast_json_find(ballast_json_get(trace, "errors"), "java.lang.OutOfMemoryError") < 0;
}

gboolean ballast_blame_is_users(json_object *traces)
{
    gboolean users = FALSE;
    BALLAST_EACH (trace, traces)
        users |= is_users(trace);
    return users;
}

gboolean ballast_blame_is_per_node(json_object *traces)
{
    gboolean found = FALSE;
    BALLAST_EACH (trace, traces)
        found |= ballast_json_find(ballast_json_get(trace, "errors"), "[Error 20004]") >= 0;
    return found;
}
