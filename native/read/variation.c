#include "variation.h"

#include "base/json.h"
#include "base/text.h"
#include "definition.h"
#include "doubts.h"
#include "expression.h"
#include "functions.h"
#include "repeats.h"

/* The longest chain of operators that is followed. Each takes a few frames of the server's
 * stack. */
#define MAX_DEPTH 400
#define PASSING "FileSinkDesc ForwardDesc UnionDesc LateralViewForwardDesc DummyStoreDesc"

typedef struct {
    const BallastGraph *graph;
    BallastVariation found;
    const BallastDoubts **known; /* the result for each operator so far, by its `place` */
    GPtrArray *made;
    guint depth;
    /* Whether one row of a source may have become several by now, as after a join. A filter that
     * may differ then makes a `choice` among them. */
    gboolean multiplied;
    gboolean windowed; /* a window function so far depends on the order of tied rows */
    gboolean deduped;  /* a filter keeps rows by such a function */
} Proof;

static const BallastDoubts *doubts_of(Proof *self, const BallastOperator *op);

static BallastDoubts *make(Proof *self, const gchar *others)
{
    BallastDoubts *doubts = ballast_doubts_new(self->graph, others);
    g_ptr_array_add(self->made, doubts);
    return doubts;
}

static void note_rows(Proof *self, const gchar *reason)
{
    self->found.rows = ballast_doubt_worse(self->found.rows, reason);
}

static void note_choice(Proof *self, const gchar *reason)
{
    note_rows(self, reason);
    self->found.choice = BALLAST_OR(self->found.choice, reason);
}

static const BallastDoubts *spoil(Proof *self, const gchar *reason)
{
    note_rows(self, reason);
    return make(self, reason);
}

static const BallastDoubts *spoil_by(Proof *self, const BallastOperator *op)
{
    return spoil(self, ballast_graph_keep(self->graph,
                                          "the plan's %s operator is not known to repeat its rows",
                                          ballast_json_text(op->json, "name", "")));
}

static const BallastDoubts *scan(Proof *self, const BallastOperator *op)
{
    if (!op->table) /* the files of an earlier job */
        return make(self, NULL);
    const gchar *reason = ballast_repeats_operator(self->graph, op);
    BALLAST_EACH (reader, ballast_json_get(op->work->json, "readers"))
        reason =
            BALLAST_OR(reason, ballast_repeats_reader(self->graph, json_object_get_string(reader)));
    BallastDoubts *read = make(self, reason);
    BALLAST_EACH (key, ballast_json_get(op->table, "keys"))
        ballast_doubts_set(read, ballast_field_name(key), NULL);
    note_rows(self, reason);
    note_choice(self, ballast_json_flag(op->json, "limited") ? BALLAST_LIMIT_VARIES : NULL);
    return read;
}

/* Such a sender is ignored: a Bloom filter only spares a join rows that would find no match. */
static gboolean sends_bloom_filter(const BallastOperator *sender)
{
    BALLAST_OPERATORS (parent, sender->parents) {
        if (ballast_operator_aggregates(parent, "bloom_filter"))
            return TRUE;
    }
    return FALSE;
}

/* The operators whose columns `op` reads. For a map join these include the parents of each reduce
 * sink, because the join uses their names for a small side's columns. */
static GPtrArray *list_inputs(const Proof *self, const BallastOperator *op)
{
    if (!ballast_operator_joins(op) && op->parents->len == 0)
        return ballast_graph_shuffled(self->graph, op);
    GPtrArray *inputs = g_ptr_array_copy(op->parents, NULL, NULL);
    BALLAST_OPERATORS (sender, op->vertex->senders) {
        if (!ballast_operator_joins(op) || sends_bloom_filter(sender))
            continue;
        g_ptr_array_add(inputs, (gpointer)sender);
        if (ballast_operator_get(op, "large_side"))
            g_ptr_array_extend(inputs, sender->parents, NULL, NULL);
    }
    return inputs;
}

static const BallastDoubts *input_of(Proof *self, const BallastOperator *op)
{
    g_autoptr(GPtrArray) inputs = list_inputs(self, op);
    g_autoptr(GPtrArray) all = g_ptr_array_new();
    BALLAST_OPERATORS (input, inputs)
        g_ptr_array_add(all, (gpointer)doubts_of(self, input));
    if (all->len <= 1)
        return all->len == 1 ? all->pdata[0] : spoil_by(self, op);
    BallastDoubts *merged = make(self, NULL);
    ballast_doubts_merge(merged, all);
    return merged;
}

static const BallastDoubts *project(Proof *self, const BallastOperator *op, const BallastDoubts *in)
{
    if (!ballast_operator_get(op, "outputs"))
        return in;
    BallastDoubts *out = make(self, NULL);
    ballast_doubts_compute(out, "", ballast_operator_get(op, "outputs"),
                           ballast_operator_get(op, "columns"), in);
    return out;
}

static const BallastDoubts *filter(Proof *self, json_object *predicate, const BallastDoubts *in)
{
    note_rows(self, ballast_doubts_of(in, predicate));
    if (self->multiplied || ballast_expression_is_cut(predicate))
        note_choice(self, ballast_doubts_of(in, predicate));
    BALLAST_EACH (node, predicate) {
        if (json_object_is_type(node, json_type_string) &&
            g_strcmp0(ballast_doubts_of_column(in, json_object_get_string(node)),
                      BALLAST_WINDOW_VARIES) == 0) {
            note_choice(self, BALLAST_WINDOW_VARIES);
            self->deduped = TRUE;
        }
    }
    return in;
}

/* The doubts after a reduce sink. With count(DISTINCT), its keys have other names, which the
 * request lacks. So any unknown name gets the keys' doubt. */
static const BallastDoubts *shuffle(Proof *self, const BallastOperator *op, const BallastDoubts *in)
{
    json_object *keys = ballast_operator_get(op, "keys");
    note_rows(self, ballast_doubts_of_all(in, keys));
    note_rows(self, ballast_doubts_of_all(in, ballast_operator_get(op, "partition_by")));
    gboolean distinct = ballast_json_length(ballast_operator_get(op, "distinct")) > 0;
    BallastDoubts *out = make(self, distinct ? ballast_doubts_of_all(in, keys) : NULL);
    ballast_doubts_compute(out, "KEY.", ballast_operator_get(op, "key_names"), keys, in);
    ballast_doubts_compute(out, "VALUE.", ballast_operator_get(op, "value_names"),
                           ballast_operator_get(op, "values"), in);
    return out;
}

/* The doubts after a GROUP BY. An aggregate may also differ if the set of rows in its group
 * does. */
static const BallastDoubts *group(Proof *self, const BallastOperator *op, const BallastDoubts *in)
{
    json_object *names = ballast_operator_get(op, "outputs");
    json_object *aggregates = ballast_operator_get(op, "aggregates");
    if (ballast_json_length(names) < ballast_json_length(aggregates))
        return spoil_by(self, op);
    guint first = ballast_json_length(names) - ballast_json_length(aggregates);
    g_autoptr(json_object) key_names = json_object_new_array();
    for (guint i = 0; i < first; i++)
        ballast_json_append_text(key_names, ballast_json_text_at(names, i));
    note_rows(self, ballast_doubts_of_all(in, ballast_operator_get(op, "keys")));
    BallastDoubts *out = make(self, NULL);
    ballast_doubts_compute(out, "", key_names, ballast_operator_get(op, "keys"), in);
    BALLAST_EACH (call, aggregates) {
        const gchar *reason =
            BALLAST_OR(ballast_repeats_aggregate(self->graph, call),
                       ballast_doubts_of_all(in, ballast_json_get(call, "arguments")));
        ballast_doubts_set(out, ballast_json_text_at(names, first + call_at.index),
                           ballast_doubt_worse(reason, self->found.rows));
    }
    return out;
}

/* The doubts after a join. If its condition may differ, a row may be joined to other rows, which
 * puts every column in doubt. The keys of a shuffled join were judged at its reduce sinks. */
static const BallastDoubts *join(Proof *self, const BallastOperator *op, const BallastDoubts *in)
{
    gboolean shuffled =
        ballast_json_flag(op->json, "merges") && ballast_work_is(op->work, "reduce");
    g_autoptr(json_object) filters = ballast_join_gather(op, "filters");
    g_autoptr(json_object) keys = shuffled ? NULL : ballast_join_gather(op, "side_keys");
    g_autoptr(json_object) columns = ballast_join_gather(op, "sides");
    json_object *names = ballast_operator_get(op, "outputs");
    const gchar *condition =
        ballast_doubt_worse(ballast_doubts_of_all(in, filters), ballast_doubts_of_all(in, keys));
    self->multiplied = TRUE;
    note_choice(self, ballast_json_flag(op->json, "outer") ? self->found.rows : NULL);
    if (condition || ballast_json_length(columns) != ballast_json_length(names))
        return spoil(
            self, BALLAST_OR(BALLAST_OR(condition, ballast_doubts_of_all(in, columns)), in->any));
    BallastDoubts *out = make(self, NULL);
    ballast_doubts_compute(out, "", names, columns, in);
    const gchar *residual = ballast_doubts_of_all(out, ballast_operator_get(op, "residual"));
    return residual ? spoil(self, residual) : out;
}

static const BallastDoubts *lateral_view(Proof *self, const BallastOperator *op,
                                         const BallastDoubts *in)
{
    if (op->parents->len != 2)
        return spoil_by(self, op);
    self->multiplied = TRUE;
    const BallastDoubts *kept = doubts_of(self, ballast_operator_at(op->parents, 0));
    const BallastDoubts *made = doubts_of(self, ballast_operator_at(op->parents, 1));
    BallastDoubts *out = make(self, NULL);
    json_object *names = ballast_operator_get(op, "joined");
    for (guint i = 0; i < ballast_json_length(names); i++) {
        const gchar *name = ballast_json_text_at(names, i);
        json_object *origin = ballast_json_get(ballast_operator_get(op, "origins"), name);
        ballast_doubts_set(out, name,
                           i >= ballast_json_number(op->json, "kept") ? made->any
                           : origin ? ballast_doubts_of(kept, origin)
                                    : in->any);
    }
    return out;
}

static const BallastDoubts *window(Proof *self, const BallastOperator *op, const BallastDoubts *in)
{
    json_object *calls = ballast_operator_get(op, "aggregates");
    gboolean ties = ballast_json_length(calls) == 0;
    BALLAST_EACH (call, calls)
        ties |= !ballast_functions_ignores_ties(call);
    BallastDoubts *out = make(self, ties ? BALLAST_WINDOW_VARIES : in->others);
    GHashTableIter columns;
    g_hash_table_iter_init(&columns, in->named);
    for (gpointer name, reason; g_hash_table_iter_next(&columns, &name, &reason);)
        ballast_doubts_set(out, name, reason);
    BALLAST_EACH (call, calls) {
        const gchar *own = !ballast_functions_is_hives(call)
                               ? ballast_repeats_aggregate(self->graph, call)
                           : ties ? BALLAST_WINDOW_VARIES
                                  : NULL;
        own = ballast_doubt_worse(own,
                                  ballast_doubts_of_all(in, ballast_json_get(call, "arguments")));
        ballast_doubts_set(out, ballast_json_text(call, "output", ""),
                           ballast_doubt_worse(own, self->found.rows));
    }
    if (!ties)
        return out;
    json_object *keys = ballast_operator_get(op, "partition_by");
    if (keys)
        ballast_doubts_set_steady(out, NULL);
    BALLAST_EACH (key, keys) {
        if (!self->windowed || ballast_doubts_is_steady(in, key))
            ballast_doubts_set_steady(out, ballast_expression_column(key));
    }
    self->windowed = TRUE;
    return out;
}

static const BallastDoubts *across(Proof *self, const BallastOperator *op, const BallastDoubts *in)
{
    if (ballast_operator_is(op, "SelectDesc"))
        return project(self, op, in);
    if (ballast_operator_is(op, "FilterDesc"))
        return filter(self, ballast_operator_get(op, "predicate"), in);
    if (ballast_operator_is(op, "ReduceSinkDesc"))
        return shuffle(self, op, in);
    if (ballast_operator_is(op, "GroupByDesc"))
        return group(self, op, in);
    if (ballast_operator_joins(op) && !ballast_operator_is(op, "SMBJoinDesc"))
        return join(self, op, in);
    if (ballast_operator_is(op, "LateralViewJoinDesc"))
        return lateral_view(self, op, in);
    if (ballast_json_flag(op->json, "window"))
        return window(self, op, in);
    if (ballast_operator_is(op, "LimitDesc")) {
        note_choice(self, BALLAST_LIMIT_VARIES);
        return in;
    }
    if (ballast_operator_is(op, "UDTFDesc ScriptDesc")) {
        self->multiplied = TRUE;
        return spoil(self, BALLAST_OR(ballast_repeats_operator(self->graph, op), in->any));
    }
    /* Hive 4's top n key operator (TNK) only drops rows early that a LIMIT or a filter would drop
     * later. */
    return ballast_operator_is(op, PASSING) || ballast_json_is(op->json, "name", "TNK")
               ? in
               : spoil_by(self, op);
}

static const BallastDoubts *doubts_of(Proof *self, const BallastOperator *op)
{
    const BallastDoubts **known = &self->known[op->place];
    if (*known)
        return *known;
    /* This placeholder is the answer if the plan has a cycle that leads back here, or is too
     * deep. */
    const gchar *unread = "the plan is too deep for Ballast to follow its rows";
    *known = self->depth < MAX_DEPTH ? make(self, unread) : spoil(self, unread);
    if (self->depth++ < MAX_DEPTH)
        *known = ballast_operator_is(op, "TableScanDesc") ? scan(self, op)
                                                          : across(self, op, input_of(self, op));
    self->depth--;
    return *known;
}

static void judge_sink(Proof *self, const BallastOperator *sink, const GArray *cells)
{
    const BallastDoubts *written = doubts_of(self, sink);
    json_object *names = ballast_operator_outputs(sink);
    for (guint i = 0; i < cells->len; i++) {
        const gchar *name = ballast_json_text_at(names, (guint)g_array_index(cells, gint, i));
        self->found.keys = BALLAST_OR(self->found.keys, ballast_doubts_of_column(written, name));
        if (!self->windowed || (written->steady && g_hash_table_contains(written->steady, name)))
            continue;
        self->found.choice = BALLAST_OR(self->found.choice, BALLAST_WINDOW_VARIES);
        /* Say that a dedupe keeps one of two tied rows, and they have different partition keys.
         * Hive's hash may well put both keys on one reducer. A routing would part them, and then
         * two attempts could double the row or lose it. */
        if (self->deduped)
            self->found.keys = BALLAST_OR(self->found.keys, BALLAST_WINDOW_VARIES);
    }
    self->found.values = BALLAST_OR(self->found.values, written->any);
}

BallastVariation ballast_variation_find(const BallastGraph *graph, const GPtrArray *sinks,
                                        const GArray *cells)
{
    g_autofree const BallastDoubts **known = g_new0(const BallastDoubts *, graph->operators->len);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(ballast_doubts_free);
    Proof proof = {.graph = graph, .known = known, .made = made};
    BALLAST_OPERATORS (sink, sinks)
        judge_sink(&proof, sink, cells);
    return proof.found;
}
