#include "advice.h"

#include "base/json.h"
#include "base/text.h"
#include "clauses.h"
#include "read/expression.h"
#include "scans.h"

static void describe_settings(BallastAdviceFacts *facts, json_object *hive)
{
    facts->split_bytes = ballast_json_round(
        ballast_setting_number(hive, "mapreduce.input.fileinputformat.split.maxsize", 0));
    g_autofree const gchar **names = ballast_json_keys(ballast_json_get(hive, "settings"));
    for (const gchar **name = names; *name; name++)
        ballast_session_set(&facts->session, *name, ballast_setting_text(hive, *name));
}

json_object *ballast_read_only_target(const BallastReading *reading)
{
    g_autoptr(GPtrArray) sinks = ballast_reading_static_sinks(reading);
    BALLAST_OPERATORS (sink, sinks) {
        if (sink->table != ballast_operator_at(sinks, 0)->table)
            return NULL;
    }
    return sinks->len > 0 ? ballast_operator_at(sinks, 0)->table : NULL;
}

/* Whether every row that is read is written. */
static gboolean copies_into(const BallastReading *reading, json_object *table)
{
    g_autoptr(GPtrArray) all = ballast_reading_static_sinks(reading);
    g_autoptr(GPtrArray) sinks = g_ptr_array_new();
    BALLAST_OPERATORS (sink, all) {
        if (sink->table == table)
            g_ptr_array_add(sinks, (gpointer)sink);
    }
    g_autoptr(GPtrArray) upstream = ballast_graph_upstream(reading->graph, sinks);
    BALLAST_OPERATORS (op, upstream) {
        if (!ballast_operator_is(
                op, "TableScanDesc SelectDesc ReduceSinkDesc UnionDesc FileSinkDesc") ||
            ballast_json_flag(op->json, "limited"))
            return FALSE;
    }
    return sinks->len > 0;
}

/* The most MapReduce jobs that become ready at the same moment. */
static gdouble count_independent_stages(json_object *tasks)
{
    g_autoptr(GHashTable) counts = g_hash_table_new(g_str_hash, g_str_equal);
    guint most = 0;
    BALLAST_EACH (task, tasks) {
        json_object *parents = ballast_json_get(task, "parents");
        const gchar *after = ballast_json_flag(task, "root") ? "the start"
                             : ballast_json_length(parents) == 1
                                 ? json_object_get_string(ballast_json_at(parents, 0))
                                 : NULL;
        if (!after || !ballast_json_flag(task, "mapreduce"))
            continue;
        guint count = GPOINTER_TO_UINT(g_hash_table_lookup(counts, after)) + 1;
        g_hash_table_insert(counts, (gpointer)after, GUINT_TO_POINTER(count));
        most = MAX(most, count);
    }
    return most;
}

/*
 * The value of a key that is a constant. NULL unless it is sure to name the same folder when it is
 * written as a static key.
 */
static const gchar *read_constant(json_object *key, const gchar *type)
{
    json_object *node = ballast_expression_root(key);
    const gchar *value = ballast_json_text(node, "value", "");
    const gchar *form = g_str_equal(type, "string")     ? ".+"
                        : g_str_equal(type, "date")     ? "\\d{4}-\\d\\d-\\d\\d"
                        : g_str_has_suffix(type, "int") ? "0|-?[1-9]\\d*"
                                                        : NULL;
    return form && ballast_expression_is_constant(key) && ballast_text_matches(value, form) &&
                   ballast_text_matches(ballast_json_text(node, "type", ""), "string|date|\\w*int")
               ? value
               : NULL;
}

/* The values of the leading dynamic keys that the compiler has folded to constants. */
static void list_constant_keys(GPtrArray *values, const BallastReading *reading,
                               const BallastBranch *branch)
{
    /* An outer join turns a constant into NULL, and a trace does not show that. */
    BALLAST_OPERATORS (op, branch->upstream) {
        if (ballast_json_flag(op->json, "outer"))
            return;
    }
    for (guint key = 0; key < branch->keys && branch->origins->len > 0; key++) {
        const gchar *type = ballast_field_type(ballast_branch_key(branch, key));
        const gchar *value = NULL;
        for (guint i = 0; i < branch->origins->len; i++) {
            const gchar *own =
                read_constant(ballast_json_at(ballast_branch_origin(branch, i)->keys, key), type);
            if (!own || (value && !g_str_equal(own, value)))
                return;
            value = own;
        }
        if (g_strcmp0(value,
                      ballast_setting_text(reading->hive, "hive.exec.default.partition.name")) == 0)
            return;
        g_ptr_array_add(values, (gpointer)value);
    }
}

static void describe_text(BallastAdviceFacts *facts, const BallastReading *reading,
                          json_object *target, const BallastBranch *branch)
{
    g_auto(BallastLine) text;
    ballast_line_init(&text, reading, facts);
    for (guint i = 0; i < facts->scans->len; i++)
        ballast_clauses_reference(facts->scans->pdata[i], &text);
    g_autofree gchar *label = ballast_definition_label(target);
    const BallastNode *clause = target ? ballast_syntax_clause_of(reading->syntax, label) : NULL;
    const BallastScan *scan = facts->scans->len == 1 ? facts->scans->pdata[0] : NULL;
    json_object *only =
        scan ? ballast_json_get(ballast_json_get(reading->request, "tables"), scan->label) : NULL;
    ballast_clauses_query(&facts->query, &text);
    ballast_clauses_select(&facts->select, &text, clause, only);
    ballast_clauses_random(facts, &text, clause);
    if (branch && !ballast_clauses_read_clock(reading->syntax)) {
        list_constant_keys(facts->constant_keys, reading, branch);
        facts->appends = ballast_node_is(ballast_node_at(clause, 0), "TOK_INSERT_INTO");
    }
}

BallastAdviceFacts *ballast_read_advice(const BallastReading *reading, json_object *target,
                                        const BallastBranch *branch)
{
    BallastAdviceFacts *facts = ballast_advice_facts_new();
    describe_settings(facts, reading->hive);
    ballast_scans_describe(facts, reading->graph);
    ballast_joins_describe(facts, reading->graph);
    facts->independent_stages =
        count_independent_stages(ballast_json_get(reading->graph->json, "tasks"));
    if (target) {
        facts->target.present = TRUE;
        facts->target.copies = copies_into(reading, target);
        facts->target.columnar = ballast_definition_is_columnar(target);
        BALLAST_EACH (column, ballast_json_get(target, "columns"))
            g_ptr_array_add(facts->target.columns, (gpointer)ballast_field_name(column));
    }
    if (!reading->no_text)
        describe_text(facts, reading, target, branch);
    return facts;
}

/* Returns whether a partition key is among the columns too. */
static gboolean describe_create(BallastCreate *create, const BallastLine *text)
{
    const BallastNode *root = text->syntax->root;
    const BallastNode *list = ballast_node_child(root, "TOK_TABCOLLIST");
    BALLAST_BELOW (key, ballast_node_child(root, "TOK_TABLEPARTCOLS"), "TOK_TABCOL")
        g_ptr_array_add(create->keys, (gpointer)ballast_node_name(ballast_node_at(key, 0)));
    create->list.span = ballast_line_span(text, ballast_node_at(list, 0), ballast_node_last(list));
    gboolean repeats = FALSE;
    BALLAST_CHILDREN (column, list, NULL) {
        gboolean constraint = !ballast_node_is(column, "TOK_TABCOL");
        const gchar *name = constraint ? "" : ballast_node_name(ballast_node_at(column, 0));
        BallastListItem item = {name, ballast_line_span(text, column, column), FALSE};
        g_array_append_val(create->list.items, item);
        repeats |= ballast_names_find(create->keys, name) >= 0;
        BALLAST_BELOW (identifier, constraint ? column : NULL, "Identifier")
            g_ptr_array_add(create->used, (gpointer)identifier->name);
    }
    BALLAST_CHILDREN (clause, root, "TOK_ALTERTABLE_BUCKETS TOK_TABLESKEWED") {
        BALLAST_BELOW (identifier, clause, "Identifier")
            g_ptr_array_add(create->used, (gpointer)identifier->name);
    }
    return repeats;
}

/* If the clause needs a setting that the session lacks, returns its table's name as new text. */
static gchar *describe_partition_spec(BallastAdviceFacts *facts, const BallastReading *reading,
                                      const BallastNode *clause)
{
    gboolean off = facts->session.forbids_dynamic;
    const BallastNode *target = ballast_clause_target(clause);
    const BallastNode *keys = ballast_node_child(target, "TOK_PARTSPEC");
    g_autofree gchar *label = ballast_syntax_table(reading->syntax, ballast_node_at(target, 0));
    guint given = 0;
    BALLAST_CHILDREN (key, keys, NULL)
        given += key->count > 1;
    gboolean fails =
        keys ? off || (given == 0 && facts->session.strict)
             : off &&
                   ballast_json_find(ballast_json_get(reading->request, "partitioned"), label) >= 0;
    if (!fails || !ballast_clause_is_dynamic(clause))
        return NULL;
    facts->partition_spec =
        (BallastPartitionSpec){.present = TRUE, .written = keys != NULL, .static_keys = given};
    return g_steal_pointer(&label);
}

gchar *ballast_read_failure(BallastAdviceFacts *facts, const BallastReading *reading)
{
    const BallastSyntax *syntax = reading->syntax;
    if (reading->no_text)
        return NULL;
    describe_settings(facts, reading->hive);
    g_auto(BallastLine) text;
    ballast_line_init(&text, reading, facts);
    if (ballast_node_is(syntax->root, "TOK_CREATETABLE"))
        return describe_create(&facts->create, &text)
                   ? ballast_syntax_table(syntax, ballast_node_at(syntax->root, 0))
                   : NULL;
    gchar *label = NULL;
    BALLAST_CHILDREN (clause, syntax->root, "TOK_INSERT")
        label = label ? label : describe_partition_spec(facts, reading, clause);
    return label;
}
