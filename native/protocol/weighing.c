#include "weighing.h"

#include "advise/advise.h"
#include "base/error.h"
#include "lists.h"
#include "moves/tested.h"
#include "planner/account.h"
#include "read/describe.h"
#include "split/split.h"

/* The tape knows a source by its number, and the bridge by its place in the plan. */
static GBytes *ask(gpointer data, BallastCall kind, GBytes *argument, GError **error)
{
    const BallastWeighing *self = data;
    if (kind == BALLAST_CALL_METASTORE || kind == BALLAST_CALL_ROOM || !self->branch)
        return self->hive->call(self->hive->self, kind, argument, error);
    g_autoptr(json_object) question = ballast_json_parse(argument, "a question", error);
    if (!question)
        return NULL;
    ballast_describe_origin(
        question,
        ballast_branch_origin(self->branch, (guint)ballast_json_number(question, "source")),
        kind == BALLAST_CALL_SAMPLE);
    g_autoptr(GBytes) fuller = ballast_json_print(question);
    return self->hive->call(self->hive->self, kind, fuller, error);
}

/* NULL unless there is advice or a split plan. */
static json_object *comment(BallastWeighing *self)
{
    g_autoptr(json_object) account = ballast_account_new_comment(self->facts);
    json_object *record = ballast_json_get(account, "record");
    ballast_split_suggest_batches(&self->decision.job, record, ballast_json_get(account, "lines"));
    ballast_advise_add(&self->decision, account);
    gboolean silent = ballast_json_length(ballast_json_get(record, "advice")) == 0 &&
                      !ballast_json_get(record, "split") && !ballast_json_get(record, "no_split");
    return silent ? NULL : g_steal_pointer(&account);
}

static json_object *weigh(BallastWeighing *self, GError **error)
{
    self->request = ballast_request_new(self->facts, error);
    if (!self->request)
        return NULL;
    ballast_decision_init(&self->decision, self->request, &self->host);
    g_autofree gchar *table = ballast_request_name_table(self->facts);
    g_autofree gchar *excluded = ballast_lists_exclude(self->request, table);
    gboolean dynamic = self->request->keys->len > 0;
    const gchar *left = ballast_json_text(ballast_json_get(self->facts, "insert"), "left", NULL);
    if (excluded)
        return dynamic || left ? ballast_account_new_declined(self->facts, "excluded", excluded)
                               : NULL;
    if (dynamic || ballast_json_length(self->request->sinks) > 0)
        self->decided = ballast_decision_make(&self->decision, error);
    if (left && (!self->decided || ballast_candidate_is_own(self->decision.chosen))) {
        self->decided = FALSE;
        return ballast_account_new_declined(self->facts, "shape", left);
    }
    json_object *remark =
        !dynamic && (!self->decided || ballast_candidate_is_own(self->decision.chosen))
            ? comment(self)
            : NULL;
    if (remark)
        return remark;
    json_object *account = self->decided ? ballast_account_new(&self->decision) : NULL;
    if (account)
        ballast_advise_add(&self->decision, account);
    return account;
}

BallastWeighing *ballast_weighing_new(json_object *facts, const BallastBranch *branch,
                                      json_object *evidence, const BallastHost *hive)
{
    BallastWeighing *self = g_new(BallastWeighing, 1);
    *self = (BallastWeighing){.facts = facts, .branch = branch, .hive = hive, .asker = {ask, self}};
    self->tape = (BallastTape){hive ? &self->asker : NULL, evidence};
    self->host = ballast_tape_host(&self->tape);
    g_autoptr(GError) error = NULL;
    self->account = weigh(self, &error);
    if (error)
        self->account = ballast_account_new_error(facts, error);
    return self;
}

void ballast_weighing_free(BallastWeighing *self)
{
    if (self->request) {
        ballast_decision_clear(&self->decision);
        ballast_request_free(self->request);
    }
    json_object_put(self->account);
    json_object_put(self->facts);
    g_free(self);
}

json_object *ballast_memo_part(json_object *parent, const gchar *key)
{
    json_object *part = ballast_json_get(parent, key);
    return json_object_is_type(part, json_type_object) ? part
                                                       : ballast_json_add_object(parent, key);
}

json_object *ballast_memo_evidence(json_object *memo, json_object *facts, guint place)
{
    static const gchar *const fields[] = {"db", "table", "bytes", "filtered"};
    json_object *insert = ballast_json_get(facts, "insert");
    g_autoptr(GString) text = g_string_new(ballast_json_text(insert, "table", ""));
    BALLAST_EACH (source, ballast_json_get(insert, "sources")) {
        for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
            g_string_append(text, json_object_to_json_string(ballast_json_get(source, fields[i])));
        BALLAST_EACH (column, ballast_json_get(source, "columns"))
            g_string_append(text, ballast_json_text(column, "name", ""));
    }
    g_autofree gchar *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    g_autofree gchar *key = g_strdup_printf("%u-%.16s", place, sum);
    return ballast_memo_part(ballast_memo_part(memo, "evidence"), key);
}

/* A second run is without whatever Ballast put into the tasks of the first. */
static const gchar *find_obstacle(const BallastMove *move, const BallastReading *reading,
                                  const BallastBranch *branch, const GPtrArray *sinks,
                                  const BallastSettings *settings)
{
    if ((move->needs || move->keeps_files) && !move->prepare &&
        ballast_json_flag(reading->request, "again"))
        return "Hive is running the statement a second time, after a failure";
    const gchar *obstacle = ballast_move_hinder_sinks(move, reading, sinks);
    if (!obstacle && move->needs)
        obstacle = ballast_reading_lacks(reading, move->needs);
    if (!obstacle && move->prepare)
        obstacle = reading->no_syntax;
    if (!obstacle && move->hinder)
        obstacle = move->hinder(reading, branch, settings);
    return BALLAST_OR(obstacle, ballast_tested_hinder(reading, sinks, move->name));
}

json_object *ballast_moves_hinder(const BallastReading *reading, const BallastBranch *branch,
                                  json_object *insert, const BallastSettings *settings,
                                  gboolean early)
{
    json_object *refusals = json_object_new_object();
    g_autoptr(GPtrArray) sinks =
        ballast_graph_pick(reading->graph, ballast_json_get(insert, "sinks"));
    for (const BallastMove *const *move = ballast_moves; *move; move++) {
        if (early == ((*move)->prepare != NULL) && (early || branch || (*move)->serves_static))
            ballast_json_set_reason(refusals, (*move)->name,
                                    find_obstacle(*move, reading, branch, sinks, settings));
    }
    return refusals;
}
