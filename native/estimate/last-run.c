/*
 * Evidence from the history: a statement that has run before is expected to write what it wrote
 * then, scaled by the size of its input. A key that is a date is moved forward to today's load.
 */
#include <math.h>

#include "base/dates.h"
#include "evidence.h"

#define DAY_MILLIS 86400e3

#define MOST_GROWTH 2.0
#define MOST_COMPRESSION 50.0
#define STEADY_ROWS 1.25
#define HOT_SHARE 0.2
#define CONFIDENCE 0.92
#define CONFIDENCE_UNSTEADY 0.5

/* The load's partition at `place`, largest first. NULL if there is no load, or no such place. */
static const BallastPastKey *get_key(const BallastPastLoad *load, guint place)
{
    return load && place < load->keys->len ? &g_array_index(load->keys, BallastPastKey, place)
                                           : NULL;
}

static const gchar *get_value(const BallastPastKey *key, guint column)
{
    return key && column < g_strv_length(key->values) ? key->values[column] : "";
}

static gint count_days(gdouble days)
{
    return (gint)lround(CLAMP(days, -G_MAXINT16, G_MAXINT16));
}

/* The days between the dates that the two runs' statements name; 0 if either names none. */
static gint count_named_days(const BallastOccasion *from, const BallastOccasion *to)
{
    return from->date > 0 && to->date > 0 ? count_days(to->date - from->date) : 0;
}

static gint count_passed_days(const BallastOccasion *from, const BallastOccasion *to)
{
    return count_days((to->time - from->time) / DAY_MILLIS);
}

/* How far the date of the largest partition moved between two loads. */
static gint find_step(const BallastPastLoad *before, const BallastPastLoad *last, guint column)
{
    gint first = ballast_date_in(get_value(get_key(before, 0), column));
    gint second = ballast_date_in(get_value(get_key(last, 0), column));
    return first > 0 && second > 0 ? second - first : 0;
}

/* How many days that date has moved from the last load to today's. `before` may be NULL. */
static gint find_shift(const BallastPastLoad *before, const BallastPastLoad *last,
                       const BallastOccasion *today, guint column)
{
    gint step = find_step(before, last, column);
    gboolean named = before && count_named_days(&before->when, &last->when) != 0;
    if (before && step == 0 && (named || count_passed_days(&before->when, &last->when) > 0))
        return 0;
    if (named || count_named_days(&last->when, today) != 0)
        return count_named_days(&last->when, today);
    return count_passed_days(&last->when, today) > 0 ? count_passed_days(&last->when, today) : step;
}

/*
 * A mask of the keys to treat as "any value". With keys (day, advertiser), say, a load that wrote
 * only one day will write another next time, with the same advertisers. The mask is empty if it
 * would cover every key, since nothing would then tell partitions apart.
 */
static guint32 find_any_value(const BallastPastLoad *load, guint columns)
{
    guint32 mask = 0;
    gboolean all = TRUE;
    for (guint column = 0; column < columns; column++) {
        const gchar *value = get_value(get_key(load, 0), column);
        gboolean single = ballast_date_in(value) > 0;
        for (guint place = 0; single && place < load->keys->len; place++)
            single = g_str_equal(get_value(get_key(load, place), column), value);
        mask |= (guint32)single << column;
        all &= single;
    }
    return all ? 0 : mask;
}

/*
 * Whether the largest partition of `load`, if it is hot, had at least half that share in `other`
 * too.
 */
static gboolean recurs(const BallastPastLoad *load, const BallastPastLoad *other, guint columns)
{
    gdouble share = (get_key(load, 0) ? get_key(load, 0)->rows : 0) / MAX(load->rows, 1);
    gboolean found = share < HOT_SHARE;
    for (guint place = 0; !found && get_key(other, place); place++) {
        const BallastPastKey *key = get_key(other, place);
        found = key->rows >= share / 2 * other->rows;
        for (guint column = 0; found && column < columns; column++) {
            g_autofree gchar *moved = ballast_date_shift(get_value(get_key(load, 0), column),
                                                         find_step(load, other, column));
            found = g_str_equal(moved, get_value(key, column));
        }
    }
    return found;
}

static gdouble find_density(const BallastPastLoad *load)
{
    return load->rows / MAX(load->when.bytes, 1);
}

/*
 * NULL, or why the count of rows is a guess. Behind a filter or a join, the input's size predicts
 * the rows only if the last two runs wrote about as many rows for each byte.
 */
static const gchar *find_rows_doubt(const BallastRequest *request, const BallastPastLoad *before,
                                    const BallastPastLoad *last)
{
    gdouble change = before ? find_density(last) / find_density(before) : 0;
    gboolean plain = request->sources->len > 0;
    for (guint i = 0; i < request->sources->len; i++) {
        const BallastSource *source = ballast_request_source(request, i);
        plain &= !source->filtered && !source->doubt && source->relation == BALLAST_RELATION_SAME;
    }
    return plain || (change <= STEADY_ROWS && change >= 1 / STEADY_ROWS)
               ? NULL
               : "its runs so far do not show that the rows follow the size of the input";
}

static void add_keys(BallastProfile *profile, const BallastPastLoad *load, const gint *shifts,
                     guint columns)
{
    for (guint place = 0; place < load->keys->len; place++) {
        const BallastPastKey *key = get_key(load, place);
        if (g_strv_length(key->values) != columns || key->rows <= 0)
            continue;
        GStrv values = g_new0(gchar *, columns + 1);
        for (guint i = 0; i < columns; i++)
            values[i] = profile->any_value >> i & 1
                            ? g_strdup("")
                            : ballast_date_shift(get_value(key, i), shifts[i]);
        ballast_profile_add(profile, values, key->rows, key->rows);
    }
    profile->unforeseen_rows = MAX(load->rows - profile->rows, 0);
    profile->rows += profile->unforeseen_rows;
}

/*
 * Whether the last run may be trusted with no look at today's rows. Without the sorted shuffle, a
 * writer holds a file open for every partition, so an unexpected backfill would exhaust its memory.
 * Either the plan has a shuffle, or statistics must rule a backfill out.
 */
static gboolean is_safe_unseen(const BallastFacts *facts, const BallastPastLoad *last)
{
    BallastShape shape = facts->request->stock.shape;
    return shape == BALLAST_SHAPE_SORTED || shape == BALLAST_SHAPE_DISTRIBUTED ||
           ballast_moves_have(last->moves, BALLAST_MOVE_SORT) ||
           facts->most_partitions <= MOST_GROWTH * last->partitions;
}

static BallastProfile *estimate(BallastFacts *facts, GError **error)
{
    const BallastRequest *request = facts->request;
    const BallastRecollection *history = &request->history;
    const BallastOccasion *today = &history->today;
    guint columns = request->keys->len;
    const BallastPastLoad *last = history->last.keys ? &history->last : NULL;
    const BallastPastLoad *before = history->before.keys ? &history->before : NULL;
    gdouble growth = today->bytes / history->last.when.bytes;
    if (!last || request->private_values || request->branch > 0 || !is_safe_unseen(facts, last) ||
        !(growth <= MOST_GROWTH && growth >= 1 / MOST_GROWTH))
        return ballast_no_evidence(error, "the statement has not run on data like this");

    gboolean steady = !before || (recurs(before, last, columns) && recurs(last, before, columns));
    g_autoptr(BallastProfile) profile =
        ballast_profile_new(BALLAST_HISTORY_EVIDENCE, steady ? CONFIDENCE : CONFIDENCE_UNSTEADY);
    gint shifts[BALLAST_MAX_KEYS] = {0};
    for (guint column = 0; column < columns; column++)
        shifts[column] = find_shift(before, last, today, column);
    profile->any_value = find_any_value(last, columns);
    add_keys(profile, last, shifts, columns);
    if (profile->parts->len == 0)
        return ballast_no_evidence(error, "the table had other keys when the statement last ran");

    profile->complete = TRUE;
    profile->origin = g_strdup("from its last run");
    profile->rows_doubt = find_rows_doubt(request, before, last);
    profile->shares_doubt = steady ? NULL : "its largest partition changes from run to run";
    profile->count = (BallastCount){0, last->partitions, INFINITY};
    ballast_profile_finish(profile, MAX(profile->rows * growth, 1));
    /* A filter or a roll-up writes a part of what it reads. */
    gdouble read = last->input_rows;
    profile->bytes = request->input_bytes * (read > 0 ? CLAMP(last->rows / read, 1e-9, 1) : 1);
    gdouble written = last->written_bytes * growth;
    if (written > 0)
        profile->bytes =
            MIN(profile->bytes, written * MOST_COMPRESSION / MAX(request->bulk.written, 1));
    return g_steal_pointer(&profile);
}

const BallastEvidence ballast_evidence_last_run = {.of_insert = estimate};
