#include "weighing.h"

#include "advise/advise.h"
#include "base/error.h"
#include "lists.h"

/*
 * Passes a question on to Hive. The estimate names a source by its number, but the bridge needs its
 * place in the plan, so that is added here, after the tape has made its key.
 */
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

static BallastVerdict *add_advice(BallastWeighing *self, BallastVerdict *verdict)
{
    ballast_advise_add(&self->decision, self->description->advice, self->remarks, verdict->lines);
    return verdict;
}

/* NULL unless there is advice or a split plan. */
static BallastVerdict *comment(BallastWeighing *self)
{
    g_autoptr(BallastVerdict) verdict =
        add_advice(self, ballast_verdict_new_comment(&self->decision.job));
    return self->remarks->len > 0 || verdict->split ? g_steal_pointer(&verdict) : NULL;
}

static BallastVerdict *weigh(BallastWeighing *self, GError **error)
{
    const BallastRequest *request = self->request;
    if (request->keys->len > BALLAST_MAX_KEYS) {
        g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_LIMIT,
                    "the insert has %u dynamic partition keys; Ballast takes at most %d",
                    request->keys->len, BALLAST_MAX_KEYS);
        return NULL;
    }
    g_autofree gchar *excluded =
        ballast_lists_exclude(&request->settings, request->label, self->description->reads);
    gboolean dynamic = request->keys->len > 0;
    const gchar *left = self->description->left;
    if (excluded)
        return dynamic || left
                   ? ballast_verdict_new_declined(request, BALLAST_CAUSE_EXCLUDED, excluded)
                   : NULL;
    if (dynamic || request->sinks->len > 0) {
        self->decided = ballast_decision_make(&self->decision, error);
        if (!self->decided)
            return NULL;
    }
    gboolean unchanged = !self->decided || ballast_candidate_is_own(self->decision.chosen);
    if (left && unchanged) {
        self->decided = FALSE;
        return ballast_verdict_new_declined(request, BALLAST_CAUSE_SHAPE, left);
    }
    BallastVerdict *remark = !dynamic && unchanged ? comment(self) : NULL;
    return remark || !self->decided ? remark
                                    : add_advice(self, ballast_verdict_new(&self->decision));
}

static BallastWeighing *begin(BallastDescription *description)
{
    BallastWeighing *self = g_new(BallastWeighing, 1);
    *self = (BallastWeighing){.request = description->request,
                              .remarks = ballast_remarks_new(),
                              .description = description};
    ballast_decision_init(&self->decision, self->request, &self->host);
    return self;
}

BallastWeighing *ballast_weighing_new(BallastDescription *description, const BallastBranch *branch,
                                      json_object *evidence, const BallastHost *hive)
{
    BallastWeighing *self = begin(description);
    self->branch = branch;
    self->hive = hive;
    self->asker = (BallastHost){ask, self};
    self->tape = (BallastTape){hive ? &self->asker : NULL, evidence};
    self->host = ballast_tape_host(&self->tape);
    g_autoptr(GError) error = NULL;
    self->verdict = weigh(self, &error);
    if (error)
        self->verdict = ballast_verdict_new_error(self->request, error);
    return self;
}

BallastWeighing *ballast_weighing_new_failed(BallastDescription *description, const GError *error)
{
    BallastWeighing *self = begin(description);
    self->verdict = ballast_verdict_new_error(self->request, error);
    return self;
}

void ballast_weighing_free(BallastWeighing *self)
{
    g_clear_pointer(&self->verdict, ballast_verdict_free);
    g_ptr_array_unref(self->remarks);
    ballast_decision_clear(&self->decision);
    ballast_description_free(self->description);
    g_free(self);
}
