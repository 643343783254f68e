#include "tail.h"

static const gchar *const CLAUSES[][2] = {{"TOK_ORDERBY", "ORDER BY"},
                                          {"TOK_CLUSTERBY", "CLUSTER BY"},
                                          {"TOK_DISTRIBUTEBY", "DISTRIBUTE BY"},
                                          {"TOK_SORTBY", "SORT BY"}};

typedef struct {
    const BallastSyntax *syntax;
    const BallastBranch *branch;
    const BallastColumns *columns;
} Tail;

/* Whether the name means the same before the select list and after it. */
static gboolean is_unchanged(const Tail *self, const gchar *name)
{
    gint place = ballast_json_find(self->columns->names, name);
    const BallastNode *item = place >= 0 ? self->columns->items->pdata[place] : NULL;
    return place >= 0 && (!item || item->count == 1);
}

/* For t.day, where the one table is t and its day is selected as it is. */
static gint find_qualified(const Tail *self, const BallastNode *term)
{
    const BallastNode *table = ballast_node_seek(self->syntax->root, NULL, "TOK_TABREF");
    const BallastNode *alias = ballast_node_child(table, "Identifier");
    const BallastNode *qualifier = ballast_node_at(term, 0);
    const gchar *name = ballast_node_name(ballast_node_at(term, 1));
    return ballast_node_is(term, "DOT") && self->branch->origins->len == 1 &&
                   ballast_node_count(self->syntax->root, "TOK_TABREF") == 1 &&
                   ballast_node_is(qualifier, "TOK_TABLE_OR_COL") && is_unchanged(self, name) &&
                   ballast_node_equal(ballast_node_at(qualifier, 0),
                                      alias ? alias : ballast_node_last(ballast_node_at(table, 0)))
               ? ballast_json_find(self->columns->names, name)
               : -1;
}

static gint find_column(const Tail *self, const BallastNode *term)
{
    gint column =
        ballast_node_is(term, "TOK_TABLE_OR_COL")
            ? ballast_json_find(self->columns->names, ballast_node_name(ballast_node_at(term, 0)))
            : -1;
    for (guint i = 0; column < 0 && term->count > 0 && i < self->columns->items->len; i++) {
        if (ballast_node_equal(ballast_node_at(self->columns->items->pdata[i], 0), term))
            column = (gint)i;
    }
    return column >= 0 ? column : find_qualified(self, term);
}

/* Outside the subquery, only the query's own columns can be seen, by their bare names. */
static gboolean describe_term(const Tail *self, json_object *json, const BallastNode *term)
{
    if (ballast_node_is(term, "TOK_TABSORTCOLNAMEASC TOK_TABSORTCOLNAMEDESC")) {
        const BallastNode *nulls = ballast_node_at(term, 0);
        g_autofree gchar *order =
            g_strconcat(ballast_node_is(term, "TOK_TABSORTCOLNAMEASC") ? "ASC" : "DESC", " NULLS ",
                        ballast_node_is(nulls, "TOK_NULLS_FIRST") ? "FIRST" : "LAST", NULL);
        ballast_json_set_text(json, "order", order);
        term = ballast_node_at(nulls, 0);
    }
    gint column = term ? find_column(self, term) : -1;
    if (column >= 0) {
        ballast_json_set_count(json, "column", column);
        return TRUE;
    }
    if (!term || ballast_node_is(term, "TOK_TABLE_OR_COL"))
        return FALSE;
    BALLAST_BELOW (name, term, "TOK_TABLE_OR_COL") {
        if (!is_unchanged(self, ballast_node_name(ballast_node_at(name, 0))))
            return FALSE;
    }
    g_autofree gchar *text =
        ballast_syntax_between(self->syntax, term->first, term->last + 1, NULL);
    ballast_json_set_text(json, "text", text);
    return TRUE;
}

gboolean ballast_tail_describe(json_object *tail, const BallastSyntax *syntax,
                               const BallastBranch *branch, const BallastColumns *columns)
{
    BALLAST_CHILDREN (clause, ballast_node_child(syntax->root, "TOK_INSERT"), NULL) {
        for (gsize i = 0; i < G_N_ELEMENTS(CLAUSES); i++) {
            if (!ballast_node_is(clause, CLAUSES[i][0]))
                continue;
            json_object *json = ballast_json_append_object(tail);
            ballast_json_set_text(json, "clause", CLAUSES[i][1]);
            json_object *terms = ballast_json_add_list(json, "terms");
            BALLAST_CHILDREN (term, clause, NULL) {
                if (!describe_term(&(Tail){syntax, branch, columns},
                                   ballast_json_append_object(terms), term))
                    return FALSE;
            }
        }
    }
    return TRUE;
}
