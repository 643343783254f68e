#include "tail.h"

#include "base/json.h"

static const gchar *const CLAUSES[][2] = {{"TOK_ORDERBY", "ORDER BY"},
                                          {"TOK_CLUSTERBY", "CLUSTER BY"},
                                          {"TOK_DISTRIBUTEBY", "DISTRIBUTE BY"},
                                          {"TOK_SORTBY", "SORT BY"}};

typedef struct {
    const BallastSyntax *syntax;
    const BallastBranch *branch;
    const BallastColumns *columns;
    BallastPieces *pieces;
} Tail;

/* Whether `name` is selected as it is, so that it means the same inside the query and outside. */
static gboolean is_unchanged(const Tail *self, const gchar *name)
{
    gint place = ballast_json_find(self->columns->names, name);
    const BallastNode *item = place >= 0 ? self->columns->items->pdata[place] : NULL;
    return place >= 0 && (!item || item->count == 1);
}

/* The index of the column that a term such as t.day refers to, or -1. It is found only where t is
 * the statement's one table, and its day is selected as it is. */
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

/* Fills in `told` for one term, or returns FALSE. The clause will stand outside the subquery, where
 * only the query's own columns can be seen, by their bare names. */
static gboolean describe_term(const Tail *self, BallastTerm *told, const BallastNode *term)
{
    if (ballast_node_is(term, "TOK_TABSORTCOLNAMEASC TOK_TABSORTCOLNAMEDESC")) {
        const BallastNode *nulls = ballast_node_at(term, 0);
        told->order = ballast_pieces_keep(
            self->pieces,
            g_strconcat(ballast_node_is(term, "TOK_TABSORTCOLNAMEASC") ? "ASC" : "DESC", " NULLS ",
                        ballast_node_is(nulls, "TOK_NULLS_FIRST") ? "FIRST" : "LAST", NULL));
        term = ballast_node_at(nulls, 0);
    }
    gint column = term ? find_column(self, term) : -1;
    if (column >= 0) {
        told->column = self->pieces->columns[column];
        return TRUE;
    }
    if (!term || ballast_node_is(term, "TOK_TABLE_OR_COL"))
        return FALSE;
    BALLAST_BELOW (name, term, "TOK_TABLE_OR_COL") {
        if (!is_unchanged(self, ballast_node_name(ballast_node_at(name, 0))))
            return FALSE;
    }
    told->text = ballast_pieces_keep(
        self->pieces, ballast_syntax_between(self->syntax, term->first, term->last + 1, NULL));
    return TRUE;
}

gboolean ballast_tail_describe(BallastPieces *pieces, const BallastSyntax *syntax,
                               const BallastBranch *branch, const BallastColumns *columns)
{
    BALLAST_CHILDREN (clause, ballast_node_child(syntax->root, "TOK_INSERT"), NULL) {
        for (gsize i = 0; i < G_N_ELEMENTS(CLAUSES); i++) {
            if (!ballast_node_is(clause, CLAUSES[i][0]))
                continue;
            BALLAST_CHILDREN (term, clause, NULL) {
                BallastTerm told = {term->place == 0 ? CLAUSES[i][1] : NULL, .text = "",
                                    .order = ""};
                if (!describe_term(&(Tail){syntax, branch, columns, pieces}, &told, term))
                    return FALSE;
                g_array_append_val(pieces->tail, told);
            }
        }
    }
    return TRUE;
}
