#include "stored.h"

#include "keys.h"
#include "wire/values.h"

#define MOST_VERTICES 16

BallastRun ballast_run_read(json_object *json)
{
    return (BallastRun){
        .setup = ballast_json_text(json, "setup", NULL),
        .options = ballast_json_text(json, "options", NULL),
        .moves = ballast_moves_read(ballast_run_moves(json)),
        .bytes = ballast_json_number(json, "bytes"),
        .dated = ballast_json_get(json, "date") != NULL,
        .date = ballast_json_number(json, "date"),
        .gain = ballast_json_number(json, "gain"),
        .stock_seconds = ballast_json_number(json, "stock_seconds"),
        .settled = ballast_json_number(json, "settled"),
        .tempted = ballast_json_flag(json, "tempted"),
        .needed = ballast_json_flag(json, "needed"),
        .control = ballast_json_flag(json, "control"),
        .time = ballast_json_number(json, "time"),
        .number = ballast_json_number(json, "number"),
        .measured = ballast_json_get(json, "seconds") != NULL,
        .seconds = ballast_json_number(json, "seconds"),
        .job_seconds = ballast_json_number(json, "job_seconds"),
        .task_seconds = ballast_json_number(json, "task_seconds"),
        .hook_seconds = ballast_json_number(json, "hook_seconds"),
        .rows = ballast_json_number(json, "rows"),
        .files = ballast_json_number(json, "files"),
        .hottest = ballast_json_number(json, "hottest"),
        .failed = ballast_json_flag(json, "failed"),
        .blameless = ballast_json_flag(json, "blameless"),
        .outgrew = ballast_json_flag(json, "outgrew"),
    };
}

json_object *ballast_run_write_start(const BallastRun *self)
{
    json_object *json = json_object_new_object();
    g_autofree gchar *id = g_uuid_string_random();
    ballast_json_set_text(json, "id", id);
    ballast_json_set_text(json, "setup", self->setup);
    ballast_json_set_count(json, "bytes", self->bytes);
    ballast_json_set_text(json, "options", self->options);
    if (self->dated)
        ballast_json_set_count(json, "date", self->date);
    json_object_object_add(json, "moves", ballast_moves_write(self->moves));
    ballast_json_set_flag(json, "control", self->control);
    ballast_json_set_flag(json, "tempted", self->tempted);
    ballast_json_set_count(json, "settled", self->settled);
    if (self->gain > 0) {
        ballast_json_set_flag(json, "needed", self->needed);
        ballast_json_set_ratio(json, "gain", self->gain);
        ballast_json_set_ratio(json, "stock_seconds", self->stock_seconds);
    }
    return json;
}

static void write_measures(json_object *json, const BallastEnding *ending)
{
    const BallastRun *run = &ending->run;
    ballast_json_set_ratio(json, "seconds", run->seconds);
    ballast_json_set_ratio(json, "job_seconds", run->job_seconds);
    ballast_json_set_ratio(json, "task_seconds", run->task_seconds);
    ballast_json_set_ratio(json, "hook_seconds", run->hook_seconds);
    json_object *stages = ballast_json_add_object(json, "stages");
    for (guint i = 0; i < MIN(ending->vertices->len, MOST_VERTICES); i++) {
        const BallastVertexTime *vertex = &g_array_index(ending->vertices, BallastVertexTime, i);
        ballast_json_set_ratio(stages, vertex->name, vertex->seconds);
    }
    json_object *loads = ballast_json_add_list(json, "loads");
    for (guint i = 0; i < ending->inserts->len; i++) {
        const BallastEndedInsert *insert = ballast_ending_insert(ending, i);
        if (insert->load.keys)
            json_object_array_put_idx(loads, insert->watch.load, ballast_keys_write(&insert->load));
    }
    ballast_json_set_ratio(json, "hottest", run->hottest);
    ballast_json_set_count(json, "rows", run->rows);
    ballast_json_set_count(json, "files", run->files);
}

void ballast_run_write_end(json_object *json, const BallastEnding *ending, json_object *measured)
{
    const BallastRun *run = &ending->run;
    ballast_json_set_flag(json, "failed", run->failed);
    ballast_json_set_flag(json, "control", run->control);
    ballast_json_set_count(json, "settled", run->settled);
    if (run->outgrew)
        ballast_json_set_flag(json, "outgrew", TRUE);
    if (run->blameless)
        ballast_json_set_flag(json, "blameless", TRUE);
    if (run->failed)
        return;
    write_measures(json, ending);
    ballast_json_share(json, "tasks", ballast_json_get(measured, "tasks"));
    ballast_json_share(json, "input_rows", ballast_json_get(measured, "input_rows"));
}

GPtrArray *ballast_runs_read(json_object *list)
{
    GPtrArray *runs = g_ptr_array_new_with_free_func(g_free);
    BALLAST_EACH (json, list) {
        BallastRun run = ballast_run_read(json);
        g_ptr_array_add(runs, g_memdup2(&run, sizeof run));
    }
    return runs;
}

gchar *ballast_run_name_moves(json_object *json)
{
    g_auto(GStrv) moves = ballast_json_strv(ballast_run_moves(json));
    return g_strjoinv(", ", moves);
}
