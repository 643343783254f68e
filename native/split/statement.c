#include "statement.h"

#include "base/quote.h"

static const gchar *piece(const BallastStatement *self, const gchar *name)
{
    return ballast_json_text(self->pieces, name, "");
}

const gchar *ballast_statement_column(json_object *pieces, json_object *item)
{
    if (!ballast_json_get(item, "column"))
        return NULL;
    guint place = (guint)MIN(ballast_json_number(item, "column"), G_MAXUINT);
    return json_object_get_string(ballast_json_at(ballast_json_get(pieces, "columns"), place));
}

static void append_name(GString *sql, const gchar *name)
{
    g_autofree gchar *quoted = ballast_quote_name(name);
    g_string_append(sql, quoted);
}

static const gchar *key_column(const BallastStatement *self, guint key)
{
    return ballast_statement_column(self->pieces,
                                    ballast_json_at(ballast_json_get(self->pieces, "keys"), key));
}

/* Hive's sorted shuffle fails, or loses rows, when one partition comes under several keys. A range
 * may get that shuffle, or a single reducer, where the whole statement did not. */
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
    return ballast_json_length(ballast_json_get(self->pieces, "tail")) > 0;
}

static void append_select(GString *sql, const BallastStatement *self, guint range)
{
    g_auto(GStrv) columns = ballast_json_strv(ballast_json_get(self->pieces, "columns"));
    g_autoptr(GString) list = g_string_new(NULL);
    gboolean spelt_out = has_tail(self); /* a place in ORDER BY cannot refer to a star */
    for (guint i = 0; columns[i]; i++) {
        const gchar *folded = fold(self, range, columns[i]);
        g_string_append(list, i > 0 ? ", " : "");
        if (folded)
            g_string_append_printf(list, "%s AS ", folded);
        append_name(list, columns[i]);
        spelt_out = spelt_out || folded;
    }
    g_string_append_printf(sql, "%s SELECT %s", piece(self, "insert"), spelt_out ? list->str : "*");
}

/* In a subquery these clauses would be dropped, or would not reach the writers. */
static void append_tail(GString *sql, const BallastStatement *self)
{
    json_object *tail = ballast_json_get(self->pieces, "tail");
    for (guint i = 0; i < ballast_json_length(tail); i++) {
        json_object *clause = ballast_json_at(tail, i);
        json_object *terms = ballast_json_get(clause, "terms");
        g_string_append_printf(sql, " %s ", ballast_json_text(clause, "clause", ""));
        for (guint t = 0; t < ballast_json_length(terms); t++) {
            json_object *term = ballast_json_at(terms, t);
            const gchar *column = ballast_statement_column(self->pieces, term);
            const gchar *order = ballast_json_text(term, "order", "");
            g_string_append(sql, t > 0 ? ", " : "");
            if (column)
                append_name(sql, column);
            g_string_append_printf(sql, "%s%s%s", ballast_json_text(term, "text", ""),
                                   *order ? " " : "", order);
        }
    }
}

static gboolean shuffles_anyway(const BallastStatement *self)
{
    return self->bucketed || has_tail(self) || ballast_json_flag(self->pieces, "always_sorts");
}

/* DISTRIBUTE BY anywhere turns the cost-based optimizer off for the whole statement. */
gboolean ballast_statement_shuffles(const BallastStatement *self)
{
    return shuffles_anyway(self) || !ballast_json_flag(self->pieces, "needs_cbo");
}

gboolean ballast_statement_has_own_shuffle(const BallastStatement *self)
{
    return has_tail(self) || (!shuffles_anyway(self) && ballast_statement_shuffles(self));
}

static GString *begin(const BallastStatement *self)
{
    GString *sql = g_string_new(piece(self, "with"));
    return g_string_append(sql, sql->len > 0 ? "\n" : "");
}

gchar *ballast_statement_multi_insert(const BallastStatement *self, GStrv conditions)
{
    gboolean distributes = !shuffles_anyway(self) && ballast_statement_shuffles(self);
    GString *sql = begin(self);
    g_string_append_printf(sql, "FROM (%s) ballast_rows", piece(self, "query"));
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
    const gchar *change = piece(self, "change");
    if (*change && *piece(self, "where"))
        return g_strdup_printf("%s WHERE (%s) AND %s", change, piece(self, "where"), condition);
    if (*change)
        return g_strdup_printf("%s WHERE %s", change, condition);
    GString *sql = begin(self);
    append_select(sql, self, range);
    g_string_append_printf(sql, " FROM (%s) ballast_rows WHERE %s", piece(self, "query"),
                           condition);
    append_tail(sql, self);
    return g_string_free(sql, FALSE);
}
