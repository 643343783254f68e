#include "scene.h"

#include <check.h>
#include <string.h>

#include "base/error.h"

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
    BALLAST_EACH (edit, edits.now) {
        if (ballast_json_is(edit, "edit", "set"))
            ballast_json_share(named, ballast_json_text(edit, "name", ""),
                               ballast_json_get(edit, "value"));
        else
            ballast_json_share(named, ballast_json_text(edit, "edit", ""), edit);
    }
}

const gchar *scene_decide(Scene *self)
{
    forget(self);
    json_object *saved = ballast_json_get(self->request, "evidence");
    self->evidence = saved ? json_object_get(saved) : json_object_new_object();
    self->host = (BallastHost){serve, self};
    BallastWeighing *weighing = self->weighing =
        ballast_weighing_new(json_object_get(self->request), NULL, self->evidence, &self->host);
    self->reply = weighing->account ? json_object_get(weighing->account) : json_object_new_object();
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
