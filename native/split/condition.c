/* Rows are ordered by their first key, then by the second, and so on. Within each key the default
 * partition comes first, with its aliases (see key.h).
 *
 * The conditions never use NOT. Under AND and OR alone, a comparison with NULL acts as false, so a
 * NULL key cannot slip between two ranges. */
#include "condition.h"

/* Joins two terms with `word`, and takes ownership of both. A NULL term is left out. */
static gchar *join(gchar *left, const gchar *word, gchar *right)
{
    if (!left || !right)
        return left ? left : right;
    gchar *both = g_strdup_printf("%s %s %s", left, word, right);
    g_free(left);
    g_free(right);
    return both;
}

/* AND binds tighter, so only OR needs brackets. */
static gchar *either(gchar *left, gchar *right)
{
    gboolean alone = !left || !right;
    g_autofree gchar *any = join(left, "OR", right);
    return alone ? g_steal_pointer(&any) : g_strconcat("(", any, ")", NULL);
}

static gchar *both(gchar *left, gchar *right)
{
    return join(left, "AND", right);
}

/* The condition that the key is one of its aliases, or with `is` FALSE, that it is none of them.
 * Aliases up to `bound` need no term, since a comparison with the bound already puts them below it.
 * NULL if no term is needed. */
static gchar *test_aliases(const BallastSplitKey *key, gboolean is, const gchar *bound)
{
    gchar *text = NULL;
    for (guint i = 0; i < key->aliases->len; i++) {
        const gchar *alias = key->aliases->pdata[i];
        if (ballast_split_key_compare(key, alias, bound) > 0)
            text =
                join(text, is ? "OR" : "AND", ballast_split_key_test(key, is ? "=" : "<>", alias));
    }
    return text;
}

static gchar *is_default(const BallastSplitKey *key)
{
    gchar *empty = key->order == BALLAST_ORDER_TEXT ? ballast_split_key_test(key, "=", "") : NULL;
    return either(g_strconcat(key->sql, " IS NULL", NULL),
                  join(empty, "OR", test_aliases(key, TRUE, NULL)));
}

static gchar *is_equal(const BallastSplitKey *key, const gchar *bound)
{
    return bound ? ballast_split_key_test(key, "=", bound) : is_default(key);
}

static gchar *is_above(const BallastSplitKey *key, const gchar *sign, const gchar *bound)
{
    gchar *above = bound                              ? ballast_split_key_test(key, sign, bound)
                   : key->order == BALLAST_ORDER_TEXT ? ballast_split_key_test(key, ">", "")
                                                      : g_strconcat(key->sql, " IS NOT NULL", NULL);
    return both(above, test_aliases(key, FALSE, bound));
}

static gchar *is_below(const BallastSplitKey *key, const gchar *bound, gboolean may_be_default)
{
    if (!may_be_default)
        return ballast_split_key_test(key, "<", bound);
    return either(
        g_strconcat(key->sql, " IS NULL", NULL),
        join(ballast_split_key_test(key, "<", bound), "OR", test_aliases(key, TRUE, bound)));
}

/* The condition that a row's keys are at or above `bounds`. For (2024, 3) it is, in outline, `yr >
 * 2024 OR yr = 2024 AND mo >= 3`. */
static gchar *write_from(const GPtrArray *keys, const GPtrArray *bounds)
{
    guint i = bounds->len - 1;
    gchar *text = is_above(keys->pdata[i], ">=", bounds->pdata[i]);
    while (i-- > 0)
        text = either(is_above(keys->pdata[i], ">", bounds->pdata[i]),
                      both(is_equal(keys->pdata[i], bounds->pdata[i]), text));
    return text;
}

/* The condition that a row's keys are below `bounds`. `past_default` says that the range's lower
 * end has already ruled out the first key's default partition. */
static gchar *write_until(const GPtrArray *keys, const GPtrArray *bounds, gboolean past_default)
{
    gchar *text = NULL;
    for (guint i = bounds->len; i-- > 0;) {
        const BallastSplitKey *key = keys->pdata[i];
        const gchar *bound = bounds->pdata[i];
        gchar *below = bound ? is_below(key, bound, i > 0 || !past_default) : NULL;
        if (text)
            text = either(below, both(is_equal(key, bound), text));
        else
            text = below ? below : is_default(key);
    }
    return text;
}

GStrv ballast_conditions_new(const BallastRanges *ranges)
{
    guint count = ranges->list->len;
    GStrv conditions = g_new0(gchar *, count + 1);
    for (guint i = 0; i < count; i++) {
        const GPtrArray *from = ballast_ranges_at(ranges, i)->from;
        gboolean past_default = !ballast_ranges_may_hold_default(ranges, i, ranges->keys->pdata[0]);
        conditions[i] = i > 0 ? write_from(ranges->keys, from) : NULL;
        if (i + 1 < count)
            conditions[i] = both(
                conditions[i],
                write_until(ranges->keys, ballast_ranges_at(ranges, i + 1)->from, past_default));
    }
    return conditions;
}
