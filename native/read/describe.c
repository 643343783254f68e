#include "describe.h"

#include <string.h>

#include "advice/advice.h"
#include "base/json.h"
#include "base/text.h"
#include "distribution.h"
#include "pieces/pieces.h"
#include "sink.h"
#include "site.h"
#include "source.h"
#include "widths.h"

#define ROW_GROUP "parquet.block.size"
#define PARQUET_ROW_GROUP (128 << 20)
#define ACID_COLUMNS 5

BallastDescription *ballast_description_new(BallastRequest *request)
{
    BallastDescription *self = g_new0(BallastDescription, 1);
    self->request = request;
    return self;
}

void ballast_description_free(BallastDescription *self)
{
    ballast_request_free(self->request);
    g_strfreev(self->reads);
    g_clear_pointer(&self->advice, ballast_advice_facts_free);
    g_free(self);
}

/* What all descriptions have. `table` is the one that the decision is logged under. */
static BallastDescription *begin(const BallastReading *reading, const BallastSettings *settings,
                                 json_object *table)
{
    json_object *json = reading->request;
    BallastRequest *request = ballast_request_new(settings, ballast_json_text(table, "db", ""),
                                                  ballast_json_text(table, "name", ""));
    request->hive = ballast_site_describe(reading->hive, settings);
    request->query_id = ballast_json_text(json, "query_id", "");
    if (ballast_json_get(json, "millis_left"))
        request->millis_left = MIN(request->millis_left, ballast_json_number(json, "millis_left"));
    request->private_values = ballast_json_flag(json, "private_values");
    request->tabulates = ballast_json_flag(json, "tabulates") || ballast_reading_explains(reading);
    request->closed = ballast_json_flag(table, "closed");
    request->temporary = ballast_json_flag(table, "temporary");
    request->remote = ballast_definition_is_remote(table);
    request->in_place = ballast_json_flag(table, "transactional");
    request->buckets = MIN(ballast_definition_buckets(table), BALLAST_MOST_BUCKETS);

    BallastDescription *self = ballast_description_new(request);
    g_autoptr(json_object) inputs = ballast_reading_inputs(reading);
    self->reads = g_new0(gchar *, ballast_json_length(inputs) + 1);
    BALLAST_EACH (input, inputs)
        self->reads[input_at.index] = ballast_definition_label(input);
    return self;
}

/* A nested type counts once for each of its parts: what follows "<", or "," outside a decimal. */
static void count_parts(const gchar *type, gdouble *parts, gdouble *texts)
{
    g_auto(GStrv) pieces = g_strsplit_set(type, "<,", -1);
    for (GStrv piece = pieces; *piece; piece++) {
        const gchar *name = strchr(*piece, ':') ? strrchr(*piece, ':') + 1 : *piece;
        *parts += !g_ascii_isdigit(*name);
        *texts += g_str_has_prefix(name, "string") || strstr(name, "char(");
    }
}

/* What the target's files cost while they are open. */
static void describe_files(BallastRequest *self, const BallastReading *reading, json_object *table)
{
    gdouble parts = ballast_json_flag(table, "full_acid") ? ACID_COLUMNS : 0;
    gdouble texts = 0;
    BALLAST_EACH (column, ballast_json_get(table, "columns"))
        count_parts(ballast_field_type(column), &parts, &texts);
    if (ballast_definition_is_stored_as(table, "parquet")) {
        gdouble group = ballast_definition_number(table, ROW_GROUP);
        self->writer_memory = ballast_json_round(
            group > 0 ? group
                      : ballast_setting_number(reading->hive, ROW_GROUP, PARQUET_ROW_GROUP));
        self->parquet_columns = parts;
        self->parquet_texts = texts;
    } else if (ballast_definition_is_stored_as(table, "orc")) {
        self->writer_memory = ballast_json_round(ballast_json_number(table, "stripe_bytes"));
        self->orc_columns = parts;
        self->orc_texts = texts;
    }
}

/* Hadoop's own sorter scatters rows with equal keys. The setting serves every shuffle of the
 * statement, and a sorter that someone has chosen stays. */
static void describe_shuffle(BallastRequest *self, const BallastReading *reading,
                             const BallastBranch *branch)
{
    const gchar *sorter = ballast_hive_runs_tez(reading->hive) ? "tez.runtime.internal.sorter.class"
                                                               : "map.sort.class";
    if (ballast_json_flag(reading->hive, "engine_loads_jar") && !branch->plan.no_route &&
        !branch->sorts_files &&
        (ballast_setting_is(reading->hive, sorter, "") ||
         ballast_setting_is(reading->hive, sorter, "org.apache.hadoop.util.QuickSort")))
        self->sorter = sorter;
    gdouble most = 1;
    BALLAST_OPERATORS (sender, branch->senders) {
        gdouble beside = 0;
        BALLAST_OPERATORS (op, reading->graph->operators)
            beside += op->vertex == sender->vertex && ballast_operator_is(op, "ReduceSinkDesc");
        most = MAX(most, beside);
    }
    self->senders_beside = most;
}

/* Where Hive is set to merge small files, a second file in a partition sets that job off. */
static void describe_merging(BallastRequest *self, const BallastReading *reading)
{
    guint merges = ballast_reading_count_merges(reading, TRUE);
    self->may_merge = merges > 0;
    self->merges = reading->branches->len == 1 && merges == 1 &&
                   ballast_reading_count_merges(reading, FALSE) == 1;
}

static const gchar *why_only_advise(const BallastReading *reading, json_object *table)
{
    if (!ballast_hive_is_known(reading->hive))
        return ballast_graph_keep(reading->graph, "Ballast knows Hive 3.1 and 4, and not %s",
                                  ballast_json_text(reading->hive, "version", ""));
    return ballast_json_flag(table, "storage_handler")
               ? "a storage handler lays out the table"
               : ballast_json_text(reading->hive, "jar_fault", NULL);
}

static void describe_sinks(BallastRequest *self, json_object *table, const GPtrArray *upstream,
                           const GPtrArray *sinks)
{
    self->bulk = ballast_bulk_read(table, upstream);
    self->gathers = !ballast_sink_read(ballast_operator_at(sinks, 0)).no_statistics;
    BALLAST_OPERATORS (sink, sinks)
        g_array_append_val(self->sinks, sink->place);
}

static void describe_work(BallastRequest *self, const BallastReading *reading,
                          const BallastBranch *branch)
{
    BALLAST_OPERATORS (op, branch->upstream) {
        self->input_bytes += ballast_json_count(op->json, "bytes");
        self->hash_tables += ballast_json_count(op->json, "hash_table_bytes");
    }
    BALLAST_OPERATORS (sink, branch->sinks)
        self->rows += ballast_json_count(sink->json, "guessed_rows");
    describe_sinks(self, branch->table, branch->upstream, branch->sinks);
    for (guint i = 0; i < branch->origins->len; i++)
        ballast_source_describe(ballast_request_add_source(self), ballast_branch_origin(branch, i),
                                reading->graph);
}

/* An UPDATE inserts the rows that it reads from its target, and deletes them at the same time. */
static gdouble count_deleters(const BallastReading *reading, const BallastBranch *branch)
{
    const BallastOperator *change = ballast_reading_find_change(reading);
    for (guint i = 0; change && i < branch->origins->len; i++) {
        if (ballast_branch_origin(branch, i)->scan->table == branch->table)
            return ballast_json_number(change->work->json, "tasks");
    }
    return 0;
}

static void describe_keys(BallastRequest *self, const BallastBranch *branch)
{
    BALLAST_EACH (field, ballast_json_get(branch->table, "keys")) {
        const gchar *name = ballast_field_name(field);
        BallastKey key = {name, ballast_field_type(field),
                          ballast_json_text(ballast_json_get(branch->json, "spec"), name, NULL)};
        g_array_append_val(key.value ? self->static_keys : self->keys, key);
    }
}

BallastDescription *ballast_describe_insert(const BallastReading *reading,
                                            const BallastSettings *settings,
                                            const BallastBranch *branch, gboolean splits,
                                            gboolean advises)
{
    BallastDescription *self = begin(reading, settings, branch->table);
    BallastRequest *request = self->request;
    gboolean creates = ballast_json_flag(branch->json, "creates");
    request->explain = ballast_reading_explains(reading);
    request->temporary |= creates;
    request->stock = branch->plan;
    request->no_change = why_only_advise(reading, branch->table);
    request->sorts_files = branch->sorts_files;
    request->distributes = ballast_distribution_find(reading->syntax, branch).replaceable;
    request->overwrites = branch->overwrites;
    request->location = ballast_json_text(branch->table, "location", "");
    request->staged_on_s3a = g_str_has_prefix(request->location, "s3a:") &&
                             !branch->transactional && !creates &&
                             !ballast_reading_lacks(reading, "router");
    request->keys_vary = branch->keys_vary;
    request->varies = branch->varies;
    request->renumbers = branch->renumbers;
    request->no_more_files = branch->compacts ? BALLAST_COMPACTS : NULL;
    request->inserts = reading->branches->len;
    request->deleters = count_deleters(reading, branch);
    describe_keys(request, branch);
    describe_merging(request, reading);
    describe_files(request, reading, branch->table);
    describe_shuffle(request, reading, branch);
    describe_work(request, reading, branch);
    if (splits && !ballast_reading_find_change(reading))
        request->pieces = ballast_read_split_insert(reading, branch);
    if (advises)
        self->advice = ballast_read_advice(reading, branch->table, branch);
    return self;
}

/* Of a table that the statement may be yet to create. */
static BallastDescription *begin_named(const BallastReading *reading,
                                       const BallastSettings *settings, const gchar *label)
{
    g_auto(GStrv) name = g_strsplit(label, ".", 2);
    g_autoptr(json_object) table = json_object_new_object();
    ballast_json_set_text(table, "db", BALLAST_OR(name[0], ""));
    ballast_json_set_reason(table, "name", name[0] ? name[1] : NULL);
    return begin(reading, settings, table);
}

static BallastDescription *describe_failure(const BallastReading *reading,
                                            const BallastSettings *settings)
{
    g_autoptr(BallastAdviceFacts) advice = ballast_advice_facts_new();
    g_autofree gchar *label = ballast_read_failure(advice, reading);
    if (!label)
        return NULL;
    BallastDescription *self = begin_named(reading, settings, label);
    self->advice = g_steal_pointer(&advice);
    self->request->tabulates = TRUE; /* Hive would refuse its EXPLAIN too */
    return self;
}

/* An aggregate may write next to nothing of all that it reads, so Hive's guess must agree. */
static void describe_static(BallastRequest *self, const BallastReading *reading, json_object *table,
                            const GPtrArray *sinks)
{
    BALLAST_OPERATORS (sink, sinks)
        self->written_bytes += ballast_json_count(sink->json, "guessed_bytes");
    const BallastWork *writer = ballast_operator_at(sinks, 0)->work;
    self->stock = (BallastPlan){.shape = ballast_work_is(writer, "reduce") ? BALLAST_SHAPE_FUSED
                                                                           : BALLAST_SHAPE_MAP_ONLY,
                                .reducers = ballast_json_count(writer->json, "tasks")};
    g_autoptr(GPtrArray) upstream = ballast_graph_upstream(reading->graph, sinks);
    describe_sinks(self, table, upstream, sinks);
    self->merges = ballast_reading_count_merges(reading, FALSE) > 0;
    self->explain = ballast_reading_explains(reading);
    self->no_change = why_only_advise(reading, table);
}

static BallastDescription *describe_change(const BallastReading *reading,
                                           const BallastSettings *settings, json_object *table)
{
    BallastDescription *self = begin(reading, settings, table);
    self->request->pieces = ballast_read_split_change(reading, table, &self->request->input_bytes);
    return self;
}

/* A query is logged under the largest table that it reads. */
static BallastDescription *describe_query(const BallastReading *reading,
                                          const BallastSettings *settings)
{
    json_object *target = ballast_read_only_target(reading);
    g_autoptr(BallastAdviceFacts) advice = ballast_read_advice(reading, target, NULL);
    gdouble bytes = 0;
    const BallastScan *largest = NULL;
    for (guint i = 0; i < advice->scans->len; i++) {
        const BallastScan *scan = advice->scans->pdata[i];
        bytes += scan->bytes;
        if (!largest || scan->bytes > largest->bytes)
            largest = scan;
    }
    if (!largest)
        return NULL;
    json_object *tables = ballast_json_get(reading->request, "tables");
    BallastDescription *self =
        begin(reading, settings, BALLAST_OR(target, ballast_json_get(tables, largest->label)));
    self->request->input_bytes = ballast_json_round(bytes);
    self->advice = g_steal_pointer(&advice);
    g_autoptr(GPtrArray) sinks = ballast_reading_static_sinks(reading);
    if (target && !ballast_json_flag(target, "temporary")) /* as a compaction's is */
        describe_static(self->request, reading, target, sinks);
    return self;
}

BallastDescription *ballast_describe_other(const BallastReading *reading,
                                           const BallastSettings *settings, gboolean splits)
{
    if (!reading->compiled)
        return describe_failure(reading, settings);
    const BallastOperator *change = ballast_reading_find_change(reading);
    if (!change)
        return describe_query(reading, settings);
    return splits && ballast_definition_is_partitioned(change->table)
               ? describe_change(reading, settings, change->table)
               : NULL;
}

/* As of CREATE TABLE AS, one table of several, or the rows that a MERGE or an UPDATE inserts. Only
 * Hive's guess tells how much they read. */
static void describe_inserted(BallastRequest *self, const BallastReading *reading,
                              json_object *table, const gchar *label)
{
    g_autoptr(GPtrArray) sinks = g_ptr_array_new();
    BALLAST_OPERATORS (op, reading->graph->operators) {
        if (ballast_json_is(op->json, "target", label) &&
            !ballast_json_flag(op->json, "changes_rows"))
            g_ptr_array_add(sinks, (gpointer)op);
    }
    if (sinks->len == 0 || ballast_json_flag(table, "temporary"))
        return;
    g_autoptr(GPtrArray) upstream = ballast_graph_upstream(reading->graph, sinks);
    BALLAST_OPERATORS (op, upstream) {
        if (ballast_operator_is(op, "TableScanDesc"))
            self->input_bytes += ballast_json_count(op->json, "guessed_bytes");
    }
    describe_static(self, reading, table, sinks);
}

BallastDescription *ballast_describe_left(const BallastReading *reading,
                                          const BallastSettings *settings, const gchar *label)
{
    json_object *table = ballast_json_get(ballast_json_get(reading->request, "tables"), label);
    const BallastOperator *change = ballast_reading_find_change(reading);
    BallastDescription *self = begin_named(reading, settings, label);
    self->left = ballast_json_flag(table, "storage_handler")
                     ? "a storage handler lays out the table"
                 : change && change->table == table
                     ? "Hive routes the rows that it deletes or updates by their ids"
                     : "it writes no dynamic partitions, so there are none to share out";
    describe_inserted(self->request, reading, table, label);
    return self;
}

static json_object *list_steps(json_object *expressions)
{
    json_object *all = json_object_new_array();
    BALLAST_EACH (expression, expressions) {
        json_object *steps = json_object_new_array();
        BALLAST_EACH (node, expression)
            json_object_array_add(steps,
                                  json_object_get(BALLAST_OR(ballast_json_get(node, "id"), node)));
        json_object_array_add(all, steps);
    }
    return all;
}

void ballast_describe_origin(json_object *question, const BallastOrigin *origin, gboolean sample)
{
    ballast_json_set_count(question, "scan", origin->scan->place);
    json_object_object_add(question, "keys", list_steps(origin->keys));
    json_object_object_add(question, "filters", list_steps(origin->filters));
    if (sample && ballast_origin_has_groups(origin)) /* only a sample has their columns */
        json_object_object_add(question, "groups", list_steps(origin->groups));
}
