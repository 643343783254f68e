#include "directions.h"
#include "lines.h"
#include "model/text.h"
#include "predict.h"
#include "steps.h"

#define HOTTEST 5

static json_object *add_record(json_object *reply, json_object *request, const gchar *outcome,
                               const gchar *cause, const gchar *reason)
{
    json_object *insert = ballast_json_get(request, "insert");
    g_autofree gchar *table = g_strconcat(ballast_json_text(insert, "db", ""), ".",
                                          ballast_json_text(insert, "table", ""), NULL);
    json_object *record = ballast_json_add_object(reply, "record");
    ballast_json_set_count(record, "version", BALLAST_FORMAT_VERSION);
    ballast_json_set_text(record, "query_id", ballast_json_text(request, "query_id", ""));
    ballast_json_set_text(record, "table", table);
    ballast_json_set_text(record, "outcome", outcome);
    ballast_json_set_text(record, "cause", cause);
    ballast_json_set_text(record, "reason", reason);
    ballast_json_set_text(record, "evidence", "none");
    ballast_json_set_count(record, "reducers",
                           ballast_json_number(ballast_json_get(insert, "plan"), "reducers"));
    ballast_json_add_list(record, "advice");
    return record;
}

static const gchar *word_what_runs(json_object *request)
{
    return ballast_json_flag(ballast_json_get(request, "insert"), "shape_changed")
               ? "runs in the shape that Ballast gave it, with no further change"
               : "left as it is";
}

json_object *ballast_reply_new_error(json_object *request, const GError *error)
{
    json_object *reply = json_object_new_object();
    g_autofree gchar *reason = g_utf8_make_valid(error->message, -1);
    json_object *record = add_record(reply, request, "error", "error", reason);
    g_autofree gchar *shown = ballast_text_printable(reason);
    g_autofree gchar *line =
        g_strdup_printf("Ballast: %s: %s, after an error: %s.",
                        ballast_json_text(record, "table", ""), word_what_runs(request), shown);
    json_object_array_add(ballast_json_add_list(reply, "lines"), json_object_new_string(line));
    return reply;
}

json_object *ballast_reply_new_comment(const BallastRequest *request)
{
    json_object *reply = json_object_new_object();
    add_record(reply, request->json, "advised", "comment",
               "there is nothing to route, but there is a suggestion");
    ballast_json_add_list(reply, "lines");
    return reply;
}

json_object *ballast_reply_new_excluded(const BallastRequest *request, const gchar *reason)
{
    json_object *reply = json_object_new_object();
    add_record(reply, request->json, "declined", "excluded", reason);
    ballast_say(ballast_json_add_list(reply, "lines"), "%s.%s: %s: %s", request->db, request->table,
                word_what_runs(request->json), reason);
    return reply;
}

static void set_prediction(json_object *json, const BallastPrediction *prediction, gdouble rows)
{
    ballast_json_set_count(json, "reducers", prediction->writers);
    ballast_json_set_count(json, "busiest_rows", prediction->shares[0] * rows);
    ballast_json_set_count(json, "files", prediction->files);
    json_object *list = ballast_json_add_list(json, "rows_per_reducer");
    for (guint i = 0; i < prediction->writers; i++)
        json_object_array_add(list, ballast_json_new_count(prediction->shares[i] * rows));
}

static void set_profile(json_object *record, const BallastDecision *self)
{
    const BallastProfile *profile = self->estimate.profile;
    ballast_json_set_text(record, "evidence", profile->evidence);
    ballast_json_set_ratio(record, "confidence", profile->confidence);
    ballast_json_set_count(record, "rows", profile->rows);
    ballast_json_set_count(record, "bytes", ballast_decision_bytes(self));
    json_object *hottest = ballast_json_add_list(record, "hottest");
    for (guint i = 0; i < MIN(profile->parts->len, HOTTEST); i++) {
        json_object *item = ballast_json_append_object(hottest);
        g_autofree gchar *name = ballast_decision_name_part(self, i);
        ballast_json_set_text(item, "partition", name);
        ballast_json_set_ratio(item, "share",
                               ballast_profile_part(profile, i)->rows / profile->rows);
    }
    if (self->routing) {
        set_prediction(ballast_json_add_object(record, "stock"), &self->stock, profile->rows);
        json_object *routed = ballast_json_add_object(record, "routed");
        set_prediction(routed, &self->routed, profile->rows);
        ballast_json_set_count(routed, "bound_rows",
                               self->routing->bound / ballast_decision_bytes(self) * profile->rows);
    }
}

/* What the post-execution hook logs beside what happened. */
static void add_predicted(json_object *reply, const BallastDecision *self, gboolean changed)
{
    const BallastProfile *profile = self->estimate.profile;
    const BallastPrediction *writers = changed ? &self->routed : &self->stock;
    gdouble partitions = self->estimate.count.likely;
    json_object *predicted = ballast_json_add_object(reply, "predicted");
    if (profile)
        ballast_json_set_count(predicted, "rows", profile->rows);
    if (profile && writers->writers > 0)
        set_prediction(predicted, writers, profile->rows);
    if (partitions > 0) {
        gdouble files = MAX(writers->files, partitions * MAX(self->request->buckets, 1));
        ballast_json_set_count(predicted, "partitions", partitions);
        ballast_json_set_count(predicted, "load_millis",
                               ballast_predict_load_millis(self->request, partitions, files));
    }
}

static void add_changes(json_object *reply, const BallastDecision *self)
{
    json_object *changes = ballast_json_add_object(reply, "changes");
    json_object *limits = ballast_decision_new_limits(self);
    json_object_object_add(changes, "limits", limits);
    if (self->writer_limit > 0)
        ballast_json_set_count(limits, self->request->hive.partitions_per_node.name,
                               self->writer_limit);
    if (self->unsorts) {
        json_object *unsort = ballast_json_add_object(changes, "unsort");
        ballast_json_set_text(unsort, "reason", self->reason);
        ballast_json_set_ratio(unsort, "gain", self->gain);
        return;
    }
    if (ballast_decision_unmerged_files(self) > 0)
        json_object_object_add(changes, "skip_merge", json_object_new_boolean(TRUE));
    gboolean reshape = self->worthwhile && self->request->compiling;
    if (reshape)
        json_object_object_add(changes, "reshape", json_object_new_boolean(TRUE));
    /* A shape cannot be taken back, and statistics miss most skew, so a sample decides. */
    if (reshape && !self->request->authorized && self->request->settings.sample_bytes > 0 &&
        !(self->estimate.profile && self->estimate.profile->complete))
        json_object_object_add(changes, "confirm", json_object_new_boolean(TRUE));
    if (reshape || ballast_decision_routes(self))
        ballast_json_set_count(changes, "reducers", self->routed.writers);
    if (ballast_decision_routes(self))
        json_object_object_add(changes, "routing", ballast_directions_new(self));
}

json_object *ballast_reply_new(const BallastDecision *self)
{
    const BallastRequest *request = self->request;
    gboolean acts = ballast_decision_may_act(self);
    const gchar *outcome = !self->worthwhile ? "declined" : acts ? "applied" : "advised";
    json_object *reply = json_object_new_object();
    json_object *record = add_record(reply, request->json, outcome, self->cause, self->reason);
    if (self->worthwhile && self->routing)
        ballast_json_set_count(record, "reducers", self->routed.writers);
    if (self->estimate.from_columns)
        ballast_json_set_text(record, "evidence", "distinct-count");
    if (self->estimate.profile)
        set_profile(record, self);
    if (self->estimate.count.likely > 0)
        ballast_json_set_count(record, "partitions", self->estimate.count.likely);
    if (request->reshaped)
        ballast_json_set_text(record, "reshaped", ballast_shape_name(request->stock.shape));
    if (self->worthwhile && self->gain > 0)
        ballast_json_set_ratio(record, "predicted_gain", self->gain);
    if (ballast_decision_unmerged_files(self) > 0)
        json_object_object_add(record, "skip_merge", json_object_new_boolean(TRUE));
    if (self->runaway)
        ballast_json_set_text(record, "runaway", self->runaway);
    if (self->facts->sample)
        json_object_object_add(record, "sample", json_object_get(self->facts->sample));

    g_autoptr(json_object) limits = ballast_decision_new_limits(self);
    if (json_object_object_length(limits) > 0)
        json_object_object_add(record, acts ? "limits" : "limits_needed", json_object_get(limits));
    if (self->writer_limit > 0)
        ballast_json_set_count(record, "writer_limit", self->writer_limit);
    json_object_object_add(reply, "lines", ballast_lines_new(self));
    add_predicted(reply, self, acts && self->worthwhile);
    if (acts)
        add_changes(reply, self);
    return reply;
}
