/* The part of `ballast report --json` that is about time: savings, waste and the guard. */
#include "cli/report/time-views.h"

static void set_seconds(json_object *object, const gchar *key, gdouble seconds)
{
    json_object_object_add(object, key, ballast_json_new_signed(seconds));
}

static void fill_savings(json_object *object, const BallastSaving *savings)
{
    for (BallastBasis basis = 0; basis < BALLAST_BASES; basis++) {
        json_object *json = ballast_json_add_object(object, ballast_basis_names[basis]);
        set_seconds(json, "seconds", savings[basis].seconds);
        set_seconds(json, "task_seconds", savings[basis].task_seconds);
        ballast_json_set_count(json, "runs", (gdouble)savings[basis].runs);
    }
}

static void fill_events(json_object *object, const gchar *what, const BallastEvents *events)
{
    ballast_json_set_count(object, "count", (gdouble)events->count);
    json_object *list = ballast_json_add_list(object, "latest");
    for (guint i = 0; i < events->latest->len; i++) {
        const BallastEvent *event = events->latest->pdata[i];
        json_object *json = ballast_json_append_object(list);
        ballast_json_set_text(json, "time", event->time);
        ballast_json_set_text(json, "query_id", event->query_id);
        ballast_json_set_text(json, "table", event->table);
        ballast_json_set_text(json, what, event->what);
        ballast_json_set_text(json, "message", event->sentence);
    }
}

static void fill_statements(json_object *list, const GPtrArray *statements, gboolean history)
{
    for (guint i = 0; i < statements->len; i++) {
        const BallastStatementLog *statement = statements->pdata[i];
        json_object *json = ballast_json_append_object(list);
        ballast_json_set_text(json, "statement", statement->id);
        ballast_json_set_text(json, "table", statement->table);
        ballast_author_to_json(&statement->author, json);
        ballast_json_set_count(json, "runs", (gdouble)statement->runs);
        set_seconds(json, "seconds", statement->seconds);
        set_seconds(json, "saved_measured", statement->saved[BALLAST_MEASURED]);
        set_seconds(json, "saved_predicted", statement->saved[BALLAST_PREDICTED]);
        set_seconds(json, "wasted", statement->wasted);
        ballast_json_set_reason(json, "remedy", statement->remedy);
        json_object *times = history ? ballast_json_add_list(json, "history") : NULL;
        for (guint run = 0; times && run < statement->points->len; run++)
            json_object_array_add(times,
                                  ballast_json_new_signed(
                                      g_array_index(statement->points, BallastPoint, run).seconds));
    }
}

void ballast_time_json(json_object *root, const BallastStatements *statements)
{
    fill_savings(ballast_json_add_object(root, "saved"), statements->saved);
    fill_savings(ballast_json_add_object(root, "would_save"), statements->would_save);
    ballast_json_set_reason(root, "tables_allow", statements->gainers);
    ballast_json_set_count(root, "timed_runs", (gdouble)statements->runs);
    set_seconds(root, "seconds", statements->seconds);
    fill_statements(ballast_json_add_list(root, "wasteful"), statements->wasteful, FALSE);
    fill_statements(ballast_json_add_list(root, "regressions"), statements->slower, FALSE);
    fill_events(ballast_json_add_object(root, "guard"), "action", &statements->guard);
    fill_statements(ballast_json_add_list(root, "recurring"), statements->recurring, TRUE);
    fill_events(ballast_json_add_object(root, "contradicted"), "figure",
                &statements->contradictions);
}
