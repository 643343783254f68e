#include "cli/report/summary.h"

#include <math.h>
#include <string.h>

#define MAX_CAUSES 100 /* causes are a few stable words, so the first hundred should be all */

static void cause_free(gpointer data)
{
    BallastCauseLog *cause = data;
    g_free(cause->cause);
    g_free(cause->table);
    g_free(cause->reason);
    ballast_author_clear(&cause->author);
    g_free(cause);
}

BallastSummary *ballast_summary_new(void)
{
    BallastSummary *self = g_new0(BallastSummary, 1);
    self->reading.problems = g_ptr_array_new_with_free_func(g_free);
    self->causes = g_ptr_array_new_with_free_func(cause_free);
    ballast_statements_init(&self->statements);
    ballast_tables_init(&self->tables);
    return self;
}

void ballast_summary_free(BallastSummary *self)
{
    ballast_reading_clear(&self->reading);
    ballast_statements_clear(&self->statements);
    ballast_tables_clear(&self->tables);
    g_ptr_array_unref(self->causes);
    g_free(self->from);
    g_free(self->to);
    g_free(self);
}

static void replace(gchar **text, gchar *replacement)
{
    g_free(*text);
    *text = replacement;
}

static BallastCauseLog *find_cause(BallastSummary *self, json_object *record,
                                   BallastLoggedOutcome outcome)
{
    g_autofree gchar *name = ballast_record_name(
        record, ballast_json_get(record, "writers_cause") ? "writers_cause" : "cause");
    for (guint i = 0; i < self->causes->len; i++) {
        BallastCauseLog *cause = self->causes->pdata[i];
        if (cause->outcome == outcome && g_str_equal(cause->cause, name))
            return cause;
    }
    if (self->causes->len == MAX_CAUSES)
        return NULL;
    BallastCauseLog *cause = g_new(BallastCauseLog, 1);
    *cause = (BallastCauseLog){.outcome = outcome, .cause = g_steal_pointer(&name)};
    g_ptr_array_add(self->causes, cause);
    return cause;
}

static void add_cause(BallastSummary *self, json_object *record, BallastLoggedOutcome outcome)
{
    BallastCauseLog *cause = find_cause(self, record, outcome);
    if (!cause) {
        self->folded_causes++;
        return;
    }
    cause->count++;
    if (g_strcmp0(ballast_json_text(record, "time", ""), cause->author.time) >= 0) {
        ballast_author_read(&cause->author, record);
        replace(&cause->table, ballast_record_name(record, "table"));
        replace(&cause->reason, ballast_record_sentence(record, "reason"));
    }
}

static gboolean add_decision(BallastSummary *self, json_object *record, const gchar *name)
{
    for (BallastLoggedOutcome outcome = 0; outcome < BALLAST_OUTCOMES; outcome++) {
        if (!g_str_equal(name, ballast_outcome_names[outcome]))
            continue;
        self->decisions++;
        self->outcomes[outcome]++;
        if (outcome == BALLAST_DECLINED || outcome == BALLAST_ERRED)
            add_cause(self, record, outcome);
        else if (ballast_json_get(record, "writers_cause"))
            add_cause(self, record, BALLAST_DECLINED);
        ballast_tables_add_decision(&self->tables, record, outcome);
        return TRUE;
    }
    return FALSE;
}

static BallastBand find_band(gdouble predicted, gdouble actual)
{
    if (10 * fabs(actual - predicted) <= predicted)
        return BALLAST_WITHIN_TENTH;
    if (actual < predicted)
        return 2 * actual < predicted ? BALLAST_UNDER_HALF : BALLAST_LOWER;
    return actual > 2 * predicted ? BALLAST_OVER_DOUBLE : BALLAST_HIGHER;
}

/*
 * A result's record repeats its prediction, so no decision has to be kept in memory until its
 * result comes.
 */
static gboolean add_result(BallastSummary *self, json_object *record)
{
    json_object *prediction = ballast_json_get(record, "predicted");
    json_object *measurement = ballast_json_get(record, "actual");
    if (!json_object_is_type(measurement, json_type_object))
        return FALSE;
    self->results++;
    for (guint m = 0; m < BALLAST_MEASURES; m++) {
        gdouble predicted = ballast_record_number(prediction, ballast_measure_names[m]);
        gdouble actual = ballast_record_number(measurement, ballast_measure_names[m]);
        if (isnan(predicted) || isnan(actual))
            continue;
        BallastAccuracy *accuracy = &self->accuracy[m];
        accuracy->count++;
        accuracy->bands[find_band(predicted, actual)]++;
        accuracy->predicted += predicted;
        accuracy->actual += actual;
    }
    ballast_tables_add_result(&self->tables, record);
    ballast_statements_add(&self->statements, record);
    BallastCauseLog *cause =
        ballast_json_get(record, "cause") ? find_cause(self, record, BALLAST_DECLINED) : NULL;
    if (cause)
        cause->seconds += ballast_json_number(measurement, "seconds");
    return TRUE;
}

gboolean ballast_summary_add(json_object *record, gpointer summary)
{
    BallastSummary *self = summary;
    const gchar *outcome = ballast_json_text(record, "outcome", NULL);
    if (!ballast_json_text(record, "table", NULL))
        return FALSE;
    if (self->filter && !ballast_filter_takes(self->filter, record)) {
        self->filtered++;
        return TRUE;
    }
    if (ballast_json_flag(record, "explain")) /* an EXPLAIN ran nothing: only its advice counts */
        ballast_tables_add_advice(&self->tables, record);
    else if (!(outcome ? add_decision(self, record, outcome) : add_result(self, record)))
        return FALSE;

    const gchar *time = ballast_json_text(record, "time", NULL);
    if (time && (!self->from || strcmp(time, self->from) < 0))
        replace(&self->from, ballast_record_name(record, "time"));
    if (time && (!self->to || strcmp(time, self->to) > 0))
        replace(&self->to, ballast_record_name(record, "time"));
    return TRUE;
}

static gint longest_first(gconstpointer left, gconstpointer right)
{
    const BallastCauseLog *a = *(BallastCauseLog *const *)left;
    const BallastCauseLog *b = *(BallastCauseLog *const *)right;
    if (a->seconds != b->seconds)
        return a->seconds > b->seconds ? -1 : 1;
    if (a->count != b->count)
        return a->count > b->count ? -1 : 1;
    return strcmp(a->cause, b->cause);
}

void ballast_summary_finish(BallastSummary *self)
{
    ballast_tables_sort(&self->tables);
    ballast_statements_finish(&self->statements);
    /*
     * A result has its decision's cause even where nothing was declined. Remove the causes that
     * came only from such results.
     */
    for (guint i = self->causes->len; i > 0; i--) {
        if (((BallastCauseLog *)self->causes->pdata[i - 1])->count == 0)
            g_ptr_array_remove_index(self->causes, i - 1);
    }
    g_ptr_array_sort(self->causes, longest_first);
}
