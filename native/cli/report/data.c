/* The summary as JSON: every table that was kept, without the charts' bars. */
#include "cli/report/time-views.h"
#include "cli/report/views.h"

#include <math.h>

static const gchar *const band_names[BALLAST_BANDS] = {"under_half", "lower", "within_10_percent",
                                                       "higher", "over_double"};

static void set_tally(json_object *object, const gchar *key, guint64 count)
{
    ballast_json_set_count(object, key, (gdouble)count);
}

static void set_known(json_object *object, const gchar *key, gdouble value)
{
    if (!isnan(value))
        ballast_json_set_count(object, key, value);
}

static void set_outcomes(json_object *object, guint64 decisions, const guint64 *outcomes)
{
    set_tally(object, "decisions", decisions);
    for (guint outcome = 0; outcome < BALLAST_OUTCOMES; outcome++)
        set_tally(object, ballast_outcome_names[outcome], outcomes[outcome]);
}

static void set_side(json_object *parent, const gchar *key, const BallastSide *side)
{
    json_object *object = ballast_json_add_object(parent, key);
    set_known(object, "reducers", side->reducers);
    set_known(object, "lane_rows", side->lane_rows);
    for (guint m = 0; m < BALLAST_MEASURES; m++)
        set_known(object, ballast_measure_names[m], side->measures[m]);
}

static void fill_decision(json_object *object, const BallastLoggedDecision *decision)
{
    ballast_author_to_json(&decision->author, object);
    ballast_json_set_text(object, "outcome", ballast_outcome_names[decision->outcome]);
    ballast_json_set_text(object, "reason", decision->reason);
    set_known(object, "rows", decision->rows);
    set_side(object, "stock", &decision->stock);
    set_side(object, "routed", &decision->routed);
    if (decision->contradicted)
        set_side(object, "contradicted_by", &decision->actual);
}

static void fill_result(json_object *object, const BallastLoggedResult *result)
{
    ballast_json_set_text(object, "query_id", result->query_id);
    ballast_json_set_text(object, "time", result->time);
    set_side(object, "predicted", &result->predicted);
    set_side(object, "actual", &result->actual);
}

static void fill_rule(json_object *object, const BallastTableRule *rule)
{
    const BallastLoggedAdvice *advice = rule->latest;
    ballast_json_set_text(object, "rule", rule->rule);
    set_tally(object, "count", rule->count);
    ballast_json_set_text(object, "query_id", advice->query_id);
    ballast_json_set_text(object, "message", advice->message);
    json_object_object_add(object, "statements",
                           ballast_json_new_strv((const gchar *const *)advice->statements));
    if (advice->omitted)
        set_tally(object, "omitted_statements", advice->omitted);
}

static void fill_table(json_object *object, const BallastTableLog *table)
{
    ballast_json_set_text(object, "table", table->name);
    set_outcomes(object, table->decisions, table->outcomes);
    ballast_json_set_count(object, "excess_rows", table->excess_rows);
    if (table->worst)
        fill_decision(ballast_json_add_object(object, "worst"), table->worst);
    if (table->latest)
        fill_result(ballast_json_add_object(object, "latest_measured"), table->latest);
    json_object *advice = ballast_json_add_list(object, "advice");
    for (guint i = 0; i < table->rules->len; i++)
        fill_rule(ballast_json_append_object(advice),
                  &g_array_index(table->rules, BallastTableRule, i));
}

static void fill_accuracy(json_object *object, const BallastAccuracy *accuracy)
{
    set_tally(object, "inserts", accuracy->count);
    ballast_json_set_count(object, "predicted", accuracy->predicted);
    ballast_json_set_count(object, "actual", accuracy->actual);
    for (guint band = 0; band < BALLAST_BANDS; band++)
        set_tally(object, band_names[band], accuracy->bands[band]);
}

static void fill_cause(json_object *object, const BallastCauseLog *cause)
{
    ballast_json_set_text(object, "outcome", ballast_outcome_names[cause->outcome]);
    ballast_json_set_text(object, "cause", cause->cause);
    set_tally(object, "count", cause->count);
    ballast_json_set_ratio(object, "seconds", cause->seconds);
    ballast_json_set_text(object, "table", cause->table);
    ballast_json_set_text(object, "reason", cause->reason);
    ballast_author_to_json(&cause->author, object);
}

static void set_reading(json_object *root, const BallastLogReading *reading)
{
    set_tally(root, "files", reading->files);
    set_tally(root, "skipped_lines", ballast_reading_count_skipped(reading));
    json_object *skipped = ballast_json_add_object(root, "skipped");
    for (guint skip = 0; skip < BALLAST_SKIPS; skip++) {
        if (!reading->skipped[skip])
            continue;
        json_object *item = ballast_json_add_object(skipped, ballast_skip_names[skip].id);
        set_tally(item, "lines", reading->skipped[skip]);
        ballast_json_set_text(item, "first", reading->first_skipped[skip]);
    }
    json_object *problems = ballast_json_add_list(root, "problems");
    for (guint i = 0; i < reading->problems->len; i++)
        json_object_array_add(problems, json_object_new_string(reading->problems->pdata[i]));
}

void ballast_view_json(const BallastSummary *summary, const gchar *page)
{
    g_autoptr(json_object) root = json_object_new_object();
    ballast_time_json(root, &summary->statements);
    set_outcomes(root, summary->decisions, summary->outcomes);
    set_tally(root, "measured", summary->results);
    if (summary->from) {
        ballast_json_set_text(root, "from", summary->from);
        ballast_json_set_text(root, "to", summary->to);
    }
    if (page)
        ballast_json_set_text(root, "html", page);
    set_tally(root, "filtered", summary->filtered);
    set_reading(root, &summary->reading);

    json_object *folded = ballast_json_add_object(root, "folded");
    set_tally(folded, "statements", summary->statements.folded);
    set_tally(folded, "tables", summary->tables.folded_tables);
    set_tally(folded, "decisions", summary->tables.folded_decisions);
    set_tally(folded, "advice", summary->tables.folded_advice);
    set_tally(folded, "causes", summary->folded_causes);

    json_object *accuracy = ballast_json_add_object(root, "accuracy");
    for (guint m = 0; m < BALLAST_MEASURES; m++)
        fill_accuracy(ballast_json_add_object(accuracy, ballast_measure_names[m]),
                      &summary->accuracy[m]);
    json_object *causes = ballast_json_add_list(root, "causes");
    for (guint i = 0; i < summary->causes->len; i++)
        fill_cause(ballast_json_append_object(causes), summary->causes->pdata[i]);
    json_object *tables = ballast_json_add_list(root, "tables");
    for (guint i = 0; i < summary->tables.list->len; i++)
        fill_table(ballast_json_append_object(tables), summary->tables.list->pdata[i]);
    ballast_text_print_json(root);
}
