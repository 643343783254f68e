/*
 * bucket-map-join: two tables are bucketed on the key of their join, and the plan shuffles or
 * broadcasts them all the same. The rule speaks only when it can name what stops Hive. On Tez the
 * counts need not be multiples, since the small side is hashed again to match the large one.
 */
#include <math.h>

#include "advise/joins.h"

/* A broadcast of less than this share of ballast.min.bytes costs too little to mend. */
#define LEAST_BROADCAST (1.0 / 8)
/* Hive reckons a hash table at its data and an overhead for each row. This errs high. */
#define ENTRY_BYTES 128
#define MEMORY_SHARE (1.0 / 3) /* the share of a task's memory that a hash table may take */

typedef struct {
    GString *text;
    GPtrArray *settings;
    gboolean mendable;
} Obstacles;

static void clear_obstacles(Obstacles *self)
{
    g_string_free(self->text, TRUE);
    g_ptr_array_unref(self->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Obstacles, clear_obstacles)

/* Takes `setting`, which is NULL if none removes the obstacle. */
static void add(Obstacles *self, const gchar *text, gchar *setting)
{
    g_string_append_printf(self->text, "%s%s", self->text->len ? "; " : "", text);
    self->mendable = self->mendable && setting;
    if (setting)
        g_ptr_array_add(self->settings, setting);
}

static void check_switches(Obstacles *found, const BallastSession *session)
{
    if (session->no_map_joins)
        add(found, BALLAST_MAP_JOINS " is false", g_strdup(BALLAST_MAP_JOINS "=true"));
    if (session->no_bucket_joins)
        add(found, BALLAST_BUCKET_MAP_JOINS " is false",
            g_strdup(BALLAST_BUCKET_MAP_JOINS "=true"));
}

static void check_memory(Obstacles *found, const BallastAdvice *self, const BallastJoinSide *small,
                         gdouble buckets)
{
    gdouble data = small->bytes / buckets;
    gdouble need = ceil(data + small->rows / buckets * ENTRY_BYTES);
    gdouble room = self->statement->session.map_join_bytes;
    if (data <= room)
        return;
    gboolean fits = need <= self->hive.task_memory * MEMORY_SHARE;
    g_autofree gchar *text = g_strdup_printf(
        "a bucket of the smaller side needs about %s, over " BALLAST_MAP_JOIN_BYTES " (%s)%s",
        ballast_size(need).text, ballast_size(room).text,
        fits ? "" : ", and only more buckets or larger containers would make room");
    add(found, text, fits ? g_strdup_printf(BALLAST_MAP_JOIN_BYTES "=%.0f", need) : NULL);
}

static void consider(BallastAdvice *self, const BallastJoin *join)
{
    guint large = join->sides[1].bytes > join->sides[0].bytes;
    const BallastScan *scan = join->sides[large].scan;
    const BallastScan *other = join->sides[!large].scan;
    gboolean broadcast = join->kind == BALLAST_JOIN_BROADCAST;
    gdouble least = broadcast ? (gdouble)self->settings->min_bytes * LEAST_BROADCAST : 0;
    if (!ballast_advice_is_large(self, scan) || other->bytes < least)
        return;

    gdouble buckets = scan->buckets;
    g_auto(Obstacles) found = {g_string_new(NULL), g_ptr_array_new_with_free_func(g_free), TRUE};
    check_switches(&found, &self->statement->session);
    if ((scan->external || other->external) && self->statement->session.distrusts_external)
        /*
         * No SET is offered: turning that check off would lose rows wherever another engine wrote a
         * file.
         */
        add(&found, "Hive trusts only the buckets of managed tables", NULL);
    if (join->sides[large].cast)
        add(&found, "the keys differ in type, so the larger side's is cast", NULL);
    if (!broadcast)
        check_memory(&found, self, &join->sides[!large], buckets);
    if (found.text->len == 0)
        return;

    BallastRemark *piece = ballast_advice_give(
        self, scan->label,
        "it has %s buckets on the key of its join with %s, which has %s, but Hive %s: %s",
        ballast_count(buckets).text, other->label, ballast_count(other->buckets).text,
        broadcast ? "sends all of one side to every task" : "shuffles both", found.text->str);
    ballast_piece_count(piece, "buckets", buckets);
    ballast_piece_count(piece, "other_buckets", other->buckets);
    ballast_piece_count(piece, "bytes", scan->bytes);
    ballast_piece_count(piece, "other_bytes", other->bytes);
    for (guint i = 0; found.mendable && i < found.settings->len; i++)
        ballast_piece_suggest(piece, "SET %s", (const gchar *)found.settings->pdata[i]);
}

void ballast_rule_bucket_map_join(BallastAdvice *self)
{
    const GPtrArray *joins = self->statement->joins;
    for (guint i = 0; self->statement->session.on_tez && i < joins->len; i++) {
        const BallastJoin *join = joins->pdata[i];
        /* Hive streams the side whose rows an outer join keeps, however small it is. */
        if (join->kind != BALLAST_JOIN_BUCKETED && !join->keeps_smaller &&
            ballast_join_is_on_buckets(join))
            consider(self, join);
    }
}
