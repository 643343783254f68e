#include "clauses.h"

#include "base/json.h"
#include "base/text.h"

#define RANDOM "rand uuid"
#define CLOCKS                                                                                     \
    "current_date current_timestamp unix_timestamp current_user logged_in_user current_database"
#define ORDERS "TOK_ORDERBY TOK_SORTBY TOK_CLUSTERBY TOK_DISTRIBUTEBY"
#define MAX_HASHED_COLUMNS 8

static gboolean is_call(const BallastNode *call, const gchar *functions)
{
    return ballast_text_is_among(ballast_node_name(ballast_node_at(call, 0)), functions);
}

static guint count_calls(const BallastNode *node, const gchar *functions)
{
    guint count = 0;
    BALLAST_BELOW (call, node, "TOK_FUNCTION")
        count += is_call(call, functions);
    return count;
}

gboolean ballast_clauses_read_clock(const BallastSyntax *syntax)
{
    return count_calls(syntax->root, CLOCKS) > 0;
}

/* An item's alias or bare column, or "". */
static const gchar *name_item(const BallastNode *item)
{
    const BallastNode *last = ballast_node_last(item);
    if (item->count > 1)
        return last->name;
    return ballast_node_is(last, "TOK_TABLE_OR_COL DOT")
               ? ballast_node_name(ballast_node_last(last))
               : "";
}

static void add_starred(GArray *items, json_object *fields)
{
    BALLAST_EACH (field, fields) {
        BallastListItem item = {.name = ballast_field_name(field), .starred = TRUE};
        g_array_append_val(items, item);
    }
}

static gboolean reads_only(const BallastSyntax *syntax, json_object *table)
{
    const BallastNode *from =
        ballast_node_child(ballast_node_child(syntax->root, "TOK_FROM"), "TOK_TABREF");
    g_autofree gchar *label = ballast_definition_label(table);
    return table && from && !ballast_node_child(syntax->root, "TOK_CTE") &&
           ballast_syntax_names(syntax, ballast_node_at(from, 0), label);
}

static gboolean names_positions(const BallastNode *clause)
{
    BALLAST_CHILDREN (user, clause, ORDERS " TOK_HAVING TOK_QUALIFY TOK_GROUPBY") {
        BALLAST_BELOW (number, user, "Number") {
            if (number->parent->count == 1 || number->parent == user)
                return TRUE;
        }
    }
    return FALSE;
}

void ballast_clauses_select(BallastSelect *select, const BallastLine *text,
                            const BallastNode *clause, json_object *only)
{
    const BallastNode *list = ballast_clause_select(clause);
    const BallastNode *first = ballast_node_child(list, "TOK_SELEXPR");
    if (!first || ballast_node_child(ballast_node_at(clause, 0), "TOK_TABCOLNAME"))
        return;
    GArray *items = select->list.items;
    BALLAST_CHILDREN (item, list, "TOK_SELEXPR") {
        if (!ballast_node_is(ballast_node_at(item, 0), "TOK_ALLCOLREF TOK_SETCOLREF")) {
            BallastListItem entry = {name_item(item), ballast_line_span(text, item, item), FALSE};
            g_array_append_val(items, entry);
        } else if (reads_only(text->syntax, only)) {
            add_starred(items, ballast_json_get(only, "columns"));
            add_starred(items, ballast_json_get(only, "keys"));
        } else { /* without the columns of this `*`, no later item has a known place */
            g_array_set_size(items, 0);
            return;
        }
    }
    select->sorted = ballast_node_child(clause, ORDERS " TOK_HAVING TOK_QUALIFY") != NULL;
    select->positional = names_positions(clause);
    select->list.span = ballast_line_span(text, first, ballast_node_last(list));
    const BallastNode *target = ballast_clause_target(clause);
    const BallastNode *partition = ballast_node_child(target, "TOK_PARTSPEC");
    const BallastNode *table = partition ? NULL : ballast_node_at(target, 0);
    select->partition = ballast_line_span(text, partition, partition);
    select->table = ballast_line_span(text, table, table);
}

/* What a hash of the row can be made of, in place of rand(). */
static void add_remedy(BallastRandomClause *self, const BallastLine *text,
                       const BallastNode *clause, GHashTable *random_aliases)
{
    BALLAST_BELOW (call, clause, "TOK_FUNCTION") {
        BallastTextSpan span = ballast_line_span(text, call, call);
        if (is_call(call, RANDOM))
            g_array_append_val(self->calls, span);
    }
    const BallastNode *list = ballast_clause_select(clause->parent);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) ambiguous = g_hash_table_new(g_str_hash, g_str_equal);
    BALLAST_CHILDREN (item, list, "TOK_SELEXPR") {
        if (!g_hash_table_add(seen, (gpointer)name_item(item)))
            g_hash_table_add(ambiguous, (gpointer)name_item(item));
    }
    BALLAST_CHILDREN (item, list, "TOK_SELEXPR") {
        const gchar *name = name_item(item);
        if (*name && !g_hash_table_contains(random_aliases, name) &&
            !g_hash_table_contains(ambiguous, name) && self->columns->len < MAX_HASHED_COLUMNS)
            g_ptr_array_add(self->columns, (gpointer)name);
    }
}

void ballast_clauses_random(BallastAdviceFacts *facts, const BallastLine *text,
                            const BallastNode *own)
{
    const BallastNode *root = text->syntax->root;
    g_autoptr(GHashTable) aliases = g_hash_table_new(g_str_hash, g_str_equal);
    BALLAST_BELOW (item, root, "TOK_SELEXPR") {
        if (item->count == 2 && count_calls(item, RANDOM) > 0)
            g_hash_table_add(aliases, (gpointer)name_item(item));
    }
    BALLAST_BELOW (clause, root, "TOK_DISTRIBUTEBY TOK_CLUSTERBY") {
        const BallastNode *owner = clause->parent;
        guint calls = count_calls(clause, RANDOM);
        gboolean by_alias = FALSE;
        BALLAST_BELOW (column, clause, "TOK_TABLE_OR_COL")
            by_alias |=
                g_hash_table_contains(aliases, ballast_node_name(ballast_node_at(column, 0)));
        /* A window's PARTITION BY has the same token. With LIMIT, any rows will do. */
        if ((calls == 0 && !by_alias) || !ballast_node_is(owner, "TOK_INSERT") ||
            (own && owner != own && owner->parent == root) ||
            ballast_node_child(owner, "TOK_LIMIT"))
            continue;
        BallastRandomClause *entry = ballast_advice_facts_add_random(facts);
        entry->span = ballast_line_span(text, clause, clause);
        if (!by_alias && calls == count_calls(clause, "rand"))
            add_remedy(entry, text, clause, aliases);
    }
}

void ballast_clauses_query(BallastQuery *query, const BallastLine *text)
{
    const BallastNode *root = text->syntax->root;
    const BallastNode *clause = ballast_node_child(root, "TOK_INSERT");
    if (!ballast_node_is(root, "TOK_QUERY") ||
        !ballast_node_has(ballast_node_at(clause, 0), "TOK_TMP_FILE"))
        return;
    const BallastNode *limit = ballast_node_last(ballast_node_child(clause, "TOK_LIMIT"));
    gboolean many_rows = ballast_node_child(clause, "TOK_GROUPBY") ||
                         !ballast_node_has(ballast_clause_select(clause),
                                           "TOK_FUNCTION TOK_FUNCTIONSTAR TOK_FUNCTIONDI");
    query->present = TRUE;
    query->limit = ballast_json_round(g_ascii_strtod(ballast_node_name(limit), NULL));
    query->any_rows = many_rows && !ballast_node_child(clause, ORDERS) &&
                      !ballast_node_has(root, "TOK_HAVING TOK_ORDERBY");
    BALLAST_CHILDREN (order, clause, ORDERS)
        query->random_order |= count_calls(order, RANDOM) > 0;
    query->random_filter = count_calls(ballast_node_child(clause, "TOK_WHERE"), RANDOM) > 0;
    query->sampled = ballast_node_has(root, "TOK_TABLEBUCKETSAMPLE TOK_TABLESPLITSAMPLE");
}

void ballast_clauses_reference(BallastScan *scan, const BallastLine *text)
{
    const BallastNode *reference = NULL;
    BALLAST_BELOW (some, text->syntax->root, "TOK_TABREF") {
        if (!ballast_syntax_names(text->syntax, ballast_node_at(some, 0), scan->label))
            continue;
        if (reference)
            return;
        reference = some;
    }
    const BallastNode *alias = ballast_node_child(reference, "Identifier");
    if (!reference || reference->count > (alias ? 2 : 1))
        return;
    const BallastNode *name = ballast_node_at(reference, 0);
    scan->reference.alias = alias ? alias->name : scan->name;
    scan->reference.span = ballast_line_span(text, reference, reference);
    scan->reference.name = ballast_line_span(text, name, name);
    const BallastNode *from = reference->parent;
    const BallastNode *where =
        ballast_node_is(from, "TOK_FROM")
            ? ballast_node_child(ballast_node_child(from->parent, "TOK_INSERT"), "TOK_WHERE")
            : NULL;
    if (where) {
        scan->reference.has_where = TRUE;
        scan->reference.where = ballast_line_span(text, where, where);
        scan->reference.condition = ballast_line_body(text, where);
    }
}
