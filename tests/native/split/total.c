/* Every row meets exactly one condition. The conditions are run as SQL, with its three values. */
#include <math.h>
#include <string.h>

#include "split/condition.h"
#include "suite.h"

#define CASES 150
#define KEYS 3
#define VALUES 8

typedef enum { NO, UNKNOWN, YES } Truth;

typedef struct {
    const gchar *type;
    const gchar *default_partition;
    const gchar *values[VALUES]; /* the first `aliases` share the default partition's range */
    guint aliases;
    const gchar *added; /* NULL, or an alias such as pruning adds */
} Kind;

static const Kind KINDS[] = {
    {"string", "m", {NULL, "", "m", "A", "a", "mm", "z", "9"}, 3, NULL},
    {"string", "_", {NULL, "", "_", "q", "10", "9", "a", "z"}, 4, "q"},
    {"bigint", "_", {NULL, "-10", "-9", "0", "9", "10", "100", "101"}, 1, NULL},
    {"bigint", "7", {NULL, "7", "-1", "0", "6", "8", "10", "70"}, 2, NULL},
};

typedef struct {
    gchar *at;
    const gchar *const *row;
} Reader;

static gboolean take(Reader *self, const gchar *word)
{
    gboolean there = *self->at == *word && g_str_has_prefix(self->at, word);
    self->at += there ? strlen(word) : 0;
    return there;
}

/* The keys are named 0, 1 and 2. Check writes to a file for each assertion, so these are GLib's. */
static Truth read_comparison(Reader *self)
{
    guint key = (guint)(*self->at++ - '0');
    g_assert_cmpuint(key, <, KEYS);
    const gchar *value = self->row[key];
    if (take(self, " IS NULL"))
        return value ? NO : YES;
    if (take(self, " IS NOT NULL"))
        return value ? YES : NO;
    g_autofree gchar *sign = g_strndup(self->at + 1, strcspn(self->at + 1, " "));
    self->at += strlen(sign) + 2;
    gint64 order = 0;
    if (take(self, "'")) {
        g_autofree gchar *text = g_strndup(self->at, strcspn(self->at, "'"));
        self->at += strlen(text) + 1;
        order = g_strcmp0(value, text);
    } else {
        gint64 number = g_ascii_strtoll(self->at, &self->at, 10);
        order = g_ascii_strtoll(value ? value : "0", NULL, 10) - number;
    }
    return !value ? UNKNOWN : strchr(sign, order < 0 ? '<' : order > 0 ? '>' : '=') ? YES : NO;
}

static Truth read_condition(Reader *self)
{
    Truth any = NO;
    do {
        Truth all = YES;
        do {
            gboolean bracket = take(self, "(");
            Truth term = bracket ? read_condition(self) : read_comparison(self);
            g_assert_true(!bracket || take(self, ")"));
            all = MIN(all, term);
        } while (take(self, " AND "));
        any = MAX(any, all);
    } while (take(self, " OR "));
    return any;
}

static guint find_range(GStrv conditions, const gchar *const *row)
{
    guint found = G_MAXUINT;
    for (guint i = 0; conditions[i]; i++) {
        Reader reader = {conditions[i], row};
        if (read_condition(&reader) == YES) {
            g_assert_cmpuint(found, ==, G_MAXUINT);
            found = i;
        }
        g_assert_true(!*reader.at);
    }
    g_assert_cmpuint(found, !=, G_MAXUINT);
    return found;
}

static GArray *new_keys(const Kind *const *kinds, guint count)
{
    GArray *keys = g_array_new(FALSE, TRUE, sizeof(BallastSplitKey));
    g_array_set_clear_func(g_array_set_size(keys, count), ballast_split_key_clear);
    for (guint k = 0; k < count; k++) {
        BallastSplitKey *key = &g_array_index(keys, BallastSplitKey, k);
        BallastKeySpec spec = {"k",  kinds[k]->type, "c",  kinds[k]->default_partition,
                               NULL, FALSE,          FALSE};
        ck_assert(ballast_split_key_init(key, &spec));
        ck_assert(!kinds[k]->added || ballast_split_key_add_alias(key, kinds[k]->added));
        g_free(key->sql);
        key->sql = g_strdup_printf("%u", k);
    }
    return keys;
}

static BallastProfile *random_profile(GRand *random, const Kind *const *kinds, guint count)
{
    BallastProfile *profile = ballast_profile_new("test", 1);
    profile->any_value = count > 1 && g_rand_int_range(random, 0, 5) == 0;
    for (gint parts = g_rand_int_range(random, 2, 40); parts > 0; parts--) {
        GStrv values = g_new0(gchar *, count + 1);
        for (guint k = 0; k < count; k++) {
            const gchar *value = kinds[k]->values[g_rand_int_range(random, 0, VALUES)];
            values[k] = g_strdup(value && *value ? value : kinds[k]->default_partition);
        }
        ballast_profile_add(profile, values, pow(g_rand_int_range(random, 1, 9), 3), 1);
    }
    ballast_profile_finish(profile, 1e6);
    return profile;
}

static void check_every_row(const BallastRanges *ranges, GStrv conditions, const GArray *keys,
                            const Kind *const *kinds)
{
    for (guint n = 0; n < 1U << (3 * keys->len); n++) {
        const gchar *row[KEYS] = {0};
        const gchar *folded[KEYS] = {0};
        for (guint k = 0; k < MIN(keys->len, KEYS); k++) {
            guint place = n >> (3 * k) & (VALUES - 1);
            row[k] = kinds[k]->values[place];
            folded[k] = place < kinds[k]->aliases ? NULL : row[k];
        }
        guint range = find_range(conditions, row);
        ck_assert_uint_eq(range, find_range(conditions, folded));
        for (guint k = 0; k < keys->len; k++)
            ck_assert(folded[k] || ballast_ranges_may_hold_default(
                                       ranges, range, &g_array_index(keys, BallastSplitKey, k)));
    }
}

START_TEST(ranges_are_disjoint_and_total)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    guint plans = 0;
    for (guint c = 0; c < CASES; c++) {
        const Kind *kinds[KEYS];
        for (guint k = 0; k < KEYS; k++)
            kinds[k] = &KINDS[g_rand_int_range(random, 0, G_N_ELEMENTS(KINDS))];
        g_autoptr(GArray) keys = new_keys(kinds, c % 10 ? 1 + c % 2 : KEYS);
        g_autoptr(BallastProfile) profile = random_profile(random, kinds, keys->len);
        g_auto(BallastRanges) ranges;
        ballast_ranges_init(&ranges, profile, keys, c % 3 ? INFINITY : 3, c % 5 ? G_MAXUINT : 3);
        if (ranges.list->len < 2)
            continue;
        plans++;
        g_auto(GStrv) conditions = ballast_conditions_new(&ranges);
        check_every_row(&ranges, conditions, keys, kinds);
        for (guint r = 0; r < ranges.list->len; r++) {
            const GPtrArray *parts = ballast_ranges_at(&ranges, r)->parts;
            for (guint p = 0; p < parts->len; p++) {
                const gchar *row[KEYS] = {0};
                for (guint k = 0; k < MIN(keys->len, KEYS); k++) {
                    const gchar *value = ((const BallastPart *)parts->pdata[p])->values[k];
                    row[k] = g_str_equal(value, kinds[k]->default_partition) ? NULL : value;
                }
                ck_assert_uint_eq(find_range(conditions, row), r);
            }
        }
    }
    ck_assert_uint_gt(plans, CASES * 9 / 10);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ranges_are_disjoint_and_total);
}
