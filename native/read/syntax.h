/* A statement as Hive's parser sees it: its tokens, and its tree. Kinds of node have Hive's own
 * names, such as TOK_SELECT. Every `node` argument may be NULL. No function here recurses, because
 * a long chain of ORs makes a deep tree. */
#pragma once

#include "base/opaque.h"

/* The nodes lie in one array, in preorder: a node's subtree is the `size` nodes that begin with
 * it. */
typedef struct BallastNode {
    const gchar *kind;
    const gchar *text;
    const gchar *name; /* the text in lower case and without backticks, as the metastore has it */
    const struct BallastNode *parent;
    guint place; /* among its parent's children */
    guint count; /* of its children */
    guint size;  /* of its subtree */
    /* The indexes of its first and last tokens. They are exact only for a whole clause, select item
     * or expression. */
    gint first;
    gint last;
} BallastNode;

typedef struct {
    const BallastNode *root; /* without EXPLAIN */
    gboolean explained;
    const gchar *database; /* the session's */
    json_object *tokens;   /* the kind of each token */
    json_object *words;    /* each token as it was written; "" for spaces and comments */
    gint end;              /* the count of tokens */
    BallastNode *nodes;    /* private */
    GStringChunk *names;   /* private */
} BallastSyntax;

/* NULL unless `json` is a whole tree. Borrows both arguments. */
BallastSyntax *ballast_syntax_new(json_object *json, const gchar *database);
void ballast_syntax_free(BallastSyntax *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSyntax, ballast_syntax_free)

/* `kinds` has one kind, or several with spaces between. */
gboolean ballast_node_is(const BallastNode *node, const gchar *kinds);

/* These return NULL where there is none. */
const BallastNode *ballast_node_at(const BallastNode *node, guint place);
const BallastNode *ballast_node_last(const BallastNode *node);
const BallastNode *ballast_node_child(const BallastNode *node, const gchar *kinds);
/* The first child of these `kinds` that comes after `after`. With a NULL `after` it starts at the
 * first child, and a NULL `kinds` takes any. */
const BallastNode *ballast_node_next(const BallastNode *node, const BallastNode *after,
                                     const gchar *kinds);
/* Like ballast_node_next(), but among the nodes at any depth below `node`. */
const BallastNode *ballast_node_seek(const BallastNode *node, const BallastNode *after,
                                     const gchar *kinds);

#define BALLAST_CHILDREN(item, node, kinds)                                                        \
    for (const BallastNode *(item) = ballast_node_next(node, NULL, kinds); (item);                 \
         (item) = ballast_node_next(node, item, kinds))
#define BALLAST_BELOW(item, node, kinds)                                                           \
    for (const BallastNode *(item) = ballast_node_seek(node, NULL, kinds); (item);                 \
         (item) = ballast_node_seek(node, item, kinds))

gboolean ballast_node_has(const BallastNode *node, const gchar *kinds); /* at any depth */
guint ballast_node_count(const BallastNode *node, const gchar *kinds);  /* at any depth */
const gchar *ballast_node_name(const BallastNode *node);                /* "" for NULL */
/* Whether two subtrees are the same. Letter case matters only in string literals. */
gboolean ballast_node_equal(const BallastNode *a, const BallastNode *b);

/* The TOK_TAB that an INSERT clause writes, and its select list. */
const BallastNode *ballast_clause_target(const BallastNode *clause);
const BallastNode *ballast_clause_select(const BallastNode *clause);
/* Whether an INSERT clause may write dynamic partitions. One with no PARTITION at all may. */
gboolean ballast_clause_is_dynamic(const BallastNode *clause);

/* A TOK_TABNAME as a new "db.name". */
gchar *ballast_syntax_table(const BallastSyntax *self, const BallastNode *name);
gboolean ballast_syntax_names(const BallastSyntax *self, const BallastNode *name,
                              const gchar *table);

/* The one INSERT clause that writes the table, or NULL. */
const BallastNode *ballast_syntax_clause_of(const BallastSyntax *self, const gchar *table);

/* Whether the statement has a list of VALUES. */
gboolean ballast_syntax_has_values(const BallastSyntax *self);

/* The first token of these kinds from `from` on that is outside all brackets, or `end`. */
gint ballast_syntax_find(const BallastSyntax *self, gint from, const gchar *kinds);

/* The text of the tokens from `from` up to, not including, `before`, as a new string. Comments are
 * left out, so that anything may follow it on its line, but a hint is a token and stays. `edits` is
 * NULL, or maps a token's index to the words that replace it. */
gchar *ballast_syntax_between(const BallastSyntax *self, gint from, gint before, GHashTable *edits);
