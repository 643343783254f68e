#include "safety.h"

#include "base/json.h"
#include "base/text.h"
#include "read/repeats.h"

#define VARIES "its rows may not be the same on every scan: "
#define READS_TARGET "it reads its own target, which earlier ranges would change"

/*
 * These are looked for in the text, because the plan may have no trace of them: the compiler turns
 * the clock into a constant, for one.
 */
static const gchar *check_syntax(const BallastSyntax *syntax, const gchar *target)
{
    if (!syntax)
        return "the text of a view could not be read";
    BALLAST_BELOW (reference, syntax->root, "TOK_TABREF") {
        if (reference->parent != syntax->root &&
            ballast_syntax_names(syntax, ballast_node_at(reference, 0), target))
            return READS_TARGET;
    }
    BALLAST_BELOW (call, syntax->root, "TOK_FUNCTION") {
        if (call->count == 1 &&
            ballast_text_is_among(ballast_node_name(ballast_node_at(call, 0)),
                                  "current_timestamp current_date unix_timestamp"))
            return VARIES "it reads the clock";
    }
    if (ballast_node_has(syntax->root, "TOK_LIMIT"))
        return VARIES "it has a LIMIT";
    return ballast_node_has(syntax->root, "TOK_TABLESPLITSAMPLE") ? VARIES "it samples blocks"
                                                                  : NULL;
}

static const gchar *check_texts(const BallastReading *reading, const gchar *target)
{
    json_object *statement = ballast_json_get(reading->request, "statement");
    const gchar *obstacle = check_syntax(reading->syntax, target);
    json_object *defaults = ballast_json_get(statement, "defaults");
    for (guint i = 0; !obstacle && i < ballast_json_length(defaults); i++) {
        if (ballast_text_matches(ballast_json_text_at(defaults, i),
                                 "(?i).*current_(date|timestamp).*"))
            obstacle = VARIES "a column's DEFAULT reads the clock";
    }
    BALLAST_EACH (json, ballast_json_get(statement, "views")) {
        g_autoptr(BallastSyntax) view = ballast_syntax_new(json, reading->syntax->database);
        obstacle = BALLAST_OR(obstacle, check_syntax(view, target));
    }
    return BALLAST_OR(obstacle, ballast_json_text(statement, "fault", NULL));
}

static const gchar *check_folders(const BallastReading *reading, json_object *target)
{
    const gchar *folder = ballast_json_text(target, "location", NULL);
    g_autoptr(json_object) inputs = ballast_reading_inputs(reading);
    BALLAST_EACH (input, inputs) {
        if (input != target && folder && ballast_json_is(input, "location", folder))
            return READS_TARGET;
    }
    return NULL;
}

/*
 * The bridge marks the group-by that has Hive's statistics sketches. An older saved request lacks
 * that mark. It is only replayed, so a guess from the functions' names will do.
 */
static gboolean gathers_statistics(const BallastOperator *op)
{
    return ballast_operator_get(op, "sketches") ? ballast_json_flag(op->json, "sketches")
                                                : ballast_operator_aggregates(op, "compute_");
}

static const gchar *check_operators(const BallastGraph *graph)
{
    BALLAST_OPERATORS (op, graph->operators) {
        /*
         * Hive's own aggregates for column statistics and for a semijoin's filters do not affect
         * the rows.
         */
        gboolean hives_own =
            gathers_statistics(op) || ballast_operator_aggregates(op, "bloom_filter");
        const gchar *reason = hives_own ? NULL : ballast_repeats_operator(graph, op);
        if (reason)
            return ballast_graph_keep(graph, VARIES "%s", reason);
    }
    return NULL;
}

const gchar *ballast_safety_check(const BallastReading *reading, json_object *target)
{
    if (ballast_setting_is(reading->hive, "hive.support.quoted.identifiers", "none"))
        return "names in backticks are patterns in this session";
    if (ballast_setting_is(reading->hive, "hive.error.on.empty.partition", "true"))
        return "hive.error.on.empty.partition is on, and a range may be empty";
    if (ballast_json_flag(target, "storage_handler"))
        return "a storage handler lays out the table";
    g_autofree gchar *label = ballast_definition_label(target);
    const BallastBranch *branch = ballast_reading_branch(reading, 0);
    const gchar *obstacle =
        BALLAST_OR(branch ? branch->garbled : ballast_definition_shuffle_fault(target, TRUE),
                   check_texts(reading, label));
    obstacle = BALLAST_OR(obstacle, check_folders(reading, target));
    return BALLAST_OR(obstacle, check_operators(reading->graph));
}
