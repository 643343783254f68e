#include "scene.h"

#include <check.h>
#include <string.h>

#include "base/error.h"
#include "history/keys.h"
#include "protocol/edits.h"
#include "protocol/legacy.h"
#include "protocol/record.h"
#include "wire/settings.h"
#include "wire/split-plan.h"
#include "wire/values.h"

#define ROWS 1e7

static const gchar REQUEST[] =
    "{'query_id':'q','settings':{'ballast.split':'off'},'server_settings':{},"
    "'hive':{'slots':100,'max_reducers':1009,'bytes_per_reducer':256000000,'split_bytes':50000000,"
    " 'task_memory':800000000,'load_threads':15,'merge_under':16000000,"
    " 'default_partition':'DEFAULT','limits':{"
    "  'hive.exec.max.dynamic.partitions':{'value':1000},"
    "  'hive.exec.max.dynamic.partitions.pernode':{'value':100},"
    "  'hive.exec.max.created.files':{'value':100000}}},"
    "'insert':{'db':'d','table':'t','temporary':true,'buckets':0,'input_bytes':1073741824,"
    " 'rows':10000000,'plan':{'shape':'sorted','reducers':4},'keys':[{'name':'k','type':'string'}],"
    " 'refusals':{'lanes':'of this scene','blocks':'of this scene','statistics':'of this scene',"
    "  'batch':'of this scene','load':'of this scene'},"
    " 'sources':[{'db':'d','table':'s','temporary':true,'bytes':1073741824,'rows':10000000,"
    "  'relation':'same','columns':[{'name':'k','type':'string','partition':-1}],"
    "  'keys':[{'text':'k','plain':true,'columns':[0]}]}]}}";

Scene *scene_new(guint keys, gdouble hot)
{
    Scene *self = g_new0(Scene, 1);
    self->request = json_tokener_parse(REQUEST);
    self->sample =
        json_tokener_parse("{'whole':true,'coverage':1,'rows':10000000,'source_rows':10000000}");
    json_object *list = ballast_json_add_list(self->sample, "keys");
    for (guint i = 0; i < keys; i++) {
        g_autofree gchar *value = g_strdup_printf("key%u", i);
        gdouble rows = ROWS * (i == 0 ? hot : (1 - hot) / (keys - 1));
        json_object *key = ballast_json_append_object(list);
        json_object_array_add(ballast_json_add_list(key, "values"), json_object_new_string(value));
        ballast_json_set_count(key, "rows", rows);
        ballast_json_set_count(key, "seen", rows);
    }
    return self;
}

static void forget(Scene *self)
{
    g_clear_pointer(&self->weighing, ballast_weighing_free);
    g_clear_pointer(&self->evidence, json_object_put);
    g_clear_pointer(&self->reply, json_object_put);
}

void scene_free(Scene *self)
{
    forget(self);
    json_object_put(self->request);
    json_object_put(self->sample);
    g_free(self);
}

void scene_set(Scene *self, const gchar *pointer, const gchar *json)
{
    ck_assert_int_eq(json_pointer_set(&self->request, pointer, json_tokener_parse(json)), 0);
}

static GBytes *serve(gpointer data, BallastCall kind, GBytes *argument G_GNUC_UNUSED,
                     GError **error)
{
    Scene *self = data;
    if (kind == BALLAST_CALL_ROOM && self->room) {
        g_autoptr(json_object) room = json_tokener_parse(self->room);
        return ballast_json_print(room);
    }
    if (kind != BALLAST_CALL_SAMPLE) {
        g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_FAILED, "the host only samples");
        return NULL;
    }
    self->samples_taken++;
    return ballast_json_print(self->sample);
}

static void add_edits(json_object *reply, const BallastDecision *decision)
{
    g_auto(BallastEdits) edits;
    ballast_edits_init(&edits, 0);
    ballast_decision_edit(decision, &edits);
    json_object *named = ballast_json_add_object(reply, "edits");
    g_autoptr(json_object) list = ballast_edits_write(edits.now);
    BALLAST_EACH (edit, list) {
        if (ballast_json_is(edit, "edit", "set"))
            ballast_json_share(named, ballast_json_text(edit, "name", ""),
                               ballast_json_get(edit, "value"));
        else
            ballast_json_share(named, ballast_json_text(edit, "edit", ""), edit);
    }
}

static void add_history(BallastRequest *request, json_object *json)
{
    BallastRecollection *history = &request->history;
    request->costs = ballast_factors_read(ballast_json_get(json, "costs"), &request->costs);
    history->today =
        (BallastOccasion){ballast_json_number(json, "time"), ballast_json_number(json, "date"),
                          ballast_json_number(json, "bytes")};
    history->barred = ballast_refusals_read(ballast_json_get(json, "barred"));
    BALLAST_EACH (load, ballast_json_get(json, "loads")) {
        history->before = history->last;
        history->last = ballast_keys_read(load, load);
    }
    history->forecasts = g_array_new(FALSE, FALSE, sizeof(BallastForecast));
    BALLAST_EACH (run, ballast_json_get(json, "forecasts")) {
        BallastForecast forecast = {ballast_moves_read(ballast_json_get(run, "moves")),
                                    ballast_json_number(run, "seconds"),
                                    ballast_json_number(run, "job_seconds"), 0, 0};
        g_array_append_val(history->forecasts, forecast);
    }
}

/* What a request of version 1 has no word for. */
static void add_later_facts(BallastRequest *request, json_object *json)
{
    json_object *hive = ballast_json_get(json, "hive");
    request->hive.most_split_bytes = ballast_json_number(hive, "most_split_bytes");
    request->hive.sort_bytes = ballast_json_number(hive, "sort_bytes");
    request->hive.move_threads = ballast_json_number(hive, "move_threads");
    request->hive.merge_under = ballast_json_number(hive, "merge_under");
    request->hive.containers = ballast_json_flag(hive, "containers");
    json_object *insert = ballast_json_get(json, "insert");
    request->remote = ballast_json_flag(insert, "remote");
    request->overwrites = ballast_json_flag(insert, "overwrites");
    request->in_place = ballast_json_flag(insert, "in_place");
    request->may_merge = ballast_json_flag(insert, "may_merge");
    request->no_more_files = ballast_json_text(insert, "no_more_files", NULL);
    request->inserts = MAX(ballast_json_number(insert, "inserts"), 1);
    request->deleters = ballast_json_number(insert, "deleters");
    request->parquet_columns = ballast_json_number(insert, "parquet_columns");
    request->parquet_texts = ballast_json_number(insert, "parquet_texts");
    BALLAST_EACH (sink, ballast_json_get(insert, "sinks"))
        g_array_append_vals(request->sinks, &(guint){(guint)json_object_get_int(sink)}, 1);
    request->refusals = ballast_refusals_read(ballast_json_get(insert, "refusals"));
    request->made = ballast_moves_read(ballast_json_get(insert, "made"));
    json_object *shaped = ballast_json_get(insert, "shaped_plan");
    request->shaped = shaped ? ballast_plan_read(shaped) : request->stock;
    guint branch = (guint)MIN(ballast_json_number(insert, "branch"), G_MAXINT32);
    if (branch > 0)
        ballast_request_set_branch(
            request, branch,
            ballast_split_note_read(ballast_json_get(ballast_json_get(insert, "kept"), "split")));
    add_history(request, ballast_json_get(json, "history"));
}

static BallastWeighing *weigh(Scene *self)
{
    g_autoptr(GError) error = NULL;
    g_auto(BallastSettings) settings;
    ballast_settings_read(&settings, self->request, &error);
    BallastDescription *description = ballast_legacy_describe(self->request, &settings);
    add_later_facts(description->request, self->request);
    return error ? ballast_weighing_new_failed(description, error)
                 : ballast_weighing_new(description, NULL, self->evidence, &self->host);
}

const gchar *scene_decide(Scene *self)
{
    forget(self);
    json_object *saved = ballast_json_get(self->request, "evidence");
    self->evidence = saved ? json_object_get(saved) : json_object_new_object();
    self->host = (BallastHost){serve, self};
    BallastWeighing *weighing = self->weighing = weigh(self);
    self->reply = weighing->verdict ? ballast_record_write(weighing->verdict, weighing->remarks)
                                    : json_object_new_object();
    if (weighing->decided && !weighing->request->compiling &&
        ballast_decision_may_act(&weighing->decision))
        add_edits(self->reply, &weighing->decision);
    return ballast_json_text(scene_get(self, "/record"), "cause", "");
}

const gchar *scene_join(json_object *list)
{
    g_auto(GStrv) texts = ballast_json_strv(list);
    g_autofree gchar *joined = g_strjoinv(",", texts);
    return g_intern_string(joined);
}

json_object *scene_candidate(const Scene *self, const gchar *moves)
{
    BALLAST_EACH (candidate, scene_get(self, "/record/candidates")) {
        if (g_str_equal(scene_join(ballast_json_get(candidate, "moves")), moves))
            return candidate;
    }
    return NULL;
}

const gchar *scene_refusal(const Scene *self, const gchar *moves)
{
    return ballast_json_text(scene_candidate(self, moves), "refused", "");
}

json_object *scene_get(const Scene *self, const gchar *pointer)
{
    json_object *found = NULL;
    return json_pointer_get(self->reply, pointer, &found) == 0 ? found : NULL;
}

gint scene_number(const Scene *self, const gchar *pointer)
{
    return json_object_get_int(scene_get(self, pointer));
}

gboolean scene_says(const Scene *self, const gchar *pointer, const gchar *words)
{
    json_object *found = scene_get(self, pointer);
    return found && strstr(json_object_get_string(found), words);
}
