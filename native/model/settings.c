#include "settings.h"

#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "route/route.h"

#define KIB ((gint64)1 << 10)
#define MIB ((gint64)1 << 20)
#define MAX_SIZE ((gint64)1 << 60)

typedef struct {
    const gchar *name;
    gsize offset;
    gint64 fallback;
    gint64 least;
    gint64 most; /* MAX_SIZE marks a size, which may have a unit */
} Number;

static const Number NUMBERS[] = {
    {"ballast.min.bytes", offsetof(BallastSettings, min_bytes), 64 * MIB, 0, MAX_SIZE},
    {"ballast.reducers", offsetof(BallastSettings, reducers), 0, -1, BALLAST_MAX_REDUCERS},
    {"ballast.slots", offsetof(BallastSettings, slots), 0, 0, 1000000},
    {"ballast.file.cost.bytes", offsetof(BallastSettings, file_cost), 64 * KIB, 0, MAX_SIZE},
    {"ballast.sample.bytes", offsetof(BallastSettings, sample_bytes), 32 * MIB, 0, MAX_SIZE},
    {"ballast.max.partitions", offsetof(BallastSettings, max_partitions), 2000, 0, 1000000},
    {"ballast.timeout.ms", offsetof(BallastSettings, timeout_ms), 15000, 1, 600000},
};

/* In the order of the enums, so the default is first. */
static const gchar *const MODES[] = {"apply", "advise", "off"};
static const gchar *const SPLITS[] = {"suggest", "apply", "off"};

const gchar *const ballast_cost_names[] = {"start", "load",  "read", "shuffle",
                                           "write", "merge", NULL};
static const BallastFactors PLAIN_COSTS = {{1, 1, 1, 1, 1, 1}};

static gint64 *number_in(BallastSettings *self, const Number *number)
{
    return G_STRUCT_MEMBER_P(self, number->offset);
}

void ballast_settings_init(BallastSettings *self)
{
    *self = (BallastSettings){.history = TRUE,
                              .costs = PLAIN_COSTS,
                              .silenced = g_new0(gchar *, 1),
                              .admins_silenced = g_new0(gchar *, 1),
                              .moves_off = g_new0(gchar *, 1),
                              .allowed = g_new0(gchar *, 1),
                              .denied = g_new0(gchar *, 1)};
    for (gsize i = 0; i < G_N_ELEMENTS(NUMBERS); i++)
        *number_in(self, &NUMBERS[i]) = NUMBERS[i].fallback;
}

void ballast_settings_copy(BallastSettings *self, const BallastSettings *from)
{
    *self = *from;
    self->request_dir = g_strdup(from->request_dir);
    self->silenced = g_strdupv(from->silenced);
    self->admins_silenced = g_strdupv(from->admins_silenced);
    self->moves_off = g_strdupv(from->moves_off);
    self->allowed = g_strdupv(from->allowed);
    self->denied = g_strdupv(from->denied);
}

void ballast_settings_clear(BallastSettings *self)
{
    g_clear_pointer(&self->request_dir, g_free);
    g_clear_pointer(&self->silenced, g_strfreev);
    g_clear_pointer(&self->admins_silenced, g_strfreev);
    g_clear_pointer(&self->moves_off, g_strfreev);
    g_clear_pointer(&self->allowed, g_strfreev);
    g_clear_pointer(&self->denied, g_strfreev);
}

static gboolean refuse(const gchar *name, const gchar *value, const gchar *wanted, GError **error)
{
    g_autofree gchar *shown_name = ballast_text_printable(name);
    g_autofree gchar *shown = ballast_text_printable(value);
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID, "%s=%s: %s", shown_name, shown,
                wanted);
    return FALSE;
}

/* Takes the unit off the end of `text`, and returns its size. Units are binary, as in Hive. */
static gint64 take_unit(gchar *text)
{
    static const gchar prefixes[] = "kmgt";
    gchar *unit = text + strspn(text, "0123456789 ");
    const gchar *prefix = *unit ? strchr(prefixes, *unit) : NULL;
    const gchar *rest = prefix ? unit + 1 : unit;
    if (*rest && !g_str_equal(rest, "b") && !g_str_equal(rest, "ib"))
        return 1;
    *unit = '\0';
    g_strchomp(text);
    return prefix ? KIB << (10 * (prefix - prefixes)) : 1;
}

static gboolean set_number(BallastSettings *self, const Number *number, const gchar *word,
                           GError **error)
{
    g_autofree gchar *digits = g_strdup(word);
    gint64 unit = number->most == MAX_SIZE ? take_unit(digits) : 1;
    gint64 count = number->fallback;
    if (!*word ||
        g_ascii_string_to_signed(digits, 10, number->least, number->most / unit, &count, NULL)) {
        /* -1 is how Hive's own reducer setting says "choose". */
        *number_in(self, number) = MAX(count, 0) * unit;
        return TRUE;
    }
    g_autofree gchar *range =
        g_strdup_printf("use a whole number from %" G_GINT64_FORMAT " to %" G_GINT64_FORMAT,
                        MAX(number->least, 0), number->most);
    return refuse(number->name, word,
                  number->most == MAX_SIZE ? "use a size such as 0, 65536 or 64MB" : range, error);
}

static gboolean choose(const gchar *name, const gchar *word, const gchar *const choices[3],
                       guint *choice, GError **error)
{
    for (guint i = 0; i < 3; i++) {
        if (!*word || g_str_equal(word, choices[i])) {
            *choice = i;
            return TRUE;
        }
    }
    g_autofree gchar *wanted =
        g_strdup_printf("use %s, %s or %s", choices[0], choices[1], choices[2]);
    return refuse(name, word, wanted, error);
}

/*
 * A name without a database is refused: it would match no table, so a deny list would silently deny
 * nothing.
 */
gboolean ballast_tables_parse(GStrv *list, const gchar *name, const gchar *value, GError **error)
{
    g_autofree gchar *valid = g_utf8_make_valid(value, -1);
    g_autofree gchar *lower = g_utf8_strdown(valid, -1);
    g_auto(GStrv) items = g_strsplit_set(lower, ", \t\r\n", -1);
    g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();
    for (GStrv item = items; *item; item++) {
        if (!**item)
            continue;
        if (strpbrk(*item, "`'\";") || (!strchr(*item, '.') && !g_str_equal(*item, "*")))
            return refuse(name, value, "use unquoted names such as sales.events, or sales.*",
                          error);
        g_strv_builder_add(patterns, *item);
    }
    g_strfreev(*list);
    *list = g_strv_builder_end(patterns);
    return TRUE;
}

gboolean ballast_tables_list(GStrv patterns, const gchar *table)
{
    g_autofree gchar *valid = g_utf8_make_valid(table, -1);
    g_autofree gchar *name = g_utf8_strdown(valid, -1);
    for (GStrv pattern = patterns; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, name))
            return TRUE;
    }
    return FALSE;
}

static gboolean set_costs(BallastFactors *costs, const gchar *name, const gchar *word,
                          GError **error)
{
    g_auto(GStrv) items = g_strsplit(word, ",", -1);
    *costs = PLAIN_COSTS;
    for (GStrv item = items; *item; item++) {
        g_auto(GStrv) pair = g_strsplit(*item, "=", 2);
        gchar *end = NULL;
        gdouble factor = g_strv_length(pair) == 2 ? g_ascii_strtod(g_strstrip(pair[1]), &end) : 0;
        guint cost = 0;
        while (end && cost < BALLAST_COSTS &&
               !g_str_equal(g_strstrip(pair[0]), ballast_cost_names[cost]))
            cost++;
        if (!end || *end || cost == BALLAST_COSTS ||
            !(factor >= 1 / BALLAST_MOST_FACTOR && factor <= BALLAST_MOST_FACTOR))
            return refuse(name, word,
                          "use factors from 0.01 to 100, such as shuffle=2,write=0.5, for start, "
                          "load, read, shuffle, write or merge",
                          error);
        costs->of[cost] = factor;
    }
    return TRUE;
}

static gboolean check_flag(const gchar *name, const gchar *word, GError **error)
{
    return !*word || g_str_equal(word, "true") || g_str_equal(word, "false") ||
           refuse(name, word, "use true or false", error);
}

gboolean ballast_settings_set(BallastSettings *self, const gchar *name, const gchar *value,
                              GError **error)
{
    g_autofree gchar *word = g_strstrip(g_ascii_strdown(value, -1));
    for (gsize i = 0; i < G_N_ELEMENTS(NUMBERS); i++) {
        if (g_str_equal(name, NUMBERS[i].name))
            return set_number(self, &NUMBERS[i], word, error);
    }
    if (g_str_equal(name, "ballast.mode"))
        return choose(name, word, MODES, &self->mode, error);
    if (g_str_equal(name, "ballast.split"))
        return choose(name, word, SPLITS, &self->split, error);
    if (g_str_equal(name, "ballast.costs"))
        return set_costs(&self->costs, name, word, error);
    if (g_str_equal(name, "ballast.history")) {
        self->history = !g_str_equal(word, "false");
        return check_flag(name, word, error);
    }
    if (g_str_equal(name, "ballast.history.measure")) {
        self->measures = g_str_equal(word, "true");
        return check_flag(name, word, error);
    }
    /* These are read from the admin's files where they are needed. */
    if (ballast_text_is_among(name, "ballast.enabled ballast.log.values ballast.llap.jar"))
        return check_flag(name, word, error);
    if (g_str_equal(name, "ballast.history.dir"))
        return TRUE;
    if (g_str_equal(name, "ballast.tables.allow"))
        return ballast_tables_parse(&self->allowed, name, value, error);
    if (g_str_equal(name, "ballast.tables.deny"))
        return ballast_tables_parse(&self->denied, name, value, error);
    if (g_str_equal(name, "ballast.request.dir")) {
        g_free(self->request_dir);
        self->request_dir = *word ? g_strstrip(g_strdup(value)) : NULL;
        return TRUE;
    }
    GStrv *words = g_str_equal(name, "ballast.advice.silence") ? &self->silenced
                   : g_str_equal(name, "ballast.moves.off")    ? &self->moves_off
                                                               : NULL;
    if (words) {
        g_strfreev(*words);
        *words = g_strsplit_set(word, ", \t\r\n", -1);
        return TRUE;
    }
    return refuse(name, value, "Ballast has no such setting", error);
}
