#include "cli/report/statements.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "history/result.h"
#include "history/stored.h"
#include "wire/result.h"

#define MAX_STATEMENTS 8000 /* each takes up to 6 KB */
#define SLOWER_SHARE 0.05

#define DESCENDING(a, b) (((a) < (b)) - ((a) > (b)))

const gchar *const ballast_basis_names[] = {"measured", "predicted"};

static void event_free(gpointer data)
{
    BallastEvent *event = data;
    g_free(event->time);
    g_free(event->query_id);
    g_free(event->table);
    g_free(event->what);
    g_free(event->sentence);
    g_free(event);
}

static void statement_free(gpointer data)
{
    BallastStatementLog *statement = data;
    g_free(statement->id);
    g_free(statement->table);
    g_free(statement->remedy);
    ballast_author_clear(&statement->author);
    g_array_unref(statement->points);
    g_free(statement);
}

void ballast_statements_init(BallastStatements *self)
{
    *self = (BallastStatements){.guard.latest = g_ptr_array_new_with_free_func(event_free),
                                .contradictions.latest = g_ptr_array_new_with_free_func(event_free),
                                .list = g_ptr_array_new_with_free_func(statement_free),
                                .by_id = g_hash_table_new(g_str_hash, g_str_equal),
                                .wasteful = g_ptr_array_new(),
                                .slower = g_ptr_array_new(),
                                .recurring = g_ptr_array_new()};
}

void ballast_statements_clear(BallastStatements *self)
{
    GPtrArray *lists[] = {self->guard.latest, self->contradictions.latest,
                          self->list,         self->wasteful,
                          self->slower,       self->recurring};
    for (gsize i = 0; i < G_N_ELEMENTS(lists); i++)
        g_ptr_array_unref(lists[i]);
    g_hash_table_unref(self->by_id);
    g_free(self->gainers);
}

/* Takes `what` and `sentence`. */
static void add_event(BallastEvents *self, json_object *record, gchar *what, gchar *sentence)
{
    BallastEvent *event = g_new(BallastEvent, 1);
    *event =
        (BallastEvent){ballast_record_name(record, "time"), ballast_record_name(record, "query_id"),
                       ballast_record_name(record, "table"), what, sentence};
    guint place = 0;
    while (place < self->latest->len &&
           strcmp(((BallastEvent *)self->latest->pdata[place])->time, event->time) > 0)
        place++;
    g_ptr_array_insert(self->latest, (gint)place, event);
    g_ptr_array_set_size(self->latest, (gint)MIN(self->latest->len, BALLAST_MAX_EVENTS));
    self->count++;
}

static void add_guard(BallastStatements *self, json_object *record, json_object *guard)
{
    g_autofree gchar *moves = ballast_run_name_moves(guard);
    g_autofree gchar *reason = ballast_record_sentence(guard, "reason");
    g_autofree gchar *shown = ballast_text_printable(moves);
    add_event(&self->guard, record, ballast_record_name(guard, "action"),
              ballast_json_is(guard, "action", "dropped")
                  ? g_strdup_printf("Dropped %s: %s.", shown, reason)
                  : g_strdup_printf("Ran Hive's own plan once: %s.", reason));
}

/* Adds an event if the run contradicted any of its predictions, and returns whether it did. */
static gboolean add_contradictions(BallastStatements *self, json_object *record)
{
    BallastResult result = ballast_result_read(record);
    guint figures = ballast_result_find_contradictions(&result);
    if (!figures)
        return FALSE;
    GString *sentence = g_string_new(NULL);
    for (guint i = 0; i < BALLAST_FIGURES; i++) {
        if (figures & 1U << i)
            g_string_append_printf(sentence, "%s%s: predicted %s, but it was %s.",
                                   sentence->len > 0 ? " " : "", ballast_figure_names[i],
                                   ballast_count(result.predicted[i]).text,
                                   ballast_count(result.actual[i]).text);
    }
    add_event(&self->contradictions, record,
              g_strdup(ballast_figure_names[g_bit_nth_lsf(figures, -1)]),
              g_string_free(sentence, FALSE));
    return TRUE;
}

static gdouble read_signed(json_object *object, const gchar *key)
{
    json_object *value = ballast_json_get(object, key);
    gdouble number =
        json_object_is_type(value, json_type_string) ? 0 : json_object_get_double(value);
    return fabs(number) <= 1e12 ? number : 0;
}

/*
 * `statement` may be NULL. Predictions are bounded here too, since earlier releases logged them
 * with no bound.
 */
static void add_saving(BallastSaving *totals, BallastStatementLog *statement, json_object *record,
                       const gchar *field, gboolean contradicted)
{
    json_object *json = ballast_json_get(record, field);
    if (!json)
        return;
    BallastBasis basis =
        ballast_json_is(json, "basis", "measured") ? BALLAST_MEASURED : BALLAST_PREDICTED;
    gdouble seconds = read_signed(json, "seconds");
    gdouble tasks = read_signed(json, "task_seconds");
    if (basis == BALLAST_PREDICTED) {
        json_object *actual = ballast_json_get(record, "actual");
        seconds = ballast_result_bound_prediction(seconds, ballast_json_number(actual, "seconds"),
                                                  contradicted);
        tasks = ballast_result_bound_prediction(tasks, ballast_json_number(actual, "task_seconds"),
                                                contradicted);
    }
    totals[basis].runs++;
    totals[basis].seconds += seconds;
    totals[basis].task_seconds += tasks;
    if (!statement)
        return;
    statement->gain += seconds;
    statement->saved[basis] += g_str_equal(field, "saved") ? seconds : 0;
}

static gint longest_first(gconstpointer left, gconstpointer right)
{
    const BallastStatementLog *a = *(BallastStatementLog *const *)left;
    const BallastStatementLog *b = *(BallastStatementLog *const *)right;
    return a->seconds != b->seconds ? DESCENDING(a->seconds, b->seconds) : strcmp(a->id, b->id);
}

/* Folds a quarter of the statements at a time, so that sorting costs little for each record. */
static void make_room(BallastStatements *self)
{
    if (self->list->len < MAX_STATEMENTS)
        return;
    g_ptr_array_sort(self->list, longest_first);
    for (; self->list->len > MAX_STATEMENTS / 4 * 3; self->folded++) {
        const BallastStatementLog *last = self->list->pdata[self->list->len - 1];
        g_hash_table_remove(self->by_id, last->id);
        g_ptr_array_remove_index(self->list, self->list->len - 1);
    }
}

static BallastStatementLog *find_statement(BallastStatements *self, json_object *record)
{
    g_autofree gchar *id = ballast_record_name(record, "statement");
    BallastStatementLog *statement = g_hash_table_lookup(self->by_id, id);
    if (statement || !*id)
        return statement;
    make_room(self);
    statement = g_new0(BallastStatementLog, 1);
    statement->id = g_steal_pointer(&id);
    statement->points = g_array_new(FALSE, FALSE, sizeof(BallastPoint));
    g_ptr_array_add(self->list, statement);
    g_hash_table_insert(self->by_id, statement->id, statement);
    return statement;
}

static void add_run(BallastStatementLog *self, json_object *record, gdouble seconds)
{
    g_autoptr(GDateTime) time = ballast_time_parse(ballast_json_text(record, "time", ""));
    BallastPoint point = {time ? g_date_time_to_unix(time) : 0, (gfloat)seconds,
                          !ballast_run_is_own(record), ballast_json_get(record, "guard") != NULL};
    json_object *waste = ballast_json_get(record, "waste");
    guint place = self->points->len;
    while (place > 0 && g_array_index(self->points, BallastPoint, place - 1).time > point.time)
        place--;
    if (place == self->points->len) {
        g_free(self->table);
        g_free(self->remedy);
        self->table = ballast_record_name(record, "table");
        self->wastes = waste != NULL;
        self->remedy =
            ballast_json_get(waste, "remedy") ? ballast_record_sentence(waste, "remedy") : NULL;
        ballast_author_read(&self->author, record);
    }
    g_array_insert_val(self->points, place, point);
    if (self->points->len > BALLAST_MAX_POINTS)
        g_array_remove_index(self->points, 0);
    self->runs++;
    self->seconds += seconds;
    self->wasted += ballast_json_number(waste, "seconds");
}

void ballast_statements_add(BallastStatements *self, json_object *record)
{
    gboolean contradicted = add_contradictions(self, record);
    gdouble seconds = ballast_record_number(ballast_json_get(record, "actual"), "seconds");
    if (isnan(seconds))
        return;
    self->runs++;
    self->seconds += seconds;
    BallastStatementLog *statement = find_statement(self, record);
    add_saving(self->saved, statement, record, "saved", contradicted);
    add_saving(self->would_save, statement, record, "would_save", contradicted);
    if (ballast_json_get(record, "guard"))
        add_guard(self, record, ballast_json_get(record, "guard"));
    if (statement)
        add_run(statement, record, seconds);
}

static gint most_wasteful_first(gconstpointer left, gconstpointer right)
{
    return DESCENDING((*(BallastStatementLog *const *)left)->wasted,
                      (*(BallastStatementLog *const *)right)->wasted);
}

static gint slowest_first(gconstpointer left, gconstpointer right)
{
    return DESCENDING((*(BallastStatementLog *const *)right)->saved[BALLAST_MEASURED],
                      (*(BallastStatementLog *const *)left)->saved[BALLAST_MEASURED]);
}

static gint by_table(gconstpointer left, gconstpointer right)
{
    return strcmp((*(BallastStatementLog *const *)left)->table,
                  (*(BallastStatementLog *const *)right)->table);
}

/*
 * A value for ballast.tables.allow with the tables that gain time. A name that the setting could
 * not take, or would take for a pattern, is left out.
 */
static gchar *list_gainers(GPtrArray *statements)
{
    g_autoptr(GString) names = g_string_new(NULL);
    g_ptr_array_sort(statements, by_table);
    gdouble gain = 0;
    for (guint i = 0; i < statements->len; i++) {
        const BallastStatementLog *statement = statements->pdata[i];
        gain += statement->gain;
        if (i + 1 < statements->len && by_table(&statement, &statements->pdata[i + 1]) == 0)
            continue;
        if (gain > 0 && ballast_text_matches(statement->table, "\\w+\\.\\w+"))
            g_string_append_printf(names, "%s%s", names->len > 0 ? "," : "", statement->table);
        gain = 0;
    }
    return names->len > 0 ? g_strdup(names->str) : NULL;
}

void ballast_statements_finish(BallastStatements *self)
{
    self->gainers = list_gainers(self->list);
    g_ptr_array_sort(self->list, longest_first);
    for (guint i = 0; i < self->list->len; i++) {
        BallastStatementLog *statement = self->list->pdata[i];
        if (statement->wastes && statement->wasted > 0)
            g_ptr_array_add(self->wasteful, statement);
        if (statement->saved[BALLAST_MEASURED] < -SLOWER_SHARE * statement->seconds)
            g_ptr_array_add(self->slower, statement);
        if (statement->runs > 1)
            g_ptr_array_add(self->recurring, statement);
    }
    g_ptr_array_sort(self->wasteful, most_wasteful_first);
    g_ptr_array_sort(self->slower, slowest_first);
}
