/*
 * Finds the joins of two tables in a Tez plan, for the advice rules. scans.h declares the function.
 */
#include "base/json.h"
#include "read/expression.h"
#include "scans.h"

/* Hive's numbers for the kinds of join. */
enum { INNER = 0, RIGHT_OUTER = 2, FULL_OUTER = 3 };

#define MAX_STEPS 100

/* The column that an expression is, perhaps cast, or "". */
static gpointer read_column(json_object *expression, BallastJoinSide *side)
{
    json_object *inner = json_object_get(expression);
    for (guint casts = 0; casts < MAX_STEPS && ballast_expression_is_cast(inner); casts++) {
        g_autoptr(json_object) arguments = ballast_expression_arguments(inner);
        json_object_put(inner);
        inner = json_object_get(ballast_json_at(arguments, 0));
        side->cast = TRUE;
    }
    /* The plan owns this text, so it outlasts `inner`. */
    const gchar *name = ballast_expression_column(inner);
    json_object_put(inner);
    return (gpointer)(name ? name : "");
}

/* `keys` are in terms of what `last` puts out. */
static void read_side(BallastJoinSide *side, const BallastAdviceFacts *facts,
                      const BallastOperator *last, json_object *keys)
{
    GPtrArray *columns = side->keys;
    g_ptr_array_set_size(columns, 0); /* of several senders to one side, the last counts */
    *side = (BallastJoinSide){.keys = columns,
                              .bytes = ballast_json_count(last->json, "guessed_bytes"),
                              .rows = ballast_json_count(last->json, "guessed_rows")};
    BALLAST_EACH (key, keys)
        g_ptr_array_add(columns, read_column(key, side));
    for (guint steps = 0; steps < MAX_STEPS && last->parents->len == 1 &&
                          ballast_operator_is(last, "SelectDesc FilterDesc");
         steps++, last = ballast_operator_at(last->parents, 0)) {
        json_object *outputs = ballast_operator_get(last, "outputs");
        for (guint i = 0; outputs && i < columns->len; i++) {
            guint place = (guint)ballast_json_find(outputs, columns->pdata[i]);
            columns->pdata[i] =
                read_column(ballast_json_at(ballast_operator_get(last, "columns"), place), side);
        }
    }
    side->scan = ballast_scans_find(facts, last);
}

static void read_sender(BallastJoin *self, const BallastAdviceFacts *facts, gint tag,
                        const BallastOperator *sender)
{
    if ((tag == 0 || tag == 1) && sender->parents->len == 1)
        read_side(&self->sides[tag], facts, ballast_operator_at(sender->parents, 0),
                  ballast_operator_get(sender, "keys"));
}

/* Hive merges two tables in place only if their bucket columns are the join's keys. */
static void read_sorted(BallastJoin *self, const BallastAdviceFacts *facts,
                        const BallastGraph *graph, const BallastOperator *join)
{
    g_autoptr(GPtrArray) scans = g_ptr_array_new();
    BALLAST_OPERATORS (op, graph->operators) {
        if (ballast_operator_is(op, "TableScanDesc") && op->vertex == join->vertex)
            g_ptr_array_add(scans, ballast_scans_find(facts, op));
    }
    for (guint i = 0; scans->len == 2 && i < 2 && scans->pdata[i]; i++) {
        self->sides[i].scan = scans->pdata[i];
        g_ptr_array_extend(self->sides[i].keys, self->sides[i].scan->bucket_columns, NULL, NULL);
    }
}

/* A side that is not a table is left with no scan. */
static void read_sides(BallastJoin *self, const BallastAdviceFacts *facts,
                       const BallastGraph *graph, const BallastOperator *join)
{
    if (ballast_json_flag(join->json, "merges") && ballast_work_is(join->work, "map")) {
        self->kind = BALLAST_JOIN_BUCKETED;
        read_sorted(self, facts, graph, join);
    } else if (ballast_json_flag(join->json, "merges")) {
        self->kind = BALLAST_JOIN_SHUFFLE;
        BALLAST_OPERATORS (sender, join->vertex->senders)
            read_sender(self, facts, json_object_get_int(ballast_operator_get(sender, "tag")),
                        sender);
    } else if (ballast_operator_broadcasts(join) && join->parents->len == 1) {
        self->kind = ballast_json_flag(join->json, "by_buckets") ? BALLAST_JOIN_BUCKETED
                                                                 : BALLAST_JOIN_BROADCAST;
        gboolean right = ballast_json_number(join->json, "large_side") > 0;
        read_side(&self->sides[right], facts, ballast_operator_at(join->parents, 0),
                  ballast_json_get(ballast_operator_get(join, "side_keys"), right ? "1" : "0"));
        BALLAST_OPERATORS (sender, join->vertex->senders) {
            if (ballast_json_is(ballast_operator_get(join, "inputs"), right ? "0" : "1",
                                sender->vertex->name))
                read_sender(self, facts, !right, sender);
        }
    }
}

void ballast_joins_describe(BallastAdviceFacts *facts, const BallastGraph *graph)
{
    BALLAST_OPERATORS (op, graph->operators) {
        json_object *conditions = ballast_operator_get(op, "conditions");
        if (ballast_json_length(conditions) != 1 ||
            !ballast_json_is(op->work->job, "engine", "tez"))
            continue;
        BallastJoin *join = ballast_advice_facts_add_join(facts);
        read_sides(join, facts, graph, op);
        gint type = json_object_get_int(ballast_json_at(conditions, 0));
        gboolean left_smaller = join->sides[0].bytes < join->sides[1].bytes;
        join->keeps_smaller =
            type == FULL_OUTER || (type != INNER && left_smaller != (type == RIGHT_OUTER));
        if (!join->sides[0].scan || !join->sides[1].scan)
            g_ptr_array_remove_index(facts->joins, facts->joins->len - 1);
    }
}
