#include "statement.h"

#include "base/quote.h"

static void append_name(GString *sql, const gchar *name)
{
    g_autofree gchar *quoted = ballast_quote_name(name);
    g_string_append(sql, quoted);
}

static const gchar *key_column(const BallastStatement *self, guint key)
{
    return ballast_pieces_key(self->pieces, key)->column;
}

/* The expression to select in place of `column`, which makes the default partition's aliases NULL;
 * or NULL if the column will do. Hive's sorted shuffle fails, or loses rows, when one partition
 * comes under several keys. A range may get that shuffle, or a single reducer, where the whole
 * statement did not. */
static const gchar *fold(const BallastStatement *self, guint range, const gchar *column)
{
    for (guint i = 0; i < self->keys->len; i++) {
        const BallastSplitKey *key = &g_array_index(self->keys, BallastSplitKey, i);
        if (g_str_equal(key_column(self, i), column) &&
            ballast_ranges_may_hold_default(self->ranges, range, key))
            return key->folded;
    }
    return NULL;
}

static gboolean has_tail(const BallastStatement *self)
{
    return self->pieces->tail->len > 0;
}

static void append_select(GString *sql, const BallastStatement *self, guint range)
{
    GStrv columns = self->pieces->columns;
    g_autoptr(GString) list = g_string_new(NULL);
    gboolean spelt_out = has_tail(self); /* ORDER BY 2 cannot refer to a column of SELECT * */
    for (guint i = 0; columns[i]; i++) {
        const gchar *folded = fold(self, range, columns[i]);
        g_string_append(list, i > 0 ? ", " : "");
        if (folded)
            g_string_append_printf(list, "%s AS ", folded);
        append_name(list, columns[i]);
        spelt_out = spelt_out || folded;
    }
    g_string_append_printf(sql, "%s SELECT %s", self->pieces->insert, spelt_out ? list->str : "*");
}

/* Appends the statement's "tail": its ORDER, CLUSTER, DISTRIBUTE or SORT BY. Left in the subquery,
 * these clauses would be dropped, or would not reach the writers. */
static void append_tail(GString *sql, const BallastStatement *self)
{
    for (guint i = 0; i < self->pieces->tail->len; i++) {
        const BallastTerm *term = &g_array_index(self->pieces->tail, BallastTerm, i);
        if (term->clause)
            g_string_append_printf(sql, " %s ", term->clause);
        else
            g_string_append(sql, ", ");
        if (term->column)
            append_name(sql, term->column);
        g_string_append_printf(sql, "%s%s%s", term->text, *term->order ? " " : "", term->order);
    }
}

static gboolean shuffles_anyway(const BallastStatement *self)
{
    return self->bucketed || has_tail(self) || self->pieces->always_sorts;
}

/* A branch that has no shuffle gets a DISTRIBUTE BY, unless the query needs the cost-based
 * optimizer. That clause, anywhere, turns the optimizer off for the whole statement. */
gboolean ballast_statement_shuffles(const BallastStatement *self)
{
    return shuffles_anyway(self) || !self->pieces->needs_cbo;
}

gboolean ballast_statement_has_own_shuffle(const BallastStatement *self)
{
    return has_tail(self) || (!shuffles_anyway(self) && ballast_statement_shuffles(self));
}

static GString *begin(const BallastStatement *self)
{
    GString *sql = g_string_new(self->pieces->with);
    return g_string_append(sql, sql->len > 0 ? "\n" : "");
}

gchar *ballast_statement_multi_insert(const BallastStatement *self, GStrv conditions)
{
    gboolean distributes = !shuffles_anyway(self) && ballast_statement_shuffles(self);
    GString *sql = begin(self);
    g_string_append_printf(sql, "FROM (%s) ballast_rows", self->pieces->query);
    for (guint range = 0; conditions[range]; range++) {
        append_select(g_string_append_c(sql, '\n'), self, range);
        g_string_append_printf(sql, " WHERE %s", conditions[range]);
        append_tail(sql, self);
        for (guint key = 0; distributes && key < self->keys->len; key++)
            append_name(g_string_append(sql, key > 0 ? ", " : " DISTRIBUTE BY "),
                        key_column(self, key));
    }
    return g_string_free(sql, FALSE);
}

gchar *ballast_statement_batch(const BallastStatement *self, GStrv conditions, guint range)
{
    const gchar *condition = conditions[range];
    const gchar *change = self->pieces->change;
    if (*change && *self->pieces->where)
        return g_strdup_printf("%s WHERE (%s) AND %s", change, self->pieces->where, condition);
    if (*change)
        return g_strdup_printf("%s WHERE %s", change, condition);
    GString *sql = begin(self);
    append_select(sql, self, range);
    g_string_append_printf(sql, " FROM (%s) ballast_rows WHERE %s", self->pieces->query, condition);
    append_tail(sql, self);
    return g_string_free(sql, FALSE);
}
