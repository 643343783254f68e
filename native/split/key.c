#include "key.h"

#include <math.h>
#include <string.h>

#include "base/quote.h"

#define DIGITS "0123456789"
#define MAX_BOUND_CHARS 200
/* Hive compares text as UTF-8 in tasks and as UTF-16 in its optimizer. The two orders agree for
 * characters up to this one. */
#define LAST_SAFE_CHAR 0xd7ff
/* File formats disagree on the calendar for earlier dates, so no bound is earlier. */
#define FIRST_SAFE_DAY "1583-01-01 00:00:00"
#define MARK "/"
#define FLOATING_AS "decimal(38,9)"

/* 0 for a type that is not an integer. */
static guint integer_bits(const gchar *type)
{
    static const gchar *const types[] = {"tinyint", "smallint", "int", "bigint"};
    for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
        if (g_str_equal(type, types[i]))
            return 8U << i;
    }
    return 0;
}

static BallastOrder order_of(const gchar *type)
{
    if (integer_bits(type) > 0)
        return BALLAST_ORDER_INTEGER;
    if (g_str_has_prefix(type, "decimal"))
        return BALLAST_ORDER_DECIMAL;
    if (g_str_equal(type, "float") || g_str_equal(type, "double"))
        return BALLAST_ORDER_FLOATING;
    if (g_str_equal(type, "boolean"))
        return BALLAST_ORDER_BOOLEAN;
    if (g_str_equal(type, "date"))
        return BALLAST_ORDER_DATE;
    return g_str_equal(type, "timestamp") ? BALLAST_ORDER_TIMESTAMP : BALLAST_ORDER_TEXT;
}

static gchar *place_text(const gchar *type, const gchar *value)
{
    g_autofree gchar *valid = g_utf8_make_valid(value, -1);
    GString *bound = g_string_new(NULL);
    const gchar *at = valid;
    for (guint chars = 0; *at && chars < MAX_BOUND_CHARS; chars++, at = g_utf8_next_char(at)) {
        g_string_append_unichar(bound, MIN(g_utf8_get_char(at), LAST_SAFE_CHAR));
        if (g_utf8_get_char(at) > LAST_SAFE_CHAR)
            break;
    }
    while (g_str_has_prefix(type, "char") && g_str_has_suffix(bound->str, " "))
        g_string_truncate(bound, bound->len - 1);
    return g_string_free(bound, bound->len == 0);
}

static gchar *place_integer(const gchar *type, const gchar *value)
{
    gint64 most = G_MAXINT64 >> (64 - integer_bits(type));
    gint64 number = 0;
    if (!g_ascii_string_to_signed(value, 10, -most - 1, most, &number, NULL))
        return NULL;
    return g_strdup_printf("%" G_GINT64_FORMAT, number);
}

/* The bound for a decimal, without needless zeros at either end. NULL for a number that the type
 * cannot hold: it would widen the comparison past 38 digits, where Hive gives NULL. */
static gchar *place_decimal(const gchar *type, const gchar *value)
{
    const gchar *open = strchr(type, '(');
    const gchar *comma = strchr(type, ',');
    gint64 precision = open ? g_ascii_strtoll(open + 1, NULL, 10) : 10;
    gint64 scale = comma ? g_ascii_strtoll(comma + 1, NULL, 10) : 0;

    gboolean negative = *value == '-';
    const gchar *whole = value + negative + strspn(value + negative, "0");
    gint wholes = (gint)strspn(whole, DIGITS);
    const gchar *fraction = whole + wholes + (whole[wholes] == '.');
    gint fractions = (gint)strspn(fraction, DIGITS);
    if (fraction[fractions] || !strpbrk(value, DIGITS))
        return NULL;
    while (fractions > 0 && fraction[fractions - 1] == '0')
        fractions--;
    if (fractions > scale || wholes > precision - scale)
        return NULL;
    return g_strdup_printf("%s%s%.*s%s%.*s", negative && wholes + fractions > 0 ? "-" : "",
                           wholes > 0 ? "" : "0", wholes, whole, fractions > 0 ? "." : "",
                           fractions, fraction);
}

static gchar *place_floating(const gchar *value)
{
    gchar *end = NULL;
    gdouble number = g_ascii_strtod(value, &end);
    gchar text[64];
    if (*end || !(fabs(number) < 1e29))
        return NULL;
    return place_decimal(FLOATING_AS, g_ascii_formatd(text, sizeof text, "%.9f", number));
}

/* The bound for a date or a timestamp: its first `length` characters. Fractions of a second are
 * dropped, so that the order of the text is the order of time. */
static gchar *place_time(const gchar *value, gsize length)
{
    static const gchar shape[] = "0000-00-00 00:00:00";
    for (gsize i = 0; i < length; i++) {
        if (shape[i] == '0' ? !g_ascii_isdigit(value[i]) : value[i] != shape[i])
            return NULL;
    }
    gint fields[6] = {0};
    for (gsize i = 0; 3 * i + 2 < length; i++)
        fields[i] = (gint)g_ascii_strtoll(value + (i > 0 ? 3 * i + 2 : 0), NULL, 10);
    g_autoptr(GDateTime) time =
        g_date_time_new_utc(fields[0], fields[1], fields[2], fields[3], fields[4], fields[5]);
    if (!time)
        return NULL;
    return g_strndup(strcmp(value, FIRST_SAFE_DAY) < 0 ? FIRST_SAFE_DAY : value, length);
}

static gchar *place(const BallastSplitKey *self, const gchar *value)
{
    switch (self->order) {
    case BALLAST_ORDER_INTEGER:
        return place_integer(self->type, value);
    case BALLAST_ORDER_DECIMAL:
        return place_decimal(self->type, value);
    case BALLAST_ORDER_FLOATING:
        return place_floating(value);
    case BALLAST_ORDER_BOOLEAN:
        return g_strdup(g_ascii_strcasecmp(value, "true") == 0 ? "1" : "0");
    case BALLAST_ORDER_DATE:
        return place_time(value, strlen("2000-01-01"));
    case BALLAST_ORDER_TIMESTAMP:
        return place_time(value, strlen(FIRST_SAFE_DAY));
    default:
        return place_text(self->type, value);
    }
}

gchar *ballast_split_key_place(const BallastSplitKey *self, const gchar *value)
{
    if (!*value || g_str_equal(value, self->default_partition))
        return NULL;
    g_autofree gchar *bound = place(self, value);
    if (bound && g_ptr_array_find_with_equal_func(self->aliases, bound, g_str_equal, NULL))
        return NULL;
    return g_steal_pointer(&bound);
}

gboolean ballast_split_key_add_alias(BallastSplitKey *self, const gchar *value)
{
    gchar *bound = ballast_split_key_place(self, value);
    if (!bound)
        return TRUE;
    g_ptr_array_add(self->aliases, bound);
    return self->order == BALLAST_ORDER_BOOLEAN ||
           (self->order != BALLAST_ORDER_FLOATING && g_str_equal(bound, value));
}

static gint compare_numbers(const gchar *a, const gchar *b)
{
    if ((*a == '-') != (*b == '-'))
        return *a == '-' ? -1 : 1;
    gint longer = (gint)strcspn(a, ".") - (gint)strcspn(b, ".");
    gint order = longer != 0 ? longer : strcmp(a, b);
    return *a == '-' ? -order : order;
}

static gboolean is_number(const BallastSplitKey *self)
{
    return self->order != BALLAST_ORDER_TEXT && self->order != BALLAST_ORDER_DATE &&
           self->order != BALLAST_ORDER_TIMESTAMP;
}

gint ballast_split_key_compare(const BallastSplitKey *self, const gchar *a, const gchar *b)
{
    return a && b && is_number(self) ? compare_numbers(a, b) : g_strcmp0(a, b);
}

static gchar *write_literal(const BallastSplitKey *self, const gchar *bound)
{
    switch (self->order) {
    case BALLAST_ORDER_TEXT:
        return ballast_quote_text(bound);
    case BALLAST_ORDER_DATE:
        return g_strdup_printf("DATE '%s'", bound);
    case BALLAST_ORDER_TIMESTAMP:
        return g_strdup_printf("TIMESTAMP '%s'", bound);
    case BALLAST_ORDER_DECIMAL:
    case BALLAST_ORDER_FLOATING:
        return g_strconcat(bound, "BD", NULL);
    default:
        return g_strdup(bound);
    }
}

/* The metastore fails on a function that is compared with the default partition's name. So for that
 * name, both sides get MARK at their end: concat(k, '/') = '__HIVE_DEFAULT_PARTITION__/'. */
gchar *ballast_split_key_test(const BallastSplitKey *self, const gchar *sign, const gchar *bound)
{
    gboolean marks = self->marked && g_str_equal(bound, self->default_partition);
    g_autofree gchar *value = g_strconcat(bound, marks ? MARK : "", NULL);
    g_autofree gchar *literal = write_literal(self, value);
    return g_strdup_printf("%s %s %s", marks ? self->marked : self->sql, sign, literal);
}

/* Whether the key's value may be too wide for its integer type. A vectorized cast to a narrower
 * integer does nothing. The high bits go only when the row is written, so a filter sees 4294967301
 * where the table gets 5. */
static gboolean may_overflow(const BallastKeySpec *spec)
{
    guint bits = integer_bits(spec->type);
    for (const gchar *const *type = spec->made_from; type && *type; type++) {
        BallastOrder order = order_of(*type);
        if (order == BALLAST_ORDER_FLOATING || order == BALLAST_ORDER_TIMESTAMP ||
            integer_bits(*type) > bits)
            return bits < 64;
    }
    return !spec->made_from && bits < 64;
}

static gchar *write_integer(const BallastKeySpec *spec, const gchar *stored)
{
    if (!may_overflow(spec))
        return g_strdup(stored);
    gint64 half = (gint64)1 << (integer_bits(spec->type) - 1);
    return g_strdup_printf("pmod(%s + %" G_GINT64_FORMAT "L, %" G_GINT64_FORMAT
                           "L) - %" G_GINT64_FORMAT "L",
                           stored, half, 2 * half, half);
}

/* The expression for a key that is text, with `end` added if the key may prune partitions. There it
 * is wrapped in concat(), even for an empty `end`. A bare comparison would be handed to the
 * metastore's database, which has a collation of its own, but behind a function Hive prunes by
 * itself. */
static gchar *write_text(const BallastKeySpec *spec, const gchar *stored, const gchar *end)
{
    g_autofree gchar *text = g_str_equal(spec->type, "string")
                                 ? g_strdup(stored)
                                 : g_strdup_printf("CAST(%s AS string)", stored);
    /* Hive repairs broken UTF-8 when it names a folder, so different bytes can share one. They may
     * lie on both sides of a bound, unless the bound is ASCII. So compare the repaired text. */
    if (spec->beyond_ascii) {
        g_autofree gchar *raw = g_steal_pointer(&text);
        text = g_strdup_printf("decode(encode(%s, 'UTF-8'), 'UTF-8')", raw);
    }
    return spec->prunes ? g_strdup_printf("concat(%s, '%s')", text, end) : g_steal_pointer(&text);
}

static gchar *write_key(BallastOrder order, const BallastKeySpec *spec, const gchar *stored)
{
    switch (order) {
    case BALLAST_ORDER_TEXT:
        return write_text(spec, stored, "");
    case BALLAST_ORDER_INTEGER:
        return write_integer(spec, stored);
    case BALLAST_ORDER_FLOATING:
        /* Hive's operators disagree on NaN and -0.0. These casts make NaN NULL, and -0.0 plain
         * zero. */
        return g_strdup_printf("CAST(CAST(%s AS string) AS " FLOATING_AS ")", stored);
    case BALLAST_ORDER_BOOLEAN:
        return g_strdup_printf("CAST(%s AS int)", stored);
    default:
        return g_strdup(stored);
    }
}

/* The expression for `folded`, or NULL if none is needed. The folder of a char has the padding in
 * its name. So '' is no alias for a char, and the default partition's name is one only if it is
 * exactly as long as the type. */
static gchar *write_folded(const BallastSplitKey *self, const gchar *column)
{
    const gchar *name = self->default_partition;
    g_autofree gchar *exact = g_strdup_printf("char(%ld)", g_utf8_strlen(name, -1));
    gboolean padded = g_str_has_prefix(self->type, "char");
    if (padded && !g_str_equal(self->type, exact))
        return NULL;
    g_autofree gchar *named = ballast_split_key_test(self, "=", name);
    if (padded || self->order != BALLAST_ORDER_TEXT)
        return g_strdup_printf("CASE WHEN %s THEN NULL ELSE %s END", named, column);
    return g_strdup_printf("CASE WHEN %s = '' OR %s THEN NULL ELSE %s END", self->sql, named,
                           column);
}

/* Adds the default partition's name as an alias, if it is also a value of the key's type: an admin
 * may have named it 0 or 1970-01-01. FALSE if no condition can pick out just that value. */
static gboolean find_alias(BallastSplitKey *self)
{
    const gchar *name = self->default_partition;
    if (self->order == BALLAST_ORDER_BOOLEAN)
        return g_ascii_strcasecmp(name, "true") != 0 && g_ascii_strcasecmp(name, "false") != 0;
    gchar *alias = self->order == BALLAST_ORDER_TEXT ? g_strdup(name) : place(self, name);
    if (!alias)
        return TRUE;
    g_ptr_array_add(self->aliases, alias);
    return self->order != BALLAST_ORDER_FLOATING && self->order != BALLAST_ORDER_DECIMAL &&
           g_str_equal(alias, name);
}

gboolean ballast_split_key_init(BallastSplitKey *self, const BallastKeySpec *spec)
{
    *self = (BallastSplitKey){.name = spec->name,
                              .type = spec->type,
                              .default_partition = spec->default_partition,
                              .order = order_of(spec->type),
                              .aliases = g_ptr_array_new_with_free_func(g_free)};
    g_autofree gchar *column = ballast_quote_name(spec->column);
    g_autofree gchar *stored = g_strdup_printf("CAST(%s AS %s)", column, spec->type);
    self->sql = write_key(self->order, spec, stored);
    self->sql_makes_text = self->order == BALLAST_ORDER_FLOATING ||
                           (self->order == BALLAST_ORDER_TEXT && !g_str_equal(self->sql, stored));
    if (self->order == BALLAST_ORDER_TEXT && spec->prunes)
        self->marked = write_text(spec, stored, MARK);
    if (!find_alias(self))
        return FALSE;
    self->folded = self->aliases->len > 0 ? write_folded(self, column) : NULL;
    return TRUE;
}

void ballast_split_key_clear(gpointer key)
{
    BallastSplitKey *self = key;
    g_free(self->sql);
    g_free(self->marked);
    g_free(self->folded);
    g_ptr_array_unref(self->aliases);
}
