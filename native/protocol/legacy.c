#include "legacy.h"

#include "wire/advice-facts.h"
#include "wire/split-plan.h"
#include "wire/values.h"

#define MERGE_UNDER 16e6 /* Hive's default */
#define UNSAID "the saved request does not say whether the statement allows it"
/*
 * The spare counters of a plain insert under Tez's default limit, for a request that does not say.
 */
#define USUAL_SPARE_COUNTERS 80

/* "tightened" was the name of "set_by_session" at first. */
static BallastLimit read_limit(json_object *hive, const gchar *name)
{
    json_object *limit = ballast_json_get(ballast_json_get(hive, "limits"), name);
    return (BallastLimit){name, ballast_json_number(limit, "value"),
                          ballast_json_flag(limit, "set_by_session") ||
                              ballast_json_flag(limit, "tightened")};
}

static BallastHive read_hive(json_object *hive, const BallastSettings *settings)
{
    return (BallastHive){
        .slots =
            settings->slots > 0 ? (gdouble)settings->slots : ballast_json_number(hive, "slots"),
        .max_reducers = ballast_json_number(hive, "max_reducers"),
        .user_reducers = ballast_json_number(hive, "user_reducers"),
        .bytes_per_reducer = ballast_json_number(hive, "bytes_per_reducer"),
        .split_bytes = ballast_json_number(hive, "split_bytes"),
        .task_memory = ballast_json_number(hive, "task_memory"),
        .load_threads = ballast_json_number(hive, "load_threads"),
        .merge_under = MERGE_UNDER,
        .default_partition = ballast_json_text(hive, "default_partition", ""),
        .partitions = read_limit(hive, BALLAST_MAX_PARTITIONS),
        .partitions_per_node = read_limit(hive, BALLAST_MAX_PER_NODE),
        .files = read_limit(hive, BALLAST_MAX_FILES),
    };
}

static BallastTrace read_trace(json_object *json, guint columns)
{
    if (!ballast_json_get(json, "columns"))
        return (BallastTrace){0};
    g_autoptr(GArray) places = g_array_new(FALSE, FALSE, sizeof(gint));
    BALLAST_EACH (place, ballast_json_get(json, "columns"))
        g_array_append_vals(places, &(gint){json_object_get_int(place)}, 1);
    return ballast_trace_new(places, columns, ballast_json_flag(json, "plain"),
                             ballast_json_number(json, "step"));
}

/* A name that is unknown counts as the last, which is the most cautious. */
static BallastRelation read_relation(json_object *source)
{
    static const gchar *const names[] = {"same", "joined", "exploded", "grouped"};
    BallastRelation relation = 0;
    while (relation < BALLAST_RELATION_LOOKUP &&
           !ballast_json_is(source, "relation", names[relation]))
        relation++;
    return relation;
}

static void read_source(BallastSource *self, json_object *json)
{
    json_object *partitions = ballast_json_get(json, "partitions");
    self->db = ballast_json_text(json, "db", "");
    self->table = ballast_json_text(json, "table", "");
    self->temporary = ballast_json_flag(json, "temporary");
    self->partitioned = partitions != NULL;
    for (guint i = 0; i < ballast_json_length(partitions); i++)
        g_ptr_array_add(self->partitions, (gpointer)ballast_json_text_at(partitions, i));
    self->bytes = ballast_json_number(json, "bytes");
    self->analyzed_bytes = ballast_json_number(json, "analyzed_bytes");
    self->rows = ballast_json_number(json, "rows");
    self->relation = read_relation(json);
    self->filtered = ballast_json_flag(json, "filtered");
    BALLAST_EACH (item, ballast_json_get(json, "columns")) {
        json_object *partition = ballast_json_get(item, "partition");
        BallastColumn column = {ballast_json_text(item, "name", ""),
                                ballast_json_text(item, "type", ""),
                                partition ? MAX(json_object_get_int(partition), -1) : -1,
                                ballast_json_number(item, "values")};
        if (item_at.index < BALLAST_MAX_COLUMNS)
            g_array_append_val(self->columns, column);
    }
    for (guint i = 0; i < BALLAST_MAX_KEYS; i++)
        self->traces[i] =
            read_trace(ballast_json_at(ballast_json_get(json, "keys"), i), self->columns->len);
}

static void read_insert(BallastRequest *self, json_object *insert)
{
    self->temporary = ballast_json_flag(insert, "temporary");
    self->closed = ballast_json_flag(insert, "closed");
    self->buckets = (guint)MIN(ballast_json_number(insert, "buckets"), BALLAST_MOST_BUCKETS);
    self->writer_memory = ballast_json_number(insert, "writer_memory");
    self->orc_columns = ballast_json_number(insert, "orc_columns");
    self->orc_texts = ballast_json_number(insert, "orc_texts");
    self->hash_tables = ballast_json_number(insert, "hash_tables");
    self->merges = ballast_json_flag(insert, "merges");
    self->input_bytes = ballast_json_number(insert, "input_bytes");
    self->rows = ballast_json_number(insert, "rows");
    self->no_change = ballast_json_text(insert, "no_change", NULL);
    self->stock = ballast_plan_read(ballast_json_get(insert, "plan"));
    BALLAST_EACH (json, ballast_json_get(insert, "keys")) {
        BallastKey key = {ballast_json_text(json, "name", ""), ballast_json_text(json, "type", ""),
                          ballast_json_text(json, "value", NULL)};
        g_array_append_val(key.value ? self->static_keys : self->keys, key);
    }
    BALLAST_EACH (json, ballast_json_get(insert, "sources"))
        read_source(ballast_request_add_source(self), json);
}

/* A key or a term names its column by its place in the list. */
static const gchar *find_column(const BallastPieces *self, json_object *item)
{
    gdouble place = ballast_json_number(item, "column");
    gboolean found = ballast_json_get(item, "column") && place < g_strv_length(self->columns);
    return found && *self->columns[(guint)place] ? self->columns[(guint)place] : NULL;
}

static void read_tail(BallastPieces *self, json_object *tail)
{
    BALLAST_EACH (clause, tail) {
        BALLAST_EACH (json, ballast_json_get(clause, "terms")) {
            BallastTerm term = {json_at.index == 0 ? ballast_json_text(clause, "clause", "") : NULL,
                                find_column(self, json), ballast_json_text(json, "text", ""),
                                ballast_json_text(json, "order", "")};
            g_array_append_val(self->tail, term);
        }
    }
}

static BallastCounters read_counters(json_object *json)
{
    if (!json)
        return (BallastCounters){USUAL_SPARE_COUNTERS, 1, 0, TRUE};
    return (BallastCounters){
        ballast_json_number(json, "spare"), MAX(ballast_json_number(json, "copies"), 1),
        ballast_json_number(json, "per_edge"), ballast_json_flag(json, "statistics")};
}

static BallastPieces *read_pieces(json_object *json)
{
    BallastPieces *self = ballast_pieces_new();
    self->obstacle = ballast_json_text(json, "obstacle", NULL);
    self->prunes = ballast_json_flag(json, "prunes");
    self->counters = read_counters(ballast_json_get(json, "counters"));
    self->with = ballast_json_text(json, "with", "");
    self->insert = ballast_json_text(json, "insert", "");
    self->query = ballast_json_text(json, "query", "");
    self->columns = ballast_json_strv(ballast_json_get(json, "columns"));
    read_tail(self, ballast_json_get(json, "tail"));
    self->needs_cbo = ballast_json_flag(json, "needs_cbo");
    self->always_sorts = ballast_json_flag(json, "always_sorts");
    self->batches_only = ballast_json_flag(json, "batches_only");
    self->reads_default = ballast_json_flag(json, "reads_default");
    self->change = ballast_json_text(json, "change", "");
    self->where = ballast_json_text(json, "where", "");
    json_object *partitions = ballast_json_get(json, "partitions");
    for (guint i = 0; i < ballast_json_length(partitions); i++)
        g_ptr_array_add(self->partitions, (gpointer)ballast_json_text_at(partitions, i));
    BALLAST_EACH (item, ballast_json_get(json, "keys")) {
        json_object *types = ballast_json_get(item, "types");
        BallastKeyPiece key = {.column = find_column(self, item),
                               .name = ballast_json_text(item, "name", NULL),
                               .type = ballast_json_text(item, "type", ""),
                               .made_from = types ? ballast_json_strv(types) : NULL};
        g_array_append_val(self->keys, key);
    }
    return self;
}

BallastDescription *ballast_legacy_describe(json_object *json, const BallastSettings *settings)
{
    json_object *insert = ballast_json_get(json, "insert");
    BallastRequest *request = ballast_request_new(settings, ballast_json_text(insert, "db", ""),
                                                  ballast_json_text(insert, "table", ""));
    request->hive = read_hive(ballast_json_get(json, "hive"), settings);
    request->query_id = ballast_json_text(json, "query_id", "");
    request->compiling = request->unsettled = ballast_json_flag(json, "compiling");
    request->authorized = !request->compiling || ballast_json_flag(json, "authorized");
    request->explain = ballast_json_flag(json, "explain");
    request->tabulates = request->explain || ballast_json_flag(json, "tabulates");
    request->private_values = ballast_json_flag(json, "private_values");
    read_insert(request, insert);
    if (ballast_json_get(json, "split"))
        request->pieces = read_pieces(ballast_json_get(json, "split"));

    BallastDescription *self = ballast_description_new(request);
    self->reads = ballast_json_strv(ballast_json_get(json, "reads"));
    self->advice = ballast_advice_facts_read(ballast_json_get(json, "advice"));
    return self;
}

void ballast_legacy_add_moves(BallastRequest *request, json_object *json)
{
    json_object *insert = ballast_json_get(json, "insert");
    json_object *split = ballast_json_get(json, "split");
    BallastPlan *plan = &request->stock;
    plan->feeders = ballast_json_number(insert, "feeders");
    plan->no_route = ballast_json_text(insert, "no_route", NULL);
    plan->no_spread = ballast_json_text(insert, "no_spread", NULL);
    plan->no_cut = ballast_json_text(insert, "no_cut", NULL);
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES)
        request->refusals.of[id] = UNSAID;
    request->refusals.of[BALLAST_MOVE_ROUTE] = request->refusals.of[BALLAST_MOVE_SKIP_MERGE] = NULL;
    request->refusals.of[BALLAST_MOVE_SORT] = ballast_json_text(insert, "no_reshape", NULL);
    request->refusals.of[BALLAST_MOVE_SPLIT] = ballast_json_text(split, "not_applied", NULL);
    if (ballast_json_get(insert, "replaced_plan")) {
        request->made = ballast_moves_only(BALLAST_MOVE_SORT);
        request->shaped = *plan;
        *plan = ballast_plan_read(ballast_json_get(insert, "replaced_plan"));
    } else if (ballast_json_get(insert, "unsorted")) {
        /*
         * An earlier release had removed Hive's sorted shuffle. Its reducers are worked out as Hive
         * counts them.
         */
        gdouble reducers = request->input_bytes / MAX(request->hive.bytes_per_reducer, 1);
        *plan = (BallastPlan){.shape = BALLAST_SHAPE_SORTED,
                              .reducers = ballast_json_round(reducers + 0.5)};
    } else if (ballast_json_get(split, "applied")) {
        request->made = ballast_moves_only(BALLAST_MOVE_SPLIT);
        guint branch = (guint)MIN(ballast_json_number(split, "branch"), G_MAXINT32);
        if (branch > 0)
            ballast_request_set_branch(request, branch,
                                       ballast_split_note_read(ballast_json_get(split, "applied")));
    } else { /* in advise mode, the analyzer hook settled nothing */
        request->unsettled |= request->settings.mode != BALLAST_MODE_APPLY;
    }
}
