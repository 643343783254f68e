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

/* The facts of model/request.h, with the defaults of Hive and Tez. */
static const gchar FACTS[] =
    "{'settings':{'ballast.split':'off'},"
    "'hive':{'max_reducers':1009,'bytes_per_reducer':256e6,'split_bytes':50e6,'task_memory':8e8,"
    " 'load_threads':15,'limits':{"
    "  'hive.exec.max.dynamic.partitions':{'value':1000},"
    "  'hive.exec.max.dynamic.partitions.pernode':{'value':100},"
    "  'hive.exec.max.created.files':{'value':100000}}},"
    "'insert':{'temporary':true,'sinks':[0],'keys':[],'plan':{},'refusals':{},"
    " 'sources':[{'temporary':true,'relation':'same','columns':[{'name':'k','type':'string'}],"
    "  'keys':[{'plain':true,'columns':[0]}]}]}}";

/* The partitions stand for a sample that has seen every row. */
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

/* A full ACID table without buckets keeps its writers before Hive 4.1, which is the cautious guess.
 */
static void refuse_moves(json_object *insert, const BallastTable *table)
{
    const gchar *allowed = "";
    for (const BallastFormat *format = ballast_tested_formats; format->name; format++)
        allowed = g_str_equal(format->input, table->input_format) ? format->moves : allowed;
    gboolean fixed = table->kind == BALLAST_TABLE_ACID && table->buckets == 0;
    for (const BallastMove *const *move = ballast_moves; *move; move++) {
        if (!ballast_text_is_among((*move)->name, allowed) || (fixed && !(*move)->keeps_files) ||
            (*move)->prepare)
            ballast_json_set_text(ballast_json_get(insert, "refusals"), (*move)->name, "no");
    }
}

static json_object *describe(const BallastTable *table, gdouble bytes, guint slots)
{
    json_object *facts = json_tokener_parse(FACTS);
    json_object *insert = ballast_json_get(facts, "insert");
    json_object *plan = ballast_json_get(insert, "plan");
    gboolean partitioned = *table->partition_keys != NULL;
    ballast_json_set_count(ballast_json_get(facts, "hive"), "slots", slots);
    ballast_json_set_count(insert, "input_bytes", bytes);
    ballast_json_set_count(ballast_json_at(ballast_json_get(insert, "sources"), 0), "bytes", bytes);
    ballast_json_set_count(insert, "buckets", table->buckets);
    ballast_json_set_flag(insert, "sorts_files", *table->sort_columns != NULL);
    ballast_json_set_text(
        plan, "shape",
        ballast_shape_name(partitioned ? BALLAST_SHAPE_SORTED : BALLAST_SHAPE_MAP_ONLY));
    if (partitioned) {
        ballast_json_set_count(plan, "reducers",
                               MIN(ceil(bytes / BYTES_PER_REDUCER), MOST_REDUCERS));
        ballast_json_set_text(ballast_json_append_object(ballast_json_get(insert, "keys")), "name",
                              "k");
    }
    refuse_moves(insert, table);
    return facts;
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
        gdouble own = ballast_decision_own(&weighing->decision)->seconds;
        self.seconds = MAX(own - weighing->decision.chosen->seconds, 0);
        self.gain = own / (own - self.seconds);
    }
    self.moves = ballast_json_strv(weighing->decided ? weighing->decision.chosen->moves : NULL);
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
