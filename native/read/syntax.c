#include "syntax.h"

#include <string.h>

#include "base/json.h"
#include "base/text.h"

static const gchar *keep_name(BallastSyntax *self, const gchar *text)
{
    g_autofree gchar *valid = g_utf8_make_valid(text, -1);
    g_autofree gchar *lower =
        g_str_is_ascii(valid) ? g_ascii_strdown(valid, -1) : g_utf8_strdown(valid, -1);
    gssize length = (gssize)strlen(lower);
    gboolean quoted = length > 1 && lower[0] == '`' && lower[length - 1] == '`';
    return quoted ? g_string_chunk_insert_len(self->names, lower + 1, length - 2)
                  : g_string_chunk_insert_len(self->names, lower, length);
}

static gint read_token(const BallastSyntax *self, json_object *node, guint field)
{
    return CLAMP(json_object_get_int(ballast_json_at(node, field)), -1, self->end - 1);
}

/* Builds the tree from a list in preorder. Each item is [kind, text, count of children, first
 * token, last token]. */
static gboolean read_nodes(BallastSyntax *self, json_object *list)
{
    guint total = ballast_json_length(list);
    self->nodes = g_new0(BallastNode, total + 1);
    g_autofree guint *wanted = g_new0(guint, total + 1);
    BallastNode *open = NULL;
    for (guint i = 0; i < total; i++) {
        json_object *json = ballast_json_at(list, i);
        const gchar *text = ballast_json_text_at(json, 1);
        if (i > 0 && !open)
            return FALSE;
        self->nodes[i] = (BallastNode){.kind = ballast_json_text_at(json, 0),
                                       .text = text,
                                       .name = keep_name(self, text),
                                       .parent = open,
                                       .place = open ? open->count++ : 0,
                                       .first = read_token(self, json, 3),
                                       .last = read_token(self, json, 4)};
        wanted[i] = (guint)json_object_get_int(ballast_json_at(json, 2));
        for (open = &self->nodes[i]; open && open->count == wanted[open - self->nodes];
             open = (BallastNode *)open->parent)
            open->size = i + 1 - (guint)(open - self->nodes);
    }
    return total > 0 && !open;
}

/* A statement with a NUL in it is refused: a C string would end there, and give the wrong text. */
static gboolean has_nul(json_object *words)
{
    BALLAST_EACH (word, words) {
        if (strlen(ballast_json_text_at(words, word_at.index)) !=
            (gsize)json_object_get_string_len(word))
            return TRUE;
    }
    return FALSE;
}

BallastSyntax *ballast_syntax_new(json_object *json, const gchar *database)
{
    g_autoptr(BallastSyntax) self = g_new0(BallastSyntax, 1);
    self->names = g_string_chunk_new(1024);
    self->database = keep_name(self, database);
    self->tokens = ballast_json_get(json, "tokens");
    self->words = ballast_json_get(json, "words");
    self->end = (gint)ballast_json_length(self->tokens);
    if (!read_nodes(self, ballast_json_get(json, "nodes")) || has_nul(self->words))
        return NULL;
    self->root = self->nodes;
    while (ballast_node_is(self->root, "<invalid> TOK_EXPLAIN") && self->root->count > 0) {
        self->explained |= ballast_node_is(self->root, "TOK_EXPLAIN");
        self->root++;
    }
    return g_steal_pointer(&self);
}

void ballast_syntax_free(BallastSyntax *self)
{
    g_string_chunk_free(self->names);
    g_free(self->nodes);
    g_free(self);
}

gboolean ballast_node_is(const BallastNode *node, const gchar *kinds)
{
    return node && (!kinds || ballast_text_is_among(node->kind, kinds));
}

const BallastNode *ballast_node_next(const BallastNode *node, const BallastNode *after,
                                     const gchar *kinds)
{
    if (!node)
        return NULL;
    const BallastNode *child = after ? after + after->size : node + 1;
    while (child < node + node->size && !ballast_node_is(child, kinds))
        child += child->size;
    return child < node + node->size ? child : NULL;
}

const BallastNode *ballast_node_seek(const BallastNode *node, const BallastNode *after,
                                     const gchar *kinds)
{
    if (!node)
        return NULL;
    const BallastNode *below = (after ? after : node) + 1;
    while (below < node + node->size && !ballast_node_is(below, kinds))
        below++;
    return below < node + node->size ? below : NULL;
}

const BallastNode *ballast_node_at(const BallastNode *node, guint place)
{
    BALLAST_CHILDREN (child, node, NULL) {
        if (child->place == place)
            return child;
    }
    return NULL;
}

const BallastNode *ballast_node_last(const BallastNode *node)
{
    return node ? ballast_node_at(node, node->count - 1) : NULL;
}

const BallastNode *ballast_node_child(const BallastNode *node, const gchar *kinds)
{
    return ballast_node_next(node, NULL, kinds);
}

gboolean ballast_node_has(const BallastNode *node, const gchar *kinds)
{
    return ballast_node_seek(node, NULL, kinds) != NULL;
}

guint ballast_node_count(const BallastNode *node, const gchar *kinds)
{
    guint count = 0;
    BALLAST_BELOW (found, node, kinds)
        count++;
    return count;
}

const gchar *ballast_node_name(const BallastNode *node)
{
    return node ? node->name : "";
}

gboolean ballast_node_equal(const BallastNode *a, const BallastNode *b)
{
    gboolean same = a && b && a->size == b->size;
    for (guint i = 0; same && i < a->size; i++)
        same = a[i].count == b[i].count && g_str_equal(a[i].kind, b[i].kind) &&
               (ballast_node_is(&a[i], "StringLiteral") ? g_str_equal(a[i].text, b[i].text)
                                                        : g_str_equal(a[i].name, b[i].name));
    return same;
}

const BallastNode *ballast_clause_target(const BallastNode *clause)
{
    return ballast_node_child(ballast_node_at(clause, 0), "TOK_TAB");
}

const BallastNode *ballast_clause_select(const BallastNode *clause)
{
    return ballast_node_child(clause, "TOK_SELECT TOK_SELECTDI");
}

gboolean ballast_clause_is_dynamic(const BallastNode *clause)
{
    const BallastNode *target = ballast_clause_target(clause);
    const BallastNode *keys = ballast_node_child(target, "TOK_PARTSPEC");
    BALLAST_CHILDREN (key, keys, NULL) {
        if (key->count <= 1)
            return TRUE;
    }
    return target && !keys;
}

gchar *ballast_syntax_table(const BallastSyntax *self, const BallastNode *name)
{
    const gchar *first = ballast_node_name(ballast_node_at(name, 0));
    if (name && name->count > 1)
        return g_strconcat(first, ".", ballast_node_name(ballast_node_at(name, 1)), NULL);
    return strchr(first, '.') ? g_strdup(first) : g_strconcat(self->database, ".", first, NULL);
}

gboolean ballast_syntax_names(const BallastSyntax *self, const BallastNode *name,
                              const gchar *table)
{
    g_autofree gchar *named = ballast_syntax_table(self, name);
    return g_ascii_strcasecmp(named, table) == 0;
}

const BallastNode *ballast_syntax_clause_of(const BallastSyntax *self, const gchar *table)
{
    const BallastNode *found = NULL;
    BALLAST_CHILDREN (clause, self->root, "TOK_INSERT") {
        const BallastNode *name = ballast_node_at(ballast_clause_target(clause), 0);
        if (!name || !ballast_syntax_names(self, name, table))
            continue;
        if (found)
            return NULL;
        found = clause;
    }
    return found;
}

static gboolean calls(const BallastNode *node, const gchar *function)
{
    return ballast_node_is(node, "TOK_FUNCTION") &&
           g_str_equal(ballast_node_name(ballast_node_at(node, 0)), function);
}

/* Hive's parser turns VALUES into inline(array(struct(...), ...)). A user may write that call too,
 * with columns in it. It then gives rows for each row of a table, and does not count. */
gboolean ballast_syntax_has_values(const BallastSyntax *self)
{
    BALLAST_BELOW (call, self->root, "TOK_FUNCTION") {
        if (calls(call, "inline") && calls(ballast_node_at(call, 1), "array") &&
            !ballast_node_has(call, "TOK_TABLE_OR_COL"))
            return TRUE;
    }
    return FALSE;
}

gint ballast_syntax_find(const BallastSyntax *self, gint from, const gchar *kinds)
{
    gint depth = 0;
    for (gint i = MAX(from, 0); i < self->end; i++) {
        const gchar *kind = ballast_json_text_at(self->tokens, (guint)i);
        if (depth == 0 && ballast_text_is_among(kind, kinds))
            return i;
        depth += g_str_equal(kind, "LPAREN") - g_str_equal(kind, "RPAREN");
    }
    return self->end;
}

gchar *ballast_syntax_between(const BallastSyntax *self, gint from, gint before, GHashTable *edits)
{
    GString *text = g_string_new(NULL);
    gboolean gap = FALSE;
    for (gint i = MAX(from, 0); i < MIN(before, self->end); i++) {
        const gchar *word = ballast_json_text_at(self->words, (guint)i);
        const gchar *edited = edits ? g_hash_table_lookup(edits, GINT_TO_POINTER(i)) : NULL;
        if (*word)
            g_string_append_printf(text, "%s%s", gap ? " " : "", edited ? edited : word);
        gap = !*word && text->len > 0;
    }
    return g_string_free(text, FALSE);
}
