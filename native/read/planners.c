#include "planners.h"

#include "base/json.h"
#include "base/text.h"

/* SplitShapesTest runs each of these under both planners. */
#define PLAIN_FUNCTIONS                                                                            \
    "substr substring concat upper lower floor year month to_date date_format from_unixtime "      \
    "regexp_replace"
#define MAX_DEPTH 100

static gboolean is_literal(const BallastNode *node)
{
    return ballast_node_is(node, "StringLiteral") ||
           (ballast_node_is(node, "Number") && ballast_text_matches(node->text, "[0-9]+"));
}

static gboolean is_plain(const BallastNode *node, guint depth)
{
    while (ballast_node_is(node, "DOT"))
        node = ballast_node_at(node, 0);
    const BallastNode *function =
        ballast_node_is(node, "TOK_FUNCTION") ? ballast_node_at(node, 0) : NULL;
    if (!ballast_text_is_among(ballast_node_name(function), PLAIN_FUNCTIONS) &&
        !ballast_node_is(node, "DIVIDE"))
        return ballast_node_is(node, "TOK_TABLE_OR_COL TOK_ALLCOLREF");
    gboolean reads = FALSE;
    BALLAST_CHILDREN (argument, node, NULL) {
        if (argument == function || is_literal(argument))
            continue;
        if (depth == MAX_DEPTH || !is_plain(argument, depth + 1))
            return FALSE;
        reads = TRUE;
    }
    return reads;
}

gboolean ballast_planners_select_plainly(const BallastSyntax *syntax, const BallastBranch *branch)
{
    for (guint i = 0; i < branch->origins->len; i++) {
        if (ballast_json_flag(ballast_branch_origin(branch, i)->scan->json, "in_view"))
            return FALSE;
    }
    BALLAST_BELOW (item, syntax->root, "TOK_SELEXPR") {
        /* The parser puts a TOK_SETCOLREF, like a *, above a union. It can be passed over, since
         * the select lists of the union's branches are checked themselves. */
        const BallastNode *value = ballast_node_at(item, 0);
        if (!ballast_node_is(value, "TOK_SETCOLREF") && !is_plain(value, 0))
            return FALSE;
    }
    return TRUE;
}

gboolean ballast_planners_agree(const BallastSyntax *syntax, const BallastBranch *branch)
{
    if (ballast_node_has(syntax->root, "TOK_TABCOLNAME") || branch->origins->len != 1)
        return FALSE;
    BALLAST_BELOW (from, syntax->root, "TOK_FROM") {
        if (!ballast_node_is(ballast_node_at(from, 0), "TOK_TABREF TOK_SUBQUERY"))
            return FALSE;
    }
    BALLAST_BELOW (insert, syntax->root, "TOK_INSERT") {
        BALLAST_CHILDREN (clause, insert, NULL) {
            if (!ballast_node_is(clause, "TOK_SELECT TOK_INSERT_INTO TOK_DESTINATION"))
                return FALSE;
        }
    }
    BALLAST_BELOW (subquery, syntax->root, "TOK_SUBQUERY") {
        if (!ballast_node_is(ballast_node_at(subquery, 0), "TOK_QUERY"))
            return FALSE;
    }
    return ballast_planners_select_plainly(syntax, branch);
}
