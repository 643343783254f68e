#include "distribution.h"

#include "base/json.h"

static const gchar *bare_name(const BallastNode *node)
{
    return ballast_node_is(node, "TOK_TABLE_OR_COL") ? ballast_node_name(ballast_node_at(node, 0))
                                                     : "";
}

/* Whether `term` is one of the last `keys` items of the select list, which are the partition keys.
 * The clause names the query's columns, not the table's. */
static gboolean names_selected_key(const BallastNode *term, const BallastNode *select, guint keys)
{
    const gchar *name = bare_name(term);
    gboolean found = FALSE;
    BALLAST_CHILDREN (item, select, NULL) {
        const BallastNode *value = ballast_node_at(item, 0);
        const BallastNode *alias = item->count > 1                 ? ballast_node_last(item)
                                   : ballast_node_is(value, "DOT") ? ballast_node_last(value)
                                                                   : NULL;
        gboolean named = *name && g_str_equal(name, ballast_node_name(alias));
        if (item->place + keys >= select->count)
            found |= named || ballast_node_equal(term, value);
        else if (named && item->count > 1)
            return FALSE;
    }
    return found;
}

static gboolean names_partition_key(const BallastNode *term, const BallastBranch *branch)
{
    for (guint key = 0; key < branch->keys; key++) {
        if (g_str_equal(bare_name(term), ballast_field_name(ballast_branch_key(branch, key))))
            return TRUE;
    }
    return FALSE;
}

static gboolean is_random(const BallastNode *term)
{
    gboolean draws = FALSE;
    for (const BallastNode *node = term; node < term + term->size; node++)
        draws |= ballast_node_is(node, "TOK_FUNCTION") &&
                 g_str_equal(ballast_node_name(ballast_node_at(node, 0)), "rand");
    return draws && !ballast_node_has(term, "TOK_TABLE_OR_COL");
}

/* Whether the SORT BY has terms that are not in the DISTRIBUTE BY, and all of those come last. */
static gboolean sorts_behind_keys(const BallastDistribution *self)
{
    g_autoptr(GArray) terms = ballast_distribution_list_order(self);
    return terms->len > 0 && g_array_index(terms, guint, 0) == self->sort->count - terms->len;
}

BallastDistribution ballast_distribution_find(const BallastSyntax *syntax,
                                              const BallastBranch *branch)
{
    const BallastNode *insert = syntax ? ballast_syntax_clause_of(syntax, branch->label) : NULL;
    const BallastNode *clause = ballast_node_child(insert, "TOK_DISTRIBUTEBY TOK_CLUSTERBY");
    const BallastNode *select = ballast_node_child(insert, "TOK_SELECT");
    if (!clause)
        return (BallastDistribution){0};
    BallastDistribution self = {clause, ballast_node_child(insert, "TOK_SORTBY"), .by_keys = TRUE};
    /* SELECT * or a column list on the INSERT hides which select items are the partition keys. A
     * DISTRIBUTE BY promises no order, so for that clause it is enough that a term has a key's
     * name. */
    gboolean plain = select && select->count >= branch->keys &&
                     !ballast_node_has(select, "TOK_ALLCOLREF TOK_SETCOLREF") &&
                     !ballast_node_child(ballast_node_at(insert, 0), "TOK_TABCOLNAME");
    gboolean unordered = ballast_node_is(clause, "TOK_DISTRIBUTEBY");
    BALLAST_CHILDREN (term, clause, NULL) {
        if (unordered && is_random(term))
            self.random = TRUE;
        else
            self.by_keys &= plain ? names_selected_key(term, select, branch->keys)
                                  : unordered && names_partition_key(term, branch);
    }
    self.replaceable = self.by_keys && !ballast_node_child(insert, "TOK_LIMIT") &&
                       !ballast_node_has(select, "TOK_WINDOWSPEC") &&
                       (!self.sort || (!self.random && clause->count == branch->keys &&
                                       branch->buckets == 0 && sorts_behind_keys(&self)));
    return self;
}

GArray *ballast_distribution_list_order(const BallastDistribution *self)
{
    GArray *places = g_array_new(FALSE, FALSE, sizeof(guint));
    BALLAST_CHILDREN (term, self->sort, NULL) {
        gboolean key = FALSE;
        BALLAST_CHILDREN (other, self->clause, NULL)
            key |= ballast_node_equal(other, ballast_node_at(ballast_node_at(term, 0), 0));
        if (!key)
            g_array_append_val(places, term->place);
    }
    return places;
}
