#include "reading.h"

#include "base/json.h"
#include "base/text.h"
#include "distribution.h"
#include "repeats.h"
#include "trace.h"
#include "variation.h"

#define HIVES_PARTITIONER "org.apache.hadoop.hive.ql.io.DefaultHivePartitioner"

/* Why a plan cannot be routed, for each BallastShape. */
static const gchar *const UNROUTABLE[] = {
    NULL,
    "mappers write the table, with no shuffle to route",
    "the plan ties each reducer to a bucket",
    "the statement's own DISTRIBUTE BY feeds the writers",
    "the reducers of a join, an aggregation or a sort write the table",
};

static void free_branch(gpointer data)
{
    BallastBranch *self = data;
    g_ptr_array_unref(self->sinks);
    g_ptr_array_unref(self->upstream);
    g_ptr_array_unref(self->origins);
    g_free(self);
}

/* NULL, or why a setting or the table forbids any change to the shuffle. The bridge checks only
 * that the shuffle's operators are ones that it knows.
 *
 * An older saved request may lack these settings. That is safe: the bridge that saved it checked
 * them itself, and would have reported the shuffle as unrecognised. */
static const gchar *why_shuffle_stays(const BallastReading *reading, const BallastBranch *self)
{
    const gchar *partitioner = ballast_setting_text(reading->hive, BALLAST_PARTITIONER);
    if (ballast_setting_is(reading->hive, BALLAST_INFERS_BUCKETS, "true"))
        return BALLAST_INFERS_BUCKETS " takes each reducer for a bucket";
    if (*partitioner && !g_str_equal(partitioner, HIVES_PARTITIONER))
        return BALLAST_PARTITIONER " is not Hive's own";
    if (ballast_json_flag(self->table, "storage_handler"))
        return "a storage handler lays out the table";
    return ballast_json_flag(self->table, "list_bucketed") ? "its partitions have subfolders"
                                                           : NULL;
}

static BallastShape find_shape(const BallastReading *reading, const BallastBranch *self,
                               const BallastDistribution *distribution)
{
    gboolean users = distribution->clause && self->buckets == 0 && why_shuffle_stays(reading, self);
    if (self->sorted)
        return users || ballast_json_flag(self->json, "gathers_statistics")
                   ? BALLAST_SHAPE_DISTRIBUTED
                   : BALLAST_SHAPE_SORTED;
    if (!ballast_work_is(self->writer, "reduce"))
        return BALLAST_SHAPE_MAP_ONLY;
    if (self->buckets > 0)
        return BALLAST_SHAPE_BUCKET_LOCKED;
    if (distribution->clause)
        return distribution->by_keys && !distribution->random ? BALLAST_SHAPE_DISTRIBUTED
                                                              : BALLAST_SHAPE_FUSED;
    BALLAST_OPERATORS (sender, self->senders) {
        if (ballast_json_length(ballast_operator_get(sender, "keys")) > 0 ||
            ballast_json_length(ballast_operator_get(sender, "partition_by")) == 0)
            return BALLAST_SHAPE_FUSED;
    }
    return BALLAST_SHAPE_DISTRIBUTED;
}

/* 0 if any feeder is a mapper, since the count of mappers is known only once the job runs. */
static gdouble count_feeders(const BallastBranch *self)
{
    gboolean shuffled = self->sorted || self->plan.shape == BALLAST_SHAPE_DISTRIBUTED;
    gdouble feeders = 0;
    BALLAST_OPERATORS (last, shuffled ? self->senders : self->sinks) {
        if (!ballast_work_is(last->work, "reduce"))
            return 0;
        feeders += MAX(ballast_json_number(last->work->json, "tasks"), 1);
    }
    return feeders;
}

static const gchar *why_files_are_fixed(const BallastReading *reading, const BallastBranch *self)
{
    const gchar *skipped = !ballast_json_is(self->json, "header_lines", "0")   ? "header"
                           : !ballast_json_is(self->json, "footer_lines", "0") ? "footer"
                                                                               : NULL;
    if (skipped)
        return ballast_graph_keep(reading->graph,
                                  "skip.%s.line.count hides rows of every file, so other files "
                                  "would read as other rows",
                                  skipped);
    if (self->full_acid || ballast_json_flag(self->json, "acid"))
        return ballast_hive_acid_fault(reading->hive, self->buckets > 0);
    /* In these cases Hive does not load the files from the folders that they were written to, so
     * Ballast cannot renumber them. */
    gboolean unreachable = self->transactional ? ballast_hive_is_3(reading->hive)
                                               : ballast_json_flag(self->json, "creates") &&
                                                     ballast_definition_is_remote(self->table);
    return self->renumbers && unreachable
               ? "on Hive 4.0, a DELETE could fail once the table is made full ACID, because its "
                 "files would keep the numbers of other writers"
               : NULL;
}

static guint first_key(const BallastBranch *self)
{
    return (guint)MIN(ballast_json_number(self->json, "first_key"), G_MAXINT32 / 2);
}

static BallastVariation find_variation(const BallastReading *reading, const BallastBranch *self)
{
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(gint));
    for (guint i = 0; i < self->keys; i++)
        g_array_append_vals(cells, &(gint){(gint)(first_key(self) + i)}, 1);
    json_object *names = ballast_json_get(self->table, "bucket_columns");
    for (guint i = 0; i < ballast_json_length(names); i++) {
        gint place = ballast_fields_find(ballast_json_get(self->table, "columns"),
                                         ballast_json_text_at(names, i));
        g_array_append_val(cells, place);
    }
    return ballast_variation_find(reading->graph, self->sinks, cells);
}

static const gchar *why_not_routed(const BallastReading *reading, const BallastBranch *self,
                                   const BallastVariation *variation)
{
    if (!self->sorted)
        return UNROUTABLE[self->plan.shape];
    if (self->fixed)
        return self->fixed;
    if (variation->keys)
        return ballast_graph_keep(reading->graph, "its keys may not repeat: %s", variation->keys);
    /* Hive's own plan may end up with one reducer, also because Tez merges reducers while it
     * runs. */
    if (variation->choice && ballast_json_number(self->writer->json, "least_tasks") <= 1)
        return ballast_graph_keep(reading->graph,
                                  "its one reducer takes all rows from one attempt of a task, and "
                                  "several might not: %s",
                                  variation->choice);
    /* The bridge sends `sorts_files`, true or false, only for a shuffle of which it recognises
     * every part. */
    return ballast_json_get(self->json, "sorts_files")
               ? why_shuffle_stays(reading, self)
               : ballast_json_text(self->json, "unrecognised", "its shuffle was not recognised");
}

static const gchar *why_rows_stay(const BallastReading *reading, const gchar *moving)
{
    return moving ? ballast_graph_keep(reading->graph,
                                       "a shuffle could lose or double rows, since %s", moving)
                  : NULL;
}

/* Lanes need all that routing and a new shuffle need. Hive keeps the files of a feeder's last
 * attempt, while reducers may have the rows of its first, so the rows must repeat. */
static const gchar *why_no_lanes(const BallastBranch *self)
{
    const gchar *obstacle = BALLAST_OR(self->plan.no_route, self->no_shuffle);
    if (!obstacle && ballast_json_flag(self->json, "sorts_files"))
        return "the statement sorts the rows of each partition";
    return obstacle || ballast_json_number(self->json, "gates") > 0
               ? obstacle
               : ballast_json_text(self->json, "no_gates", "its shuffle was not recognised");
}

static const gchar *why_no_blocks(const BallastReading *reading, const BallastBranch *self)
{
    if (!self->sorted)
        return "the plan has no sorted shuffle";
    if (self->fixed && self->plan.most_reducers > 0)
        return ballast_graph_keep(reading->graph,
                                  "Tez would count its reducers by the blocks' bytes, and %s",
                                  self->fixed);
    const gchar *unknown =
        ballast_json_text(self->json, "unrecognised", "its shuffle was not recognised");
    return ballast_json_flag(self->json, "takes_blocks")
               ? why_shuffle_stays(reading, self)
               : ballast_json_text(self->json, "no_blocks", unknown);
}

static gboolean reads_target(const BallastReading *reading, const BallastBranch *self)
{
    gboolean reads = ballast_json_flag(self->table, "input");
    BALLAST_OPERATORS (op, reading->graph->operators)
        reads |= ballast_operator_is(op, "TableScanDesc") && op->table == self->table;
    return reads;
}

/* Whether the statement has an INSERT OVERWRITE. If its text cannot be read, assume that it has. */
static gboolean overwrites(const BallastSyntax *syntax)
{
    if (!syntax)
        return TRUE;
    BALLAST_BELOW (destination, syntax->root, "TOK_DESTINATION") {
        if (ballast_node_child(destination, "TOK_TAB"))
            return TRUE;
    }
    return FALSE;
}

static void judge(const BallastReading *reading, BallastBranch *self)
{
    BallastPlan *plan = &self->plan;
    BallastVariation variation = find_variation(reading, self);
    const gchar *moving = BALLAST_OR(variation.keys, variation.rows);
    BallastDistribution distribution = ballast_distribution_find(reading->syntax, self);
    plan->shape = find_shape(reading, self, &distribution);
    plan->reducers = ballast_json_number(self->writer->json, "tasks");
    plan->most_reducers = ballast_json_number(self->writer->json, "most_tasks");
    plan->feeders = count_feeders(self);
    self->renumbers = self->buckets == 0 && ballast_definition_is_stored_as(self->table, "orc") &&
                      ballast_hive_minds_numbers(reading->hive);
    self->fixed = why_files_are_fixed(reading, self);
    self->garbled =
        ballast_definition_shuffle_fault(self->table, ballast_json_flag(self->json, "vectorized"));
    self->no_shuffle = BALLAST_OR(self->fixed, why_rows_stay(reading, moving));
    /* Which of two tied rows a dedupe keeps hardly changes the shares of the partitions. */
    self->keys_vary = variation.keys && !g_str_equal(variation.keys, BALLAST_WINDOW_VARIES);
    self->varies = moving != NULL;
    self->reads_target = reads_target(reading, self);
    self->overwrites = overwrites(reading->syntax);
    self->compacts = self->reads_target && self->overwrites;
    plan->no_route = why_not_routed(reading, self, &variation);
    plan->no_lanes = why_no_lanes(self);
    plan->no_blocks = why_no_blocks(reading, self);
    plan->no_cut = BALLAST_OR(BALLAST_OR(variation.rows, variation.values),
                              ballast_hive_scratch_fault(reading->hive));
    /* SORT BY promises an order within each file, and ORDER BY one file. */
    if (!plan->no_route && self->sorts_files && !(distribution.replaceable && distribution.sort))
        plan->no_spread = "the statement sorts the rows of each partition";
    else if (ballast_hive_is_3(reading->hive) && self->transactional)
        plan->no_spread = "on Hive 3, a transactional table could keep the files of two attempts";
    else if (plan->feeders == 1 && plan->no_cut)
        plan->no_spread = ballast_graph_keep(
            reading->graph, "one task sends all of its rows, and %s", plan->no_cut);
}

static BallastBranch *new_branch(const BallastReading *reading, json_object *json, guint place)
{
    g_autoptr(GPtrArray) sinks =
        ballast_graph_pick(reading->graph, ballast_json_get(json, "sinks"));
    if (sinks->len == 0)
        return NULL;
    BallastBranch *self = g_new0(BallastBranch, 1);
    self->json = json;
    self->place = place;
    self->label = ballast_json_text(json, "table", "");
    self->table = ballast_json_get(ballast_json_get(reading->request, "tables"), self->label);
    self->buckets = ballast_definition_buckets(self->table);
    self->keys = (guint)MIN(ballast_json_number(json, "dynamic_keys"),
                            ballast_json_length(ballast_json_get(self->table, "keys")));
    self->sorted = ballast_json_flag(json, "sorted");
    self->sorts_files = ballast_json_flag(json, "sorts_files");
    self->transactional = ballast_json_flag(self->table, "transactional");
    self->full_acid = ballast_json_flag(self->table, "full_acid");
    self->temporary = ballast_json_flag(self->table, "temporary");
    self->list_bucketed = ballast_json_flag(self->table, "list_bucketed");
    self->writer = ballast_operator_at(sinks, 0)->work;
    self->senders = ballast_operator_at(sinks, 0)->vertex->senders;
    self->sinks = g_steal_pointer(&sinks);
    self->upstream = ballast_graph_upstream(reading->graph, self->sinks);
    self->origins = ballast_trace_keys(reading->graph, self->sinks, first_key(self), self->keys);
    judge(reading, self);
    return self;
}

static json_object *find_insert(json_object *plan, guint place)
{
    BALLAST_EACH (insert, ballast_json_get(plan, "inserts")) {
        if (ballast_json_number(insert, "place") == place)
            return insert;
    }
    return NULL;
}

BallastReading *ballast_reading_new(json_object *request, json_object *compiled)
{
    BallastReading *self = g_new0(BallastReading, 1);
    json_object *statement = ballast_json_get(request, "statement");
    json_object *plan = ballast_json_get(compiled, "plan");
    self->request = request;
    self->hive = ballast_json_get(request, "hive");
    self->syntax = ballast_syntax_new(ballast_json_get(statement, "syntax"),
                                      ballast_json_text(self->hive, "database", ""));
    if (!self->syntax)
        self->no_syntax = ballast_json_text(statement, "fault", "its text could not be read");
    self->no_text = self->syntax && self->syntax->end == 0 ? "the statement is over 128 KB long"
                                                           : self->no_syntax;
    self->graph = ballast_graph_new(plan, ballast_json_get(request, "tables"));
    self->masks = ballast_json_flag(statement, "masking");
    self->redacted = ballast_json_flag(statement, "redacted");
    self->again = ballast_json_flag(request, "again");
    self->kernel_failed = ballast_json_flag(self->hive, "kernel_failed");
    BALLAST_OPERATORS (op, self->graph->operators)
        self->on_llap |= ballast_json_flag(op->vertex->json, "llap");
    self->compiled = plan != NULL;
    self->optimized = ballast_json_flag(compiled, "optimized");
    self->branches = g_ptr_array_new_with_free_func(free_branch);
    for (BallastBranch *branch;
         (branch = new_branch(self, find_insert(plan, self->branches->len), self->branches->len));)
        g_ptr_array_add(self->branches, branch);
    return self;
}

void ballast_reading_free(BallastReading *self)
{
    g_ptr_array_unref(self->branches);
    ballast_graph_free(self->graph);
    g_clear_pointer(&self->syntax, ballast_syntax_free);
    g_free(self);
}

/* Asks the parse tree too, because a trial compiles the statement without its EXPLAIN. */
gboolean ballast_reading_explains(const BallastReading *self)
{
    return ballast_json_flag(self->graph->json, "explain") ||
           (self->syntax && self->syntax->explained);
}

const BallastBranch *ballast_reading_branch(const BallastReading *self, guint place)
{
    return place < self->branches->len ? self->branches->pdata[place] : NULL;
}

json_object *ballast_reading_inputs(const BallastReading *self)
{
    json_object *inputs = json_object_new_array();
    json_object *tables = ballast_json_get(self->request, "tables");
    g_autofree const gchar **names = ballast_json_keys(tables);
    for (const gchar **name = names; *name; name++) {
        if (ballast_json_flag(ballast_json_get(tables, *name), "input"))
            json_object_array_add(inputs, json_object_get(ballast_json_get(tables, *name)));
    }
    return inputs;
}

GPtrArray *ballast_reading_static_sinks(const BallastReading *self)
{
    GPtrArray *sinks = g_ptr_array_new();
    BALLAST_OPERATORS (op, self->graph->operators) {
        if (ballast_operator_is(op, "FileSinkDesc") && op->table &&
            !ballast_json_flag(op->json, "creates"))
            g_ptr_array_add(sinks, (gpointer)op);
    }
    return sinks;
}

const gchar *ballast_reading_lacks(const BallastReading *self, const gchar *part)
{
    json_object *site = ballast_json_get(self->request, "server_settings");
    gboolean packaged =
        ballast_text_matches(ballast_json_text(site, "ballast.llap.jar", ""), "(?i)\\s*true\\s*");
    if (self->on_llap && !packaged)
        return "LLAP's daemons may not have Ballast's jar: see ballast.llap.jar";
    const gchar *gap = ballast_json_text(ballast_json_get(self->hive, "lacks"), part, NULL);
    return gap ? ballast_graph_keep(self->graph, "this build of Hive lacks %s", gap) : NULL;
}

const BallastOperator *ballast_reading_find_change(const BallastReading *self)
{
    BALLAST_OPERATORS (op, self->graph->operators) {
        if (ballast_json_flag(op->json, "changes_rows"))
            return op;
    }
    return NULL;
}

guint ballast_reading_count_merges(const BallastReading *self, gboolean dynamic)
{
    guint count = 0;
    BALLAST_EACH (task, ballast_json_get(self->graph->json, "tasks"))
        count += dynamic ? ballast_json_is(task, "merges", "dynamic")
                         : ballast_json_get(task, "merges") != NULL;
    return count;
}
