#include "columns.h"

#include "base/json.h"
#include "base/text.h"

#define UNKNOWN "the columns behind its * cannot be named"
#define JOINS "TOK_JOIN TOK_CROSSJOIN TOK_LEFTOUTERJOIN TOK_RIGHTOUTERJOIN TOK_FULLOUTERJOIN"
#define SET_OPERATIONS                                                                             \
    "TOK_UNIONALL TOK_UNIONDISTINCT TOK_INTERSECTALL TOK_INTERSECTDISTINCT TOK_EXCEPTALL "         \
    "TOK_EXCEPTDISTINCT"
/* Limits on the search. A CTE can refer to itself, and SELECT * over joins of CTEs can multiply the
 * columns at each level. */
#define MAX_DEPTH 100
#define MAX_STEPS 200000

/* The state of one search. The list_ functions below add column names to a list, with null for a
 * column that Hive would name by itself (_c0), and return whether they could. */
typedef struct {
    const BallastReading *reading;
    guint depth;
    guint steps;
} Namer;

static gboolean list_query(Namer *self, const BallastNode *query, json_object *names,
                           GPtrArray *items);

static const BallastNode *select_of(const BallastNode *query)
{
    return ballast_clause_select(ballast_node_child(query, "TOK_INSERT"));
}

/* The query whose select list names the columns: of a union, the first. */
static const BallastNode *find_naming(const BallastNode *query)
{
    while (TRUE) {
        if (ballast_node_is(query, SET_OPERATIONS))
            query = ballast_node_at(query, 0);
        else if (ballast_node_is(ballast_node_at(ballast_node_last(select_of(query)), 0),
                                 "TOK_SETCOLREF"))
            query = ballast_node_at(ballast_node_at(ballast_node_child(query, "TOK_FROM"), 0), 0);
        else
            return select_of(query) ? query : NULL;
    }
}

static void list_identifiers(const BallastNode *node, json_object *names)
{
    BALLAST_CHILDREN (identifier, node, "Identifier")
        ballast_json_append_text(names, identifier->name);
}

static gboolean list_cte(Namer *self, const BallastNode *cte, json_object *names)
{
    if (cte->parent->parent != self->reading->syntax->root ||
        !list_query(self, find_naming(ballast_node_at(cte, 0)), names, NULL))
        return FALSE;
    guint place = 0;
    BALLAST_CHILDREN (given, ballast_node_child(cte, "TOK_TABCOLNAME"), "Identifier")
        json_object_array_put_idx(names, place++, json_object_new_string(given->name));
    return TRUE;
}

static gboolean list_table(Namer *self, const BallastNode *name, json_object *names)
{
    const BallastSyntax *syntax = self->reading->syntax;
    const BallastNode *cte = NULL;
    self->steps += syntax->root->size / 100;
    BALLAST_BELOW (with, name && name->count == 1 ? syntax->root : NULL, "TOK_CTE") {
        BALLAST_CHILDREN (some, with, NULL) {
            if (!g_str_equal(ballast_node_name(ballast_node_at(some, 1)), name[1].name))
                continue;
            if (cte)
                return FALSE;
            cte = some;
        }
    }
    if (cte)
        return list_cte(self, cte, names);
    g_autofree gchar *label = ballast_syntax_table(syntax, name);
    json_object *table =
        ballast_json_get(ballast_json_get(self->reading->request, "tables"), label);
    BALLAST_EACH (column, ballast_json_get(table, "columns"))
        ballast_json_append_text(names, ballast_field_name(column));
    BALLAST_EACH (key, ballast_json_get(table, "keys"))
        ballast_json_append_text(names, ballast_field_name(key));
    return ballast_json_flag(table, "input");
}

static gboolean add_sources(Namer *self, const BallastNode *node, json_object *sources);

/* Adds what `node`, a part of a FROM clause, provides to `sources`: an object with a list of column
 * names under each alias. */
static gboolean add_source(Namer *self, const BallastNode *node, json_object *sources)
{
    const BallastNode *first = ballast_node_at(node, 0);
    const BallastNode *second = ballast_node_at(node, 1);
    if (ballast_node_is(node, "TOK_TABREF")) {
        const BallastNode *alias =
            BALLAST_OR(ballast_node_child(node, "Identifier"), ballast_node_last(first));
        return list_table(self, first, ballast_json_add_list(sources, ballast_node_name(alias)));
    }
    if (ballast_node_is(node, "TOK_SUBQUERY"))
        return list_query(self, find_naming(first),
                          ballast_json_add_list(sources, ballast_node_name(second)), NULL);
    if (ballast_node_is(node, "TOK_LATERAL_VIEW TOK_LATERAL_VIEW_OUTER")) {
        const BallastNode *function = ballast_node_at(first, 0);
        const gchar *alias = ballast_node_name(ballast_node_at(ballast_node_last(function), 0));
        if (!add_sources(self, second, sources))
            return FALSE;
        list_identifiers(function, ballast_json_add_list(sources, alias));
        return ballast_node_child(function, "Identifier") != NULL;
    }
    if (ballast_node_is(node, "TOK_LEFTSEMIJOIN TOK_LEFTANTISEMIJOIN"))
        return add_sources(self, first, sources);
    /* A join with USING moves its columns to the front, so it is not followed. */
    return ballast_node_is(node, JOINS) && !ballast_node_child(node, "TOK_TABCOLNAME") &&
           add_sources(self, first, sources) && add_sources(self, second, sources);
}

static gboolean add_sources(Namer *self, const BallastNode *node, json_object *sources)
{
    self->depth++;
    gboolean named =
        self->depth < MAX_DEPTH && ++self->steps < MAX_STEPS && add_source(self, node, sources);
    self->depth--;
    return named;
}

static gboolean expand(Namer *self, const BallastNode *query, const BallastNode *star,
                       json_object *names)
{
    g_autoptr(json_object) sources = json_object_new_object();
    if (!add_sources(self, ballast_node_at(ballast_node_child(query, "TOK_FROM"), 0), sources))
        return FALSE;
    const gchar *only = ballast_node_name(ballast_node_last(ballast_node_at(star, 0)));
    guint before = ballast_json_length(names);
    g_autofree const gchar **aliases = ballast_json_keys(sources);
    for (const gchar **alias = aliases; *alias; alias++) {
        if (star->count == 0 || g_str_equal(*alias, only))
            ballast_json_append_all(names, ballast_json_get(sources, *alias));
    }
    self->steps += ballast_json_length(names) - before;
    return ballast_json_length(names) > before;
}

static gboolean list_query(Namer *self, const BallastNode *query, json_object *names,
                           GPtrArray *items)
{
    BALLAST_CHILDREN (item, select_of(query), "TOK_SELEXPR") {
        const BallastNode *value = ballast_node_at(item, 0);
        const BallastNode *name = item->count == 2 ? ballast_node_at(item, 1)
                                  : ballast_node_is(value, "TOK_TABLE_OR_COL DOT")
                                      ? ballast_node_last(value)
                                      : NULL;
        gboolean star = ballast_node_is(value, "TOK_ALLCOLREF");
        if (star && !expand(self, query, value, names))
            return FALSE;
        if (item->count > 2)
            list_identifiers(item, names);
        else if (!star)
            json_object_array_add(names, name ? json_object_new_string(name->name) : NULL);
        while (items && items->len < ballast_json_length(names))
            g_ptr_array_add(items, star || item->count > 2 ? NULL : (gpointer)item);
    }
    return query != NULL;
}

static gboolean is_unique(json_object *names, guint place)
{
    BALLAST_EACH (name, names) {
        if (name_at.index != place && json_object_equal(name, ballast_json_at(names, place)))
            return FALSE;
    }
    return ballast_json_at(names, place) != NULL;
}

/* Gives a select item an alias, in place of any that it has. */
static void rename_item(BallastColumns *self, const BallastSyntax *syntax, guint place)
{
    const BallastNode *item = self->items->pdata[place];
    g_autoptr(GString) alias = g_string_new(NULL);
    g_string_printf(alias, "ballast_%u", place + 1);
    while (ballast_json_find(self->names, alias->str) >= 0)
        g_string_append_c(alias, '_');
    json_object_array_put_idx(self->names, place, json_object_new_string(alias->str));
    const gchar *last = ballast_json_text_at(syntax->words, (guint)item->last);
    g_hash_table_insert(self->aliases, GINT_TO_POINTER(item->last),
                        item->count > 1 ? g_strdup(alias->str)
                                        : g_strconcat(last, " AS ", alias->str, NULL));
}

const gchar *ballast_columns_init(BallastColumns *self, const BallastReading *reading)
{
    *self = (BallastColumns){json_object_new_array(), g_ptr_array_new(),
                             g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    if (ballast_node_has(reading->syntax->root, "TOK_DEFAULT_VALUE"))
        return "DEFAULT cannot stand in a subquery";
    const BallastNode *query = find_naming(reading->syntax->root);
    /* An insert cannot select more columns than its table has. */
    guint most = 0;
    for (guint i = 0; i < reading->branches->len; i++) {
        const BallastBranch *branch = ballast_reading_branch(reading, i);
        most += ballast_json_length(ballast_json_get(branch->table, "columns")) + branch->keys;
    }
    if (!list_query(&(Namer){.reading = reading}, query, self->names, self->items) ||
        self->items->len > most)
        return UNKNOWN;
    gboolean referred_to = ballast_node_has(query, "TOK_HAVING TOK_QUALIFY");
    for (guint i = self->items->len; i-- > 0;) {
        const BallastNode *item = self->items->pdata[i];
        if (!item || is_unique(self->names, i))
            continue;
        if (item->count > 1 && referred_to)
            return "two columns have one name, and a later clause may refer to it";
        rename_item(self, reading->syntax, i);
    }
    for (guint i = 0; i < self->items->len; i++) {
        if (!is_unique(self->names, i))
            return UNKNOWN;
    }
    return NULL;
}

void ballast_columns_clear(BallastColumns *self)
{
    json_object_put(self->names);
    g_ptr_array_unref(self->items);
    g_hash_table_unref(self->aliases);
}
