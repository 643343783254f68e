/* Keys are ordered one after another, each with the default partition first. There is no NOT here:
 * under AND and OR alone, a comparison with NULL is as good as false. */
#include "condition.h"

/* Takes both. NULL stands for a term that is left out. */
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

/* Whether the key is an alias, or else is none. Only those that lie above `bound` need a term. */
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

static gchar *write_from(const GPtrArray *keys, const GPtrArray *bounds)
{
    guint i = bounds->len - 1;
    gchar *text = is_above(keys->pdata[i], ">=", bounds->pdata[i]);
    while (i-- > 0)
        text = either(is_above(keys->pdata[i], ">", bounds->pdata[i]),
                      both(is_equal(keys->pdata[i], bounds->pdata[i]), text));
    return text;
}

/* `past_default`: the range's other end has ruled out the first key's default partition. */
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
