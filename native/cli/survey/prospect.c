#include "cli/survey/prospect.h"

#include <math.h>

#include "base/error.h"
#include "base/text.h"
#include "cost/costs.h"
#include "moves/tested.h"
#include "protocol/weighing.h"

#define BYTES_PER_REDUCER 256e6
#define MOST_REDUCERS 1009
#define ROW_BYTES 100

/*
 * Stands in for Hive. It answers only a request for a sample, with the partitions made up as one
 * that has seen every row.
 */
static GBytes *serve(gpointer sample, BallastCall kind, GBytes *argument G_GNUC_UNUSED,
                     GError **error)
{
    if (kind == BALLAST_CALL_SAMPLE)
        return ballast_json_print(sample);
    g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_NOT_FOUND, "there is no Hive");
    return NULL;
}

static json_object *take_sample(BallastProspect *self, const GPtrArray *partitions)
{
    json_object *sample = json_tokener_parse("{'whole':true,'coverage':1}");
    json_object *keys = ballast_json_add_list(sample, "keys");
    gdouble largest = 0;
    for (guint i = 0; i < partitions->len; i++) {
        gdouble bytes = (gdouble)((const BallastPartition *)partitions->pdata[i])->counts.bytes;
        if (bytes <= 0)
            continue;
        g_autofree gchar *value = g_strdup_printf("%u", self->partitions++);
        json_object *key = ballast_json_append_object(keys);
        ballast_json_append_text(ballast_json_add_list(key, "values"), value);
        ballast_json_set_count(key, "rows", ceil(bytes / ROW_BYTES));
        ballast_json_set_count(key, "seen", ceil(bytes / ROW_BYTES));
        self->bytes += bytes;
        largest = MAX(largest, bytes);
    }
    self->largest_share = largest / MAX(self->bytes, 1);
    ballast_json_set_count(sample, "source_rows", self->bytes / ROW_BYTES);
    return sample;
}

/*
 * Refuses the moves that the table's format does not allow, and those made before compiling. A full
 * ACID table without buckets must keep Hive's writers before Hive 4.1. The version is not known
 * here, so that is assumed.
 */
static void refuse_moves(BallastRequest *request, const BallastTable *table)
{
    BallastUses allowed = 0;
    for (const BallastFormat *format = ballast_tested_formats; format->name; format++)
        allowed = g_str_equal(format->input, table->input_format) ? format->uses : allowed;
    gboolean fixed = table->kind == BALLAST_TABLE_ACID && table->buckets == 0;
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES) {
        const BallastMove *move = ballast_moves[id];
        if (!ballast_uses_have(allowed, move->use) || (fixed && !move->keeps_files) ||
            move->prepare)
            request->refusals.of[id] = "no";
    }
}

/*
 * Describes the imagined insert, with the defaults of Hive and Tez. Its one key is a column of a
 * temporary table, so that the estimate asks for a sample and not for the metastore.
 */
static BallastDescription *describe(const BallastTable *table, gdouble bytes, guint slots)
{
    g_auto(BallastSettings) settings;
    ballast_settings_init(&settings);
    BallastRequest *request = ballast_request_new(&settings, "", "");
    request->hive = (BallastHive){
        .slots = slots,
        .max_reducers = MOST_REDUCERS,
        .bytes_per_reducer = BYTES_PER_REDUCER,
        .split_bytes = 50e6,
        .task_memory = 8e8,
        .load_threads = BALLAST_HIVES_POOL,
        .default_partition = "",
        BALLAST_DEFAULT_LIMITS,
    };
    request->temporary = TRUE;
    request->input_bytes = round(bytes);
    request->buckets = (guint)CLAMP(table->buckets, 0, BALLAST_MOST_BUCKETS);
    request->sorts_files = *table->sort_columns != NULL;
    request->stock.shape = BALLAST_SHAPE_MAP_ONLY;
    g_array_append_vals(request->sinks, &(guint){0}, 1);
    BallastSource *source = ballast_request_add_source(request);
    source->temporary = TRUE;
    source->bytes = request->input_bytes;
    source->traces[0] = (BallastTrace){.traced = TRUE, .plain = TRUE, .columns = 1};
    g_array_append_vals(source->columns, &(BallastColumn){"k", "string", -1, 0}, 1);
    if (*table->partition_keys) {
        request->stock =
            (BallastPlan){.shape = BALLAST_SHAPE_SORTED,
                          .reducers = MIN(ceil(bytes / BYTES_PER_REDUCER), MOST_REDUCERS)};
        g_array_append_vals(request->keys, &(BallastKey){"k", "", NULL}, 1);
    }
    refuse_moves(request, table);
    return ballast_description_new(request);
}

BallastProspect *ballast_prospect_new(const gchar *db, const BallastTable *table,
                                      const GPtrArray *partitions, guint slots)
{
    BallastProspect self = {.gain = 1, .largest_share = 1};
    g_autoptr(json_object) sample = partitions ? take_sample(&self, partitions) : NULL;
    if (!partitions)
        self.bytes = (gdouble)table->counts.bytes;
    if (self.bytes <= 0)
        return NULL;
    g_autoptr(json_object) evidence = json_object_new_object();
    BallastHost host = {serve, sample};
    g_autoptr(BallastWeighing) weighing = ballast_weighing_new(
        describe(table, self.bytes / BALLAST_YIELD, slots), NULL, evidence, &host);
    if (weighing->decided) {
        gdouble own = ballast_decision_own(&weighing->decision)->price.seconds;
        self.seconds = MAX(own - weighing->decision.chosen->price.seconds, 0);
        self.gain = own / (own - self.seconds);
    }
    self.moves = ballast_moves_list(weighing->decided ? weighing->decision.chosen->moves : 0);
    g_autofree gchar *label = g_strconcat(db, ".", table->name, NULL);
    self.table = g_utf8_make_valid(label, -1);
    return g_memdup2(&self, sizeof self);
}

void ballast_prospect_free(BallastProspect *self)
{
    g_free(self->table);
    g_strfreev(self->moves);
    g_free(self);
}
