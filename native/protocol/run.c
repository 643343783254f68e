#include "run.h"

#include "history/blame.h"
#include "history/stored.h"
#include "wire/lessons.h"
#include "wire/result.h"
#include "wire/values.h"

static void write_watches(json_object *list, const GArray *watches)
{
    for (guint i = 0; i < watches->len; i++) {
        const BallastWatch *watch = &g_array_index(watches, BallastWatch, i);
        json_object *json = ballast_json_append_object(list);
        if (watch->roomy)
            ballast_json_set_count(json, "capacity", watch->capacity);
        if (watch->remembered) {
            ballast_json_set_count(json, "load", watch->load);
            ballast_json_set_count(json, "keys", watch->keys);
        }
    }
}

static const gchar *name_other_seconds(const BallastRun *run)
{
    return run->moves ? "stock_seconds" : "advised_seconds";
}

static void write_prediction(json_object *json, const BallastOutlook *outlook)
{
    json_object *predicted = ballast_json_add_object(json, "predicted");
    ballast_json_set_ratio(predicted, "seconds", outlook->seconds);
    if (outlook->other_seconds > 0)
        ballast_json_set_ratio(predicted, name_other_seconds(&outlook->run),
                               outlook->other_seconds);
    ballast_json_set_ratio(json, "task_gain", outlook->task_gain);
}

json_object *ballast_run_write(const BallastOutlook *outlook, const BallastRecall *recall)
{
    json_object *json = json_object_new_object();
    json_object_object_add(json, "kept", ballast_run_write_start(&outlook->run));
    ballast_json_share(json, "statement", ballast_json_get(recall->kept, "statement"));
    ballast_json_set_flag(json, "private", outlook->private_values);
    if (outlook->advised)
        json_object_object_add(json, "advised", ballast_moves_write(outlook->advised));
    if (outlook->held)
        json_object_object_add(json, "guard", ballast_recall_write_guard(&recall->hold));
    json_object *drops = ballast_json_add_object(json, "drops");
    BALLAST_EACH_MOVE (id, recall->drops.moves)
        ballast_json_set_text(drops, ballast_move_name(id), recall->drops.reasons[id]);
    ballast_json_set_reason(json, "overflow", outlook->overflow);
    if (outlook->seconds > 0)
        write_prediction(json, outlook);
    write_watches(ballast_json_add_list(json, "inserts"), outlook->watches);
    if (outlook->waste_share > 0)
        ballast_json_set_ratio(json, "waste_share", outlook->waste_share);
    ballast_json_set_reason(json, "remedy", outlook->remedy);
    if (outlook->terms)
        json_object_object_add(json, "phases", ballast_phases_write(outlook->terms));
    ballast_json_set_reason(json, "writer", outlook->writer);
    return json;
}

static BallastWatch read_watch(json_object *json)
{
    gdouble load = ballast_json_number(json, "load");
    guint keys = (guint)MIN(ballast_json_number(json, "keys"), BALLAST_MAX_KEYS);
    return (BallastWatch){.remembered = keys > 0 && load < G_MAXUINT8,
                          .load = (guint)MIN(load, G_MAXUINT8),
                          .keys = keys,
                          .roomy = ballast_json_get(json, "capacity") != NULL,
                          .capacity = ballast_json_number(json, "capacity")};
}

static void clear_partition(gpointer partition)
{
    g_strfreev(((BallastWrittenPartition *)partition)->values);
}

static GArray *read_written(json_object *list)
{
    GArray *partitions = g_array_new(FALSE, FALSE, sizeof(BallastWrittenPartition));
    g_array_set_clear_func(partitions, clear_partition);
    BALLAST_EACH (json, list) {
        BallastWrittenPartition partition = {
            .values = ballast_json_strv(ballast_json_get(json, "values")),
            .replaced = ballast_json_flag(json, "replaced"),
            .rows_before = ballast_json_number(json, "rows_before"),
            .rows = ballast_json_number(json, "rows"),
            .bytes = ballast_json_number(json, "bytes"),
            .files = ballast_json_number(json, "files")};
        g_array_append_val(partitions, partition);
    }
    return partitions;
}

static void read_success(BallastEnding *self, json_object *request, json_object *run)
{
    json_object *measured = ballast_json_get(request, "measured");
    self->run.measured = TRUE;
    self->run.seconds = ballast_json_number(measured, "seconds");
    self->run.task_seconds = ballast_json_number(measured, "task_seconds");
    self->run.hook_seconds = MIN(ballast_json_number(measured, "hook_seconds"), self->run.seconds);
    BALLAST_EACH (stage, ballast_json_get(measured, "stages")) {
        BallastVertexTime vertex = {ballast_json_text(stage, "name", ""),
                                    ballast_json_number(stage, "start"),
                                    ballast_json_number(stage, "seconds")};
        g_array_append_val(self->vertices, vertex);
    }
    BALLAST_EACH (record, ballast_json_get(request, "records")) {
        BallastEndedInsert insert = {
            .table = ballast_json_text(record, "table", ""),
            .watch = read_watch(ballast_json_at(ballast_json_get(run, "inserts"), record_at.index)),
            .result = ballast_result_read(record),
            .written = read_written(
                ballast_json_at(ballast_json_get(request, "written"), record_at.index))};
        g_array_append_val(self->inserts, insert);
    }
    BallastResult *first = &ballast_ending_insert(self, 0)->result;
    first->predicted[BALLAST_FIGURE_SECONDS] =
        ballast_result_read(run).predicted[BALLAST_FIGURE_SECONDS];
    first->actual[BALLAST_FIGURE_SECONDS] = self->run.seconds;
}

BallastEnding ballast_run_read_ending(json_object *request)
{
    json_object *run = ballast_json_get(request, "run");
    json_object *first = ballast_json_at(ballast_json_get(request, "records"), 0);
    json_object *traces = ballast_json_get(request, "traces");
    BallastEnding self = ballast_ending_new();
    self.run = ballast_run_read(ballast_json_get(run, "kept"));
    self.run.failed =
        !ballast_json_get(request, "measured") || !json_object_is_type(first, json_type_object);
    self.overflowed = ballast_json_get(run, "overflow") && ballast_blame_is_per_node(traces);
    self.users_fault = ballast_blame_is_users(traces);
    self.advised = ballast_moves_read(ballast_json_get(run, "advised"));
    self.other_seconds =
        ballast_json_number(ballast_json_get(run, "predicted"), name_other_seconds(&self.run));
    self.task_gain = ballast_json_number(run, "task_gain");
    self.waste_share = ballast_json_number(run, "waste_share");
    self.writer = ballast_json_text(run, "writer", NULL);
    if (!self.run.failed)
        read_success(&self, request, run);
    return self;
}
