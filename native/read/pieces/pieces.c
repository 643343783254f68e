#include "pieces.h"

#include "base/json.h"
#include "base/text.h"
#include "read/counters.h"
#include "read/expression.h"
#include "read/planners.h"
#include "safety.h"
#include "tail.h"

#define TEXT_TYPES "string|(var)?char.*"
#define UNMOVABLE "its ORDER, SORT or DISTRIBUTE BY cannot be moved to the ranges"

static const gchar *keep_between(BallastPieces *self, const BallastSyntax *syntax, gint from,
                                 gint before, GHashTable *aliases)
{
    return ballast_pieces_keep(self, ballast_syntax_between(syntax, from, before, aliases));
}

static gint find_start(const BallastSyntax *syntax)
{
    return ballast_syntax_find(syntax, 0, "KW_WITH KW_FROM KW_INSERT KW_DELETE KW_UPDATE");
}

static gint skip_spaces(const BallastSyntax *syntax, gint from, gint before)
{
    while (from < before && !*ballast_json_text_at(syntax->words, (guint)from))
        from++;
    return from;
}

/* The text between two tokens, without any brackets around all of it. It is about to become a
 * subquery, and Hive does not accept two pairs of brackets around one. */
static gchar *unbracket(const BallastSyntax *syntax, gint from, gint before, GHashTable *aliases)
{
    for (gint open = skip_spaces(syntax, from, before);
         open < before && g_str_equal(ballast_json_text_at(syntax->tokens, (guint)open), "LPAREN");
         open = skip_spaces(syntax, from, before)) {
        gint close = ballast_syntax_find(syntax, open + 1, "RPAREN");
        if (close >= before || skip_spaces(syntax, close + 1, before) < before)
            break;
        from = open + 1;
        before = close;
    }
    return ballast_syntax_between(syntax, from, before, aliases);
}

/* Of a column or a function in a key's expression; or NULL, if it or a part of it is not known. */
static const gchar *find_type(const BallastOrigin *origin, json_object *node)
{
    if (json_object_is_type(node, json_type_string))
        return ballast_definition_type_of(origin->scan->table, json_object_get_string(node));
    return ballast_json_number(node, "omitted") > 0 ? NULL : ballast_json_text(node, "type", NULL);
}

/* A new vector; or NULL unless all that the key is made from are known. */
static GStrv list_types(const BallastBranch *branch, guint key)
{
    g_autoptr(json_object) types = json_object_new_array();
    for (guint i = 0; i < branch->origins->len; i++) {
        const BallastOrigin *origin = ballast_branch_origin(branch, i);
        if (!ballast_json_at(origin->keys, key))
            return NULL;
        BALLAST_EACH (node, ballast_json_at(origin->keys, key)) {
            const gchar *type = find_type(origin, node);
            if (!type)
                return NULL;
            if (ballast_json_find(types, type) < 0)
                ballast_json_append_text(types, type);
        }
    }
    return branch->origins->len > 0 ? ballast_json_strv(types) : NULL;
}

static gboolean describe_keys(BallastPieces *self, const BallastReading *reading,
                              const BallastBranch *branch, const BallastNode *column_list)
{
    g_autoptr(json_object) written = json_object_new_array();
    BALLAST_CHILDREN (name, column_list, NULL)
        ballast_json_append_text(written, name->name);
    BALLAST_EACH (column, column_list ? NULL : ballast_json_get(branch->table, "columns"))
        ballast_json_append_text(written, ballast_field_name(column));
    for (guint key = 0; !column_list && key < branch->keys; key++)
        ballast_json_append_text(written, ballast_field_name(ballast_branch_key(branch, key)));
    for (guint key = 0; key < branch->keys; key++) {
        BallastKeyPiece piece = {0};
        gint column =
            ballast_json_find(written, ballast_field_name(ballast_branch_key(branch, key)));
        if (column >= 0 && (guint)column < g_strv_length(self->columns))
            piece.column = self->columns[column];
        /* Unchecked, even a sum of two ints may hold more bits than its type. */
        if (ballast_setting_is(reading->hive, "hive.vectorized.use.checked.expressions", "true"))
            piece.made_from = list_types(branch, key);
        g_array_append_val(self->keys, piece);
    }
    return ballast_json_length(written) == g_strv_length(self->columns);
}

/* Whether Hive casts each dynamic key to its partition column's type, or it has that already. */
static gboolean has_typed_keys(const BallastReading *reading, const BallastBranch *branch)
{
    gboolean typed = TRUE;
    guint first = (guint)MIN(ballast_json_number(branch->json, "first_key"), G_MAXINT32);
    for (guint key = 0; key < branch->keys; key++)
        typed &=
            g_str_equal(ballast_json_text_at(ballast_json_get(branch->json, "types"), first + key),
                        ballast_field_type(ballast_branch_key(branch, key)));
    return typed || (!ballast_hive_is_3(reading->hive) &&
                     ballast_setting_is(reading->hive,
                                        "hive.exec.dynamic.partition.type.conversion", "true"));
}

static const gchar *take_apart(BallastPieces *self, const BallastReading *reading,
                               const BallastBranch *branch, const BallastColumns *columns)
{
    const BallastSyntax *syntax = reading->syntax;
    const BallastNode *destination =
        ballast_node_at(ballast_node_child(syntax->root, "TOK_INSERT"), 0);
    const BallastNode *column_list = ballast_node_child(destination, "TOK_TABCOLNAME");
    gint body = ballast_syntax_find(syntax, find_start(syntax), "KW_FROM KW_INSERT");
    gint target = ballast_syntax_find(syntax, body, "KW_INSERT");
    gint select = destination->last + 1;
    if (target >= select || ballast_syntax_find(syntax, select, "KW_VALUES") < syntax->end)
        return "it has no SELECT";
    gint tail = ballast_syntax_find(syntax, select, "KW_ORDER KW_CLUSTER KW_DISTRIBUTE KW_SORT");
    g_autofree gchar *from = ballast_syntax_between(syntax, body, target, columns->aliases);
    g_autofree gchar *rest = unbracket(syntax, select, tail, columns->aliases);
    self->query = ballast_pieces_keep(self, g_strstrip(g_strconcat(from, " ", rest, NULL)));
    self->with = keep_between(self, syntax, find_start(syntax), body, columns->aliases);
    self->insert = keep_between(self, syntax, target, select, columns->aliases);
    self->columns = ballast_json_strv(columns->names);
    if (!describe_keys(self, reading, branch, column_list))
        return "its columns cannot be named";
    if (!ballast_tail_describe(self, syntax, branch, columns))
        return UNMOVABLE;
    gboolean none = self->tail->len == 0;
    return none != (tail == syntax->end) || (!none && column_list) ? UNMOVABLE : NULL;
}

static const gchar *check_text(const BallastReading *reading)
{
    if (reading->redacted)
        return "a hook redacts the statement";
    return reading->no_text;
}

static const gchar *check_insert(const BallastReading *reading, const BallastBranch *branch)
{
    guint clauses = 0;
    gboolean dynamic = FALSE;
    BALLAST_CHILDREN (clause, reading->syntax->root, "TOK_INSERT") {
        clauses++;
        dynamic |= ballast_clause_is_dynamic(clause);
    }
    if (!dynamic || !ballast_node_is(reading->syntax->root, "TOK_QUERY"))
        return "it is not a plain INSERT";
    if (clauses > 1)
        return "it has several branches already";
    return BALLAST_OR(branch->fixed, ballast_safety_check(reading, branch->table));
}

static void describe_sources(BallastPieces *self, const BallastReading *reading)
{
    g_autoptr(json_object) inputs = ballast_reading_inputs(reading);
    BALLAST_EACH (table, inputs) {
        self->prunes |= ballast_definition_is_partitioned(table);
        /* A default partition that it lacks now may be there when the plan is run. */
        self->reads_default |=
            ballast_fields_have_type(ballast_json_get(table, "keys"), TEXT_TYPES);
    }
}

/* Whether a part of an operator has a function or a constant that is a text, or a node that the
 * bridge left unread. */
static gboolean has_text_node(json_object *json)
{
    if (ballast_json_length(json) == 1 &&
        ballast_expression_calls(json, "BucketNumber")) /* the shuffle's own */
        return FALSE;
    const gchar *type = ballast_json_text(json, "type", NULL);
    gboolean has =
        ballast_json_is(json, "kind", "unread") || (type && ballast_text_matches(type, TEXT_TYPES));
    g_autofree const gchar **keys = ballast_json_keys(json);
    for (const gchar **key = keys; *key && !has; key++)
        has = has_text_node(ballast_json_get(json, *key));
    BALLAST_EACH (item, json)
        has = has || has_text_node(item);
    return has;
}

/* A text in any column counts, and not only in a key: a range's own SELECT lets Hive reuse vectors
 * that the whole statement would have kept. */
static void describe_buckets(BallastPieces *self, json_object *table, const GPtrArray *operators)
{
    self->bucketed = ballast_definition_buckets(table) > 0;
    BALLAST_OPERATORS (op, operators)
        self->makes_text = self->makes_text || (self->bucketed && has_text_node(op->json));
}

static const gchar *describe_insert(BallastPieces *self, const BallastReading *reading,
                                    const BallastBranch *branch)
{
    g_auto(BallastColumns) columns;
    const gchar *obstacle = ballast_columns_init(&columns, reading);
    if (obstacle)
        return obstacle;
    if (!has_typed_keys(reading, branch))
        return "without hive.exec.dynamic.partition.type.conversion, keys are not stored by their "
               "type";
    self->needs_cbo = !ballast_planners_agree(reading->syntax, branch);
    self->always_sorts = ballast_hive_sorts_always(reading->hive);
    describe_buckets(self, branch->table, branch->upstream);
    /* There, branches that write one table delete each other's files and statistics: HIVE-23114 and
     * HIVE-25918. */
    self->batches_only = ballast_hive_is_3(reading->hive);
    describe_sources(self, reading);
    self->counters = ballast_reading_describe_counters(reading);
    return take_apart(self, reading, branch, &columns);
}

BallastPieces *ballast_read_split_insert(const BallastReading *reading, const BallastBranch *branch)
{
    BallastPieces *self = ballast_pieces_new();
    const gchar *obstacle = BALLAST_OR(check_text(reading), check_insert(reading, branch));
    self->obstacle = BALLAST_OR(obstacle, describe_insert(self, reading, branch));
    return self;
}

static const gchar *describe_change(BallastPieces *self, const BallastReading *reading,
                                    json_object *table)
{
    const BallastSyntax *syntax = reading->syntax;
    if (!ballast_node_is(syntax->root, "TOK_DELETE_FROM TOK_UPDATE_TABLE"))
        return "it is not a plain DELETE or UPDATE";
    gint where = ballast_syntax_find(syntax, find_start(syntax), "KW_WHERE");
    self->counters = ballast_reading_describe_counters(reading);
    self->change = keep_between(self, syntax, find_start(syntax), where, NULL);
    self->where = keep_between(self, syntax, where + 1, syntax->end, NULL);
    return ballast_safety_check(reading, table);
}

BallastPieces *ballast_read_split_change(const BallastReading *reading, json_object *table,
                                         gdouble *bytes)
{
    BallastPieces *self = ballast_pieces_new();
    *bytes = 0;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    BALLAST_OPERATORS (scan, reading->graph->operators) {
        json_object *names = scan->table == table ? ballast_operator_get(scan, "partitions") : NULL;
        *bytes = names ? MAX(*bytes, ballast_json_number(scan->json, "bytes")) : *bytes;
        for (guint i = 0; i < ballast_json_length(names); i++) {
            gpointer name = (gpointer)ballast_json_text_at(names, i);
            if (g_hash_table_add(seen, name))
                g_ptr_array_add(self->partitions, name);
        }
    }
    BALLAST_EACH (field, ballast_json_get(table, "keys")) {
        BallastKeyPiece key = {.name = ballast_field_name(field),
                               .type = ballast_field_type(field),
                               .made_from = g_new0(gchar *, 1)};
        g_array_append_val(self->keys, key);
    }
    self->prunes = TRUE;
    describe_buckets(self, table, reading->graph->operators);
    self->obstacle = BALLAST_OR(check_text(reading), describe_change(self, reading, table));
    return self;
}
