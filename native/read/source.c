#include "source.h"

#include "base/json.h"
#include "base/text.h"
#include "definition.h"
#include "expression.h"
#include "widths.h"

#define MAX_CASTS 20

BallastValues ballast_source_values(const BallastOperator *op, const gchar *column)
{
    json_object *known = ballast_json_get(ballast_operator_get(op, "statistics"), column);
    return (BallastValues){MAX(json_object_get_double(ballast_json_at(known, 0)), 0),
                           MAX(json_object_get_double(ballast_json_at(known, 1)), 0)};
}

static json_object *argument_of(json_object *expression, guint place)
{
    g_autoptr(json_object) arguments = ballast_expression_arguments(expression);
    return json_object_get(ballast_json_at(arguments, place));
}

static const gchar *type_of(json_object *expression, json_object *table)
{
    const gchar *column = ballast_expression_column(expression);
    const gchar *type = column ? ballast_definition_type_of(table, column) : NULL;
    return type ? type : ballast_json_text(ballast_expression_root(expression), "type", "");
}

/* Returns the key without the casts around it, since Hive casts a key to its partition column's
 * type. Clears `lossless` if a cast may make two values equal. */
static json_object *strip_casts(json_object *key, json_object *table, gboolean *lossless)
{
    json_object *inner = json_object_get(key);
    for (guint casts = 0; casts < MAX_CASTS && ballast_expression_is_cast(inner); casts++) {
        g_autoptr(json_object) cast = inner;
        inner = argument_of(cast, 0);
        *lossless &= g_str_equal(type_of(cast, table), "string") ||
                     g_str_has_suffix(type_of(inner, table), "int");
    }
    return inner;
}

/* The constant in floor(column / constant) or ceil(column / constant), or else 0. */
static gdouble find_step(json_object *key, json_object *table)
{
    g_autoptr(json_object) quotient = argument_of(key, 0);
    if (!ballast_expression_calls(key, "Floor Ceil") ||
        !ballast_expression_calls(quotient, "OPDivide"))
        return 0;
    g_autoptr(json_object) dividend = argument_of(quotient, 0);
    g_autoptr(json_object) divisor = argument_of(quotient, 1);
    g_autoptr(json_object) column =
        ballast_expression_is_cast(dividend) && g_str_equal(type_of(dividend, table), "double")
            ? argument_of(dividend, 0)
            : json_object_get(dividend);
    return ballast_expression_column(column) && ballast_expression_is_constant(divisor)
               ? ballast_json_number(ballast_expression_root(divisor), "value")
               : 0;
}

static BallastTrace describe_key(json_object *key, json_object *columns, json_object *table)
{
    gboolean lossless = TRUE;
    g_autoptr(json_object) inner = strip_casts(key, table, &lossless);
    g_autoptr(json_object) own = json_object_new_array();
    ballast_expression_list_columns(key, own);
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(gint));
    BALLAST_EACH (name, own)
        g_array_append_vals(places,
                            &(gint){ballast_json_find(columns, json_object_get_string(name))}, 1);
    return ballast_trace_new(places, ballast_json_length(columns),
                             lossless && ballast_expression_column(inner), find_step(inner, table));
}

/* Whether a filter drops rows that the scan reads. Two kinds do not count: a filter on partition
 * columns, which pruning has applied, and the IS NOT NULL that Hive adds for a join. */
static gboolean is_filtered(const BallastOrigin *origin)
{
    g_autoptr(json_object) columns = json_object_new_array();
    BALLAST_EACH (filter, origin->filters) {
        if (origin->relation == BALLAST_RELATION_SAME ||
            !ballast_expression_calls(filter, "OPNotNull"))
            ballast_expression_list_columns(filter, columns);
    }
    BALLAST_EACH (name, columns) {
        if (ballast_fields_find(ballast_json_get(origin->scan->table, "keys"),
                                json_object_get_string(name)) < 0)
            return TRUE;
    }
    return origin->other_filters;
}

/* `values` counts the distinct values, with NULL as one. It is known only for an unpartitioned
 * table whose statistics are current. */
static BallastColumn describe_column(const BallastOperator *scan, const gchar *name)
{
    BallastValues known = ballast_source_values(scan, name);
    gboolean current = !ballast_definition_is_partitioned(scan->table) &&
                       ballast_definition_has_current_statistics(scan->table, name);
    return (BallastColumn){
        .name = name,
        .type = BALLAST_OR(ballast_definition_type_of(scan->table, name), ""),
        .partition = ballast_fields_find(ballast_json_get(scan->table, "keys"), name),
        .values = current ? ballast_json_round(known.distinct + (known.nulls > 0)) : 0,
    };
}

static const gchar *find_doubt(const BallastOrigin *origin, gboolean pruned_later)
{
    if (pruned_later)
        return "a join chooses the source's partitions while the job runs";
    if (origin->multiplied)
        return "a join or a lateral view may drop rows, or repeat them";
    return origin->other_filters ? "a filter or a LIMIT drops rows that Ballast cannot tell" : NULL;
}

void ballast_source_describe(BallastSource *self, const BallastOrigin *origin,
                             const BallastGraph *graph)
{
    const BallastOperator *scan = origin->scan;
    json_object *table = scan->table;
    self->db = ballast_json_text(table, "db", "");
    self->table = ballast_json_text(table, "name", "");
    self->temporary = ballast_json_flag(table, "temporary") || ballast_json_flag(table, "dummy");
    self->bytes = ballast_json_count(scan->json, "bytes");
    self->rows = ballast_json_count(scan->json, "guessed_rows");
    self->texts = ballast_texts_read(scan);
    self->texts.bytes = ballast_json_round(self->texts.bytes);
    self->analyzed_bytes = ballast_json_round(ballast_definition_number(table, "totalSize"));
    self->relation = origin->relation;
    self->pruned_later = ballast_json_flag(scan->work->json, "pruned_later");
    self->filtered = is_filtered(origin) || self->pruned_later;
    self->most_rows = ballast_json_round(origin->most_rows);
    self->doubt = find_doubt(origin, self->pruned_later);
    self->partitioned = ballast_definition_is_partitioned(table);
    json_object *partitions = self->partitioned ? ballast_operator_get(scan, "partitions") : NULL;
    for (guint i = 0; i < ballast_json_length(partitions); i++) {
        if (*ballast_json_text_at(partitions, i))
            g_ptr_array_add(self->partitions, (gpointer)ballast_json_text_at(partitions, i));
    }
    g_autoptr(json_object) names = ballast_origin_columns(origin, FALSE);
    for (guint i = 0; i < MIN(ballast_json_length(names), BALLAST_MAX_COLUMNS); i++) {
        BallastColumn column =
            describe_column(scan, ballast_graph_keep(graph, "%s", ballast_json_text_at(names, i)));
        g_array_append_val(self->columns, column);
    }
    BALLAST_EACH (key, origin->keys) {
        if (key && key_at.index < BALLAST_MAX_KEYS)
            self->traces[key_at.index] = describe_key(key, names, table);
    }
}
