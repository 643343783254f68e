#include "trace.h"

#include "base/json.h"
#include "definition.h"
#include "expression.h"

/* A union of a thousand tables is not worth a thousand estimates. */
#define MAX_ORIGINS 64
/* Limits on the work. Each join traces its sides more than once, so a deep tree of joins multiplies
 * it. */
#define MAX_NODES 1000000
#define NODES_PER_STEP 50
#define MAX_DEPTH 400

typedef struct {
    const BallastGraph *graph;
    gsize nodes;
    guint depth;
} Effort;

typedef struct {
    Effort *effort;
    GPtrArray *origins;
    gboolean lost;
} Tracer;

static void follow_output(Tracer *self, const BallastOperator *op, const BallastOrigin *origin);

static GPtrArray *new_origins(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)ballast_origin_free);
}

static void follow_all(Tracer *self, const GPtrArray *feeders, const BallastOrigin *origin)
{
    self->lost |= feeders->len == 0;
    BALLAST_OPERATORS (feeder, feeders) {
        if (!self->lost)
            follow_output(self, feeder, origin);
    }
}

static void follow_input(Tracer *self, const BallastOperator *op, const BallastOrigin *origin)
{
    g_autoptr(GPtrArray) feeders = op->parents->len > 0
                                       ? g_ptr_array_ref(op->parents)
                                       : ballast_graph_shuffled(self->effort->graph, op);
    follow_all(self, feeders, origin);
}

static gboolean is_side(const BallastOperator *op, const gchar *field, const gchar *tag)
{
    return g_strcmp0(json_object_get_string(ballast_operator_get(op, field)), tag) == 0;
}

/* The operators that give the side `tag` of a join its rows. For a small side of a map join, those
 * are the parents of its reduce sink, because the join uses their names for the columns. */
static GPtrArray *list_feeders(const Tracer *self, const BallastOperator *join, const gchar *tag)
{
    gboolean broadcast = ballast_operator_broadcasts(join);
    if (broadcast && is_side(join, "large_side", tag))
        return g_ptr_array_ref(join->parents);
    GPtrArray *found = g_ptr_array_new();
    BALLAST_OPERATORS (sender, join->vertex->senders) {
        if (broadcast &&
            ballast_json_is(ballast_operator_get(join, "inputs"), tag, sender->vertex->name))
            g_ptr_array_extend(found, sender->parents, NULL, NULL);
        else if (!broadcast && is_side(sender, "tag", tag) &&
                 !ballast_graph_feeds_hash_table(self->effort->graph, join, sender))
            g_ptr_array_add(found, (gpointer)sender);
    }
    return found;
}

/* A new list of the join's keys on the side `tag`. All sides of a shuffled join have the same names
 * for them, so `any_sender` may be of any side. */
static json_object *list_join_keys(const BallastOperator *join, const gchar *tag,
                                   const BallastOperator *any_sender)
{
    json_object *keys = json_object_new_array();
    if (ballast_operator_broadcasts(join)) {
        ballast_json_append_all(keys,
                                ballast_json_get(ballast_operator_get(join, "side_keys"), tag));
        return keys;
    }
    BALLAST_EACH (name, ballast_operator_get(any_sender, "key_names")) {
        g_autofree gchar *column = g_strconcat("KEY.", json_object_get_string(name), NULL);
        json_object_array_add(keys, ballast_expression_new_column(column));
    }
    return keys;
}

/* Rewrites `column`, of the join's side `from`, in terms of the side `to`; or returns NULL. For
 * example, Hive computes substr(d.day, 1, 7) before a join on d.day = f.day. This turns it into
 * substr(f.day, 1, 7). */
static json_object *carry_over(Tracer *self, const BallastOperator *join, json_object *column,
                               const gchar *from, const gchar *to)
{
    g_autoptr(GPtrArray) feeders = list_feeders(self, join, from);
    if (ballast_json_flag(join->json, "outer") || feeders->len != 1)
        return NULL;
    g_autoptr(json_object) wanted = list_join_keys(join, from, feeders->pdata[0]);
    g_autoptr(json_object) equal = list_join_keys(join, to, feeders->pdata[0]);
    json_object_array_add(wanted, json_object_get(column));
    g_autoptr(BallastOrigin) origin = ballast_origin_new(wanted);
    g_autoptr(GPtrArray) origins = new_origins();
    Tracer side = {self->effort, origins, FALSE};
    follow_all(&side, feeders, origin);
    if (side.lost || origins->len != 1)
        return NULL;
    json_object *traced = ((const BallastOrigin *)origins->pdata[0])->keys;
    g_autoptr(json_object) renamed = json_object_new_object();
    BALLAST_EACH (key, equal) {
        const gchar *name = ballast_expression_column(ballast_json_at(traced, key_at.index));
        if (name)
            ballast_json_share(renamed, name, key);
    }
    return ballast_expression_substitute(ballast_json_at(traced, ballast_json_length(wanted) - 1),
                                         renamed);
}

/* Rewrites `origin` in terms of one side of a join. It uses that side's own columns, and those of
 * other sides that follow from the join's keys. */
static BallastOrigin *enter_side(Tracer *self, const BallastOperator *join, const gchar *side,
                                 const BallastOrigin *origin, BallastRelation relation)
{
    g_autoptr(json_object) needed = ballast_origin_columns(origin, TRUE);
    g_autoptr(json_object) columns = json_object_new_object();
    json_object *sides = ballast_operator_get(join, "sides");
    g_autofree const gchar **tags = ballast_json_keys(sides);
    guint place = 0;
    for (const gchar **tag = tags; *tag; tag++) {
        BALLAST_EACH (column, ballast_json_get(sides, *tag)) {
            const gchar *name =
                ballast_json_text_at(ballast_operator_get(join, "outputs"), place++);
            if (ballast_json_find(needed, name) >= 0)
                json_object_object_add(columns, name,
                                       g_str_equal(*tag, side)
                                           ? json_object_get(column)
                                           : carry_over(self, join, column, *tag, side));
        }
    }
    return ballast_origin_through(origin, columns, relation);
}

static const gchar *find_large_side(const Tracer *self, const BallastOperator *join,
                                    const gchar **tags)
{
    const gchar *large = NULL;
    gdouble most = -1;
    for (const gchar **tag = tags; *tag; tag++) {
        g_autoptr(GPtrArray) feeders = list_feeders(self, join, *tag);
        gdouble rows = 0;
        BALLAST_OPERATORS (feeder, feeders)
            rows += ballast_json_number(feeder->json, "guessed_rows");
        if (feeders->len > 0 &&
            (ballast_operator_broadcasts(join) ? is_side(join, "large_side", *tag) : rows > most)) {
            large = *tag;
            most = rows;
        }
    }
    return large;
}

/* Follows the large side of a join, unless the partition keys cannot all be computed from it and
 * can from a small side. */
static void follow_join(Tracer *self, const BallastOperator *join, const BallastOrigin *origin)
{
    g_autofree const gchar **tags = ballast_json_keys(ballast_operator_get(join, "sides"));
    const gchar *large = find_large_side(self, join, tags);
    self->lost |= !large;
    if (!large)
        return;
    g_autoptr(BallastOrigin) of_large =
        enter_side(self, join, large, origin, BALLAST_RELATION_JOINED);
    for (const gchar **tag = tags; *tag && !ballast_origin_has_all_keys(of_large); tag++) {
        g_autoptr(GPtrArray) feeders = list_feeders(self, join, *tag);
        if (*tag == large || feeders->len == 0)
            continue;
        g_autoptr(BallastOrigin) of_small =
            enter_side(self, join, *tag, origin, BALLAST_RELATION_LOOKUP);
        if (ballast_origin_has_all_keys(of_small)) {
            follow_all(self, feeders, of_small);
            return;
        }
    }
    g_autoptr(GPtrArray) feeders = list_feeders(self, join, large);
    follow_all(self, feeders, of_large);
}

static void follow_lateral_view(Tracer *self, const BallastOperator *op,
                                const BallastOrigin *origin)
{
    g_autoptr(json_object) columns = json_object_new_object();
    json_object *names = ballast_operator_get(op, "joined");
    for (guint i = 0; i < ballast_json_length(names) && i < ballast_json_number(op->json, "kept");
         i++)
        ballast_json_share(
            columns, ballast_json_text_at(names, i),
            ballast_json_get(ballast_operator_get(op, "origins"), ballast_json_text_at(names, i)));
    g_autoptr(BallastOrigin) rows =
        ballast_origin_through(origin, columns, BALLAST_RELATION_EXPLODED);
    follow_output(self, ballast_operator_at(op->parents, 0), rows);
}

/* Rewrites `origin` from an operator's output to its input. An operator that is not named here
 * passes its columns on unchanged. */
static BallastOrigin *across(const BallastOperator *op, const BallastOrigin *origin)
{
    g_autoptr(json_object) columns = json_object_new_object();
    json_object *names = ballast_operator_get(op, "outputs");
    if (ballast_operator_is(op, "SelectDesc") && names) {
        ballast_expression_name_all(columns, "", names, ballast_operator_get(op, "columns"));
        return ballast_origin_through(origin, columns, BALLAST_RELATION_SAME);
    }
    if (ballast_operator_is(op, "ReduceSinkDesc")) {
        ballast_expression_name_all(columns, "KEY.", ballast_operator_get(op, "key_names"),
                                    ballast_operator_get(op, "keys"));
        ballast_expression_name_all(columns, "VALUE.", ballast_operator_get(op, "value_names"),
                                    ballast_operator_get(op, "values"));
        return ballast_origin_through(origin, columns, BALLAST_RELATION_SAME);
    }
    if (ballast_operator_is(op, "GroupByDesc")) {
        if (!ballast_json_flag(op->json, "grouping_sets"))
            ballast_expression_name_all(columns, "", names, ballast_operator_get(op, "keys"));
        BallastOrigin *rows = ballast_origin_through(origin, columns, BALLAST_RELATION_GROUPED);
        if (!rows->groups)
            ballast_origin_group(rows, ballast_operator_get(op, "keys"));
        return rows;
    }
    if (ballast_operator_is(op, "UDTFDesc ScriptDesc"))
        return ballast_origin_through(origin, columns, BALLAST_RELATION_EXPLODED);
    BallastOrigin *copy = ballast_origin_copy(origin, BALLAST_RELATION_SAME);
    /* Only the LIMIT nearest to the file sink counts. One further up is most often each task's part
     * of the same LIMIT. */
    if (ballast_operator_is(op, "LimitDesc") && copy->most_rows == 0 && !copy->multiplied)
        copy->most_rows = ballast_json_number(op->json, "limit");
    copy->other_filters |= ballast_operator_is(op, "LimitDesc");
    if (ballast_operator_is(op, "FilterDesc"))
        ballast_origin_filter(copy, ballast_operator_get(op, "predicate"));
    return copy;
}

/* Ends a trace at a table scan. A key that reads a virtual column other than the file's name cannot
 * be computed. A scan of the temporary file between two MapReduce jobs loses the whole trace. */
static void arrive(Tracer *self, const BallastOperator *scan, const BallastOrigin *origin)
{
    self->lost |= !scan->table || self->origins->len == MAX_ORIGINS;
    if (self->lost)
        return;
    g_autoptr(json_object) needed = ballast_origin_columns(origin, TRUE);
    g_autoptr(json_object) columns = json_object_new_object();
    for (guint i = 0; i < ballast_json_length(needed); i++) {
        const gchar *name = ballast_json_text_at(needed, i);
        if (ballast_definition_type_of(scan->table, name))
            json_object_object_add(columns, name, ballast_expression_new_column(name));
    }
    BallastOrigin *arrived = ballast_origin_through(origin, columns, BALLAST_RELATION_SAME);
    arrived->scan = scan;
    g_ptr_array_add(self->origins, arrived);
}

/* `origin` is in terms of what the operator puts out. */
static void follow_output(Tracer *self, const BallastOperator *op, const BallastOrigin *origin)
{
    Effort *effort = self->effort;
    effort->nodes += NODES_PER_STEP;
    BALLAST_EACH (key, origin->keys)
        effort->nodes += ballast_json_length(key);
    BALLAST_EACH (filter, origin->filters)
        effort->nodes += ballast_json_length(filter);
    if (++effort->depth > MAX_DEPTH || effort->nodes > MAX_NODES) {
        self->lost = TRUE;
    } else if (ballast_operator_is(op, "TableScanDesc")) {
        arrive(self, op, origin);
    } else if (ballast_operator_joins(op)) {
        follow_join(self, op, origin);
    } else if (ballast_operator_is(op, "LateralViewJoinDesc") && op->parents->len > 0) {
        follow_lateral_view(self, op, origin);
    } else {
        g_autoptr(BallastOrigin) before = across(op, origin);
        follow_input(self, op, before);
    }
    effort->depth--;
}

GPtrArray *ballast_trace_keys(const BallastGraph *graph, const GPtrArray *sinks, guint first,
                              guint count)
{
    Tracer tracer = {&(Effort){.graph = graph}, new_origins(), FALSE};
    BALLAST_OPERATORS (sink, sinks) {
        g_autoptr(json_object) keys = json_object_new_array();
        for (guint i = 0; i < count; i++)
            json_object_array_add(keys, ballast_expression_new_column(ballast_json_text_at(
                                            ballast_operator_outputs(sink), first + i)));
        g_autoptr(BallastOrigin) origin = ballast_origin_new(keys);
        follow_input(&tracer, sink, origin);
    }
    if (tracer.lost)
        g_ptr_array_set_size(tracer.origins, 0);
    return tracer.origins;
}
