/*
 * tiny-partitions: a table has thousands of partitions, each far smaller than a split. The rule
 * suggests a coarser key for a date, such as its month or year, and buckets in place of any other
 * key.
 */
#include <math.h>
#include <string.h>

#include "advise/division.h"
#include "advise/lookup.h"
#include "advise/rebuild.h"
#include "advise/sql.h"
#include "estimate/evidence.h"

#define MANY 2000
#define TINY (1.0 / 16) /* of a split */

typedef struct {
    const gchar *name;
    const gchar *pattern; /* what the key's values must look like to be cut to this period */
    guint length;
} Period;

#define DASHED "^\\d{4}-\\d\\d-\\d\\d"
#define COMPACT "^(19|20)\\d\\d(0[1-9]|1[0-2])[0-3]\\d(\\d\\d)?$"

/* Finest first. */
static const Period PERIODS[] = {
    {"day", DASHED, 10}, {"month", DASHED, 7},  {"year", DASHED, 4},
    {"day", COMPACT, 8}, {"month", COMPACT, 6}, {"year", COMPACT, 4},
};

static gdouble count_values(const BallastAdvice *self, guint key)
{
    BallastCount count = {0};
    if (self->decision && !ballast_count_key(self->decision->job.facts, key, &count, NULL))
        count.likely = 0;
    return MAX(count.likely, ballast_profile_count_values(self->written.profile, key));
}

/* The partitions that are left when `key` is cut to `length` characters. */
static gdouble count_coarser(const BallastAdvice *self, guint key, guint length)
{
    const BallastProfile *profile = self->written.profile;
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (guint i = 0; i < profile->parts->len; i++) {
        GString *name = g_string_new(NULL);
        GStrv values = ballast_profile_part(profile, i)->values;
        for (guint k = 0; values[k]; k++)
            g_string_append_printf(name, "%.*s/", k == key ? (gint)length : -1, values[k]);
        g_hash_table_add(names, g_string_free(name, FALSE));
    }
    return g_hash_table_size(names);
}

static gboolean all_match(const BallastAdvice *self, guint key, const gchar *pattern)
{
    const BallastProfile *profile = self->written.profile;
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    for (guint i = 0; i < profile->parts->len; i++) {
        const gchar *value = ballast_profile_part(profile, i)->values[key];
        if (!g_str_equal(value, self->hive.default_partition) &&
            !g_regex_match(regex, value, 0, NULL))
            return FALSE;
    }
    return profile->parts->len > 0;
}

/* The finest period that leaves few enough partitions, or NULL. */
static const Period *choose_period(const BallastAdvice *self, guint key, gdouble most,
                                   gdouble *partitions)
{
    for (gsize i = 0; self->written.profile && i < G_N_ELEMENTS(PERIODS); i++) {
        if (!all_match(self, key, PERIODS[i].pattern))
            continue;
        *partitions = count_coarser(self, key, PERIODS[i].length);
        if (*partitions <= most)
            return &PERIODS[i];
    }
    return NULL;
}

void ballast_rule_tiny_partitions(BallastAdvice *self)
{
    const BallastDivision *written = &self->written;
    gdouble many = MIN(MAX((gdouble)self->settings->max_partitions, 1), MANY);
    gdouble each = written->bytes / MAX(written->partitions, 1);
    if (written->partitions <= many || written->bytes <= 0 || each >= self->split_bytes * TINY)
        return;
    guint key = 0;
    gdouble values = 0;
    for (guint i = 0; i < written->keys->len; i++) {
        gdouble count = count_values(self, i);
        key = count > values ? i : key;
        values = MAX(values, count);
    }
    if (values == 0)
        return;

    const gchar *name = ballast_division_key(written, key)->name;
    gdouble left = 0;
    const Period *period = choose_period(self, key, many / 2, &left);
    g_autofree gchar *derived = period ? g_strconcat(name, "_", period->name, NULL) : NULL;
    g_autoptr(GString) derivation = g_string_new("substr(cast(");
    ballast_sql_name(derivation, name);
    g_string_append_printf(derivation, " AS string), 1, %u)", period ? period->length : 0);
    BallastRebuild rebuild = {.suffix = period ? period->name : "bucketed",
                              .demote = name,
                              .derive = derived,
                              .derivation = derivation->str};
    g_autofree gchar *remedy = NULL;
    if (period) {
        remedy = g_strdup_printf("Its %s would make %s", period->name, ballast_count(left).text);
    } else {
        left = written->profile ? count_coarser(self, key, 0) : ceil(written->partitions / values);
        rebuild.bucket_by = name;
        rebuild.buckets =
            CLAMP(ceil(written->bytes / MAX(left, 1) / self->split_bytes), 2, BALLAST_MAX_BUCKETS);
        remedy = g_strdup_printf("Make it a column, and bucket by it into %s",
                                 ballast_count(rebuild.buckets).text);
    }
    /* An insert's target may hold more than this one load. */
    rebuild.partitions = self->stored ? left : 0;

    BallastRemark *piece = ballast_advice_give(
        self, written->label,
        "the key %s has %s values, which makes %s%s partitions of about %s each. %s", name,
        ballast_count(values).text, self->stored ? "" : "at least ",
        ballast_count(written->partitions).text, ballast_size(each).text, remedy);
    ballast_piece_count(piece, "partitions", written->partitions);
    ballast_piece_count(piece, "key_values", values);
    ballast_piece_count(piece, "partition_bytes", each);
    ballast_piece_count(piece, "suggested_partitions", left);
    g_autoptr(BallastTable) table = ballast_lookup_table(self, written->db, written->table);
    if (table && !(derived && g_strv_contains((const gchar *const *)table->columns, derived)))
        ballast_rebuild_suggest(self, piece, written->db, written->table, table, &rebuild);
}
