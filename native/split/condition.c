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

static gchar *compare(const BallastSplitKey *key, const gchar *sign, const gchar *bound)
{
    g_autofree gchar *literal = ballast_split_key_literal(key, bound);
    return g_strdup_printf("%s %s %s", key->sql, sign, literal);
}

/* Needed only where the alias would by its own value fall above `bound`. */
static gchar *compare_alias(const BallastSplitKey *key, const gchar *sign, const gchar *bound)
{
    return ballast_split_key_compare(key, key->alias, bound) > 0 ? compare(key, sign, key->alias)
                                                                 : NULL;
}

static gchar *is_default(const BallastSplitKey *key)
{
    gchar *empty = key->order == BALLAST_ORDER_TEXT ? compare(key, "=", "") : NULL;
    return either(g_strconcat(key->sql, " IS NULL", NULL),
                  join(empty, "OR", compare_alias(key, "=", NULL)));
}

static gchar *is_equal(const BallastSplitKey *key, const gchar *bound)
{
    return bound ? compare(key, "=", bound) : is_default(key);
}

static gchar *is_above(const BallastSplitKey *key, const gchar *sign, const gchar *bound)
{
    gchar *above = bound                              ? compare(key, sign, bound)
                   : key->order == BALLAST_ORDER_TEXT ? compare(key, ">", "")
                                                      : g_strconcat(key->sql, " IS NOT NULL", NULL);
    return both(above, compare_alias(key, "<>", bound));
}

static gchar *is_below(const BallastSplitKey *key, const gchar *bound, gboolean may_be_default)
{
    if (!may_be_default)
        return compare(key, "<", bound);
    return either(g_strconcat(key->sql, " IS NULL", NULL),
                  join(compare(key, "<", bound), "OR", compare_alias(key, "=", bound)));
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
        gboolean past_default = from->len == 1 || (from->len > 1 && from->pdata[0]);
        conditions[i] = i > 0 ? write_from(ranges->keys, from) : NULL;
        if (i + 1 < count)
            conditions[i] =
                both(conditions[i], write_until(ranges->keys, ballast_ranges_at(ranges, i + 1)->from,
                                                past_default));
    }
    return conditions;
}
