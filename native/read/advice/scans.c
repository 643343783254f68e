#include "scans.h"

#include "base/json.h"
#include "base/text.h"
#include "read/expression.h"

BallastScan *ballast_scans_find(const BallastAdviceFacts *facts, const BallastOperator *op)
{
    if (!ballast_operator_is(op, "TableScanDesc") || !op->table)
        return NULL;
    for (guint i = 0; i < facts->scans->len; i++) {
        BallastScan *scan = facts->scans->pdata[i];
        if (g_str_equal(scan->label, ballast_json_text(op->json, "table", "")))
            return scan;
    }
    return NULL;
}

/* Whether rows meet a LIMIT before anything that needs them all. */
static gboolean reaches_limit(const BallastOperator *scan)
{
    g_autoptr(GPtrArray) reached = g_ptr_array_copy(scan->children, NULL, NULL);
    BALLAST_OPERATORS (op, reached) {
        if (ballast_operator_is(op, "LimitDesc"))
            return TRUE;
        BALLAST_OPERATORS (child, op->children) {
            if (!ballast_operator_is(op, "GroupByDesc") && !g_ptr_array_find(reached, child, NULL))
                g_ptr_array_add(reached, (gpointer)child);
        }
    }
    return ballast_json_flag(scan->work->job, "limited");
}

static gboolean is_added_by_join(json_object *condition)
{
    g_autoptr(json_object) arguments = ballast_expression_arguments(condition);
    BALLAST_EACH (argument, arguments) {
        if (ballast_json_is(ballast_expression_root(argument), "kind", "ExprNodeDynamicValueDesc"))
            return TRUE;
    }
    return ballast_expression_calls(condition, "OPNotNull");
}

/* A column = a constant, or IN a list of them. */
static void describe_equality(BallastScan *self, json_object *condition, json_object *table)
{
    g_autoptr(json_object) arguments = ballast_expression_arguments(condition);
    const gchar *column = NULL;
    gdouble constants = 0;
    BALLAST_EACH (argument, arguments) {
        constants += ballast_expression_is_constant(argument);
        column = column ? column : ballast_expression_column(argument);
    }
    if (!ballast_expression_calls(condition, "OPEqual OPEqualNS In") || !column ||
        constants + 1 != ballast_json_length(arguments))
        return;
    BallastEquality equality = {
        column, BALLAST_OR(ballast_definition_type_of(table, column), ""),
        constants + ballast_json_count(ballast_expression_root(condition), "omitted")};
    g_array_append_val(self->equalities, equality);
}

static void describe_filters(BallastScan *self, const BallastOperator *scan)
{
    const BallastOperator *next =
        scan->children->len == 1 ? ballast_operator_at(scan->children, 0) : NULL;
    g_autoptr(json_object) conditions =
        next && ballast_operator_is(next, "FilterDesc")
            ? ballast_expression_conditions(ballast_operator_get(next, "predicate"))
            : NULL;
    g_autoptr(json_object) columns = json_object_new_array();
    BALLAST_EACH (condition, conditions) {
        describe_equality(self, condition, scan->table);
        self->filtered |= !is_added_by_join(condition);
        ballast_expression_list_columns(condition, columns);
    }
    ballast_expression_list_columns(ballast_operator_get(scan, "predicate"), columns);
    BALLAST_EACH (key, ballast_json_get(scan->table, "keys"))
        self->filters_keys |= ballast_json_find(columns, ballast_field_name(key)) >= 0;
}

static void describe_layout(BallastScan *self, json_object *table)
{
    self->db = ballast_json_text(table, "db", "");
    self->name = ballast_json_text(table, "name", "");
    self->direct = ballast_json_flag(table, "direct") &&
                   !ballast_json_flag(table, "storage_handler") &&
                   !ballast_json_is(table, "type", "MATERIALIZED_VIEW");
    self->temporary = ballast_json_flag(table, "temporary");
    self->external = ballast_json_is(table, "type", "EXTERNAL_TABLE");
    self->columnar = ballast_definition_is_columnar(table);
    self->partitions = ballast_json_count(table, "partitions_read");
    json_object *key = ballast_json_at(ballast_json_get(table, "keys"), 0);
    self->partitioned = key != NULL;
    self->key = ballast_field_name(key);
    self->key_type = ballast_field_type(key);
    self->buckets = ballast_json_number(table, "buckets");
    self->bucketing_version = ballast_json_number(table, "bucketing_version");
    json_object *columns = ballast_json_get(table, "bucket_columns");
    for (guint i = 0; i < ballast_json_length(columns); i++)
        g_ptr_array_add(self->bucket_columns, (gpointer)ballast_json_text_at(columns, i));
}

gdouble ballast_scan_recorded_bytes(const BallastOperator *scan)
{
    gdouble bytes = ballast_json_number(scan->table, "recorded_bytes");
    return bytes > 0 ? bytes : ballast_json_number(scan->json, "guessed_bytes");
}

static void describe_scan(BallastScan *self, const BallastOperator *scan)
{
    json_object *table = scan->table;
    json_object *needed = ballast_operator_get(scan, "needed");
    gdouble columns = MAX(ballast_json_length(ballast_json_get(table, "columns")), 1);
    self->label = ballast_json_text(scan->json, "table", "");
    self->alias = ballast_json_text(scan->json, "alias", NULL);
    self->bytes = ballast_json_round(ballast_scan_recorded_bytes(scan));
    self->rows = ballast_operator_get(scan, "guessed_rows")
                     ? ballast_json_count(scan->json, "guessed_rows")
                     : ballast_json_round(ballast_definition_number(table, "numRows"));
    self->column_share = needed ? ballast_json_length(needed) / columns : 1;
    self->stops_early = reaches_limit(scan);
    describe_layout(self, table);
    describe_filters(self, scan);
}

void ballast_scans_describe(BallastAdviceFacts *facts, const BallastGraph *graph)
{
    BALLAST_OPERATORS (op, graph->operators) {
        if (!ballast_operator_is(op, "TableScanDesc") || !op->table ||
            ballast_json_flag(op->table, "dummy") || ballast_json_flag(op->json, "metadata_only"))
            continue;
        BallastScan *scan = ballast_scans_find(facts, op);
        /* MapReduce repeats a scan, under one alias, in the alternatives of a join. */
        if (scan && (ballast_json_is(op->work->job, "engine", "tez") ||
                     !ballast_json_is(op->json, "alias", scan->alias)))
            scan->repeated = TRUE;
        if (!scan) {
            scan = ballast_advice_facts_add_scan(facts);
            describe_scan(scan, op);
        }
        /* A join prunes its partitions while the job runs. */
        scan->filters_keys |= ballast_json_flag(op->work->json, "pruned_later");
    }
}
