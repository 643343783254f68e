#include "decide.h"

#include "advise/advise.h"
#include "lines.h"
#include "lists.h"
#include "model/text.h"
#include "split/split.h"
#include "steps.h"
#include "tape.h"

/* The plan has been compiled for good and cannot be routed, so all that is left is to say what a
 * change of shape would have gained. */
static void regret_shape(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    ballast_reshape(self);
    if (!self->worthwhile)
        return;
    if (!request->no_reshape &&
        (request->settings.mode != BALLAST_MODE_APPLY || request->no_change))
        return;
    ballast_decision_conclude(self, FALSE, "shape", "%s. A sorted shuffle would gain: %s. But %s",
                              request->no_route, self->reason,
                              request->no_reshape
                                  ? request->no_reshape
                                  : "the statistics did not show that before compilation");
}

/* The user's DISTRIBUTE BY shares the writer's reducers with the column statistics, so partitions
 * can be packed but not cut. */
static void pack_distributed(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    ballast_balance(self, !request->no_spread);
    gboolean would_gain = self->worthwhile;
    gdouble best = self->routed.shares[0];
    ballast_balance(self, FALSE);
    if (would_gain && best < 0.8 * self->routed.shares[0] && request->no_reshape)
        ballast_decision_conclude(self, self->worthwhile, self->cause,
                                  "%s. Without DISTRIBUTE BY the busiest would get %s, but %s",
                                  self->reason, ballast_percent(best).text, request->no_reshape);
}

/* A key that was built by mistake, from row_number() say, is named however small the statement. */
static void decline_small(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    ballast_decision_conclude(self, FALSE, "small", "it reads %s, under ballast.min.bytes (%s)",
                              ballast_size(request->input_bytes).text,
                              ballast_size((gdouble)request->settings.min_bytes).text);
    if (self->estimate.count.likely > 0 || request->sources->len == 0)
        return;
    for (guint key = 0; key < request->keys->len; key++) {
        if (!ballast_request_source(request, 0)->traces[key].traced) {
            ballast_decision_conclude(self, FALSE, "small",
                                      "%s; %s cannot be computed beforehand, so no limit is raised",
                                      self->reason, ballast_request_key(request, key)->name);
            return;
        }
    }
}

/* Routing comes later, so until then all that can be worthwhile is to take the shuffle away. */
static void weigh_unsorting(BallastDecision *self)
{
    ballast_balance(self, !self->request->no_spread);
    self->worthwhile = FALSE;
    ballast_unsort(self);
}

static void recall_unsorting(BallastDecision *self)
{
    self->unsorts = TRUE;
    self->gain = self->request->unsorted_gain;
    ballast_decision_conclude(self, TRUE, "unsorted", "%s", self->request->unsorted);
}

static void choose_plan(BallastDecision *self, gboolean small)
{
    const BallastRequest *request = self->request;
    const BallastEstimate *estimate = &self->estimate;
    gboolean sorted = request->plan.shape == BALLAST_SHAPE_SORTED;
    if (self->runaway && estimate->count.likely > request->hive.partitions.value)
        ballast_decision_conclude(self, FALSE, "runaway", "%s", self->runaway);
    else if (request->unsorted)
        recall_unsorting(self);
    else if (small)
        decline_small(self);
    else if (request->compiling && ballast_unsort_may_gain(request))
        weigh_unsorting(self);
    else if (sorted && (request->no_route || request->compiling))
        ballast_decision_conclude(self, FALSE, "shape", "%s",
                                  request->no_route ? request->no_route : "it is sorted already");
    else if (request->compiling)
        ballast_reshape(self);
    else if (request->no_route)
        regret_shape(self);
    else if (!estimate->profile)
        ballast_decision_conclude(self, FALSE, "no-evidence", "%s", estimate->lacking);
    else if (estimate->profile->rows <= 0)
        ballast_decision_conclude(self, FALSE, "small", "it writes no rows");
    else if (!sorted)
        pack_distributed(self);
    else
        ballast_balance(self, !request->no_spread);

    if (self->routing && request->settings.mode == BALLAST_MODE_ADVISE &&
        ballast_unsort_may_gain(request))
        ballast_unsort(self);

    /* The shuffle is there now, whatever a sample says, and is best routed. */
    gboolean added = request->stock.shape == BALLAST_SHAPE_MAP_ONLY ||
                     request->stock.shape == BALLAST_SHAPE_FUSED;
    if (request->reshaped && (!self->worthwhile || added))
        ballast_decision_conclude(self, TRUE, "reshaped", "%s", request->reshaped);
    ballast_guardrails_respect(self);
    if (request->for_memory && self->gain < 1)
        self->gain = 0;
}

static json_object *decide(const BallastRequest *request, const BallastHost *host, GError **error)
{
    g_auto(BallastDecision) self = {.request = request, .facts = ballast_facts_new(request, host)};
    gboolean small =
        request->input_bytes < (gdouble)request->settings.min_bytes && !request->reshaped;
    gboolean settled =
        request->compiling && (small || (request->plan.shape == BALLAST_SHAPE_SORTED &&
                                         !ballast_unsort_may_gain(request)));
    if (!settled && (!ballast_estimate(self.facts, small, &self.estimate, error) ||
                     !ballast_guardrails_find_runaway(&self, error)))
        return NULL;
    choose_plan(&self, small);
    if (self.worthwhile && request->no_change && ballast_decision_routes(&self))
        ballast_decision_conclude(&self, TRUE, self.cause, "%s. It only advises, because %s",
                                  self.reason, request->no_change);
    ballast_guardrails_raise(&self);
    json_object *reply = ballast_reply_new(&self);
    ballast_split_add(&self, reply);
    ballast_advise_add(&self, reply);
    return reply;
}

/* A statement with no dynamic-partition insert is logged only if there is something to say. */
static json_object *comment(const BallastRequest *request, const BallastHost *host)
{
    g_auto(BallastDecision) self = {.request = request, .facts = ballast_facts_new(request, host)};
    g_autoptr(json_object) reply = ballast_reply_new_comment(request);
    ballast_split_add(&self, reply);
    ballast_advise_add(&self, reply);
    json_object *record = ballast_json_get(reply, "record");
    gboolean silent = ballast_json_length(ballast_json_get(record, "advice")) == 0 &&
                      !ballast_json_get(record, "split") && !ballast_json_get(record, "no_split");
    return silent ? json_object_new_object() : g_steal_pointer(&reply);
}

/* What the host needs before it describes anything, or compiles it on trial. */
static json_object *report_settings(const BallastRequest *request)
{
    const BallastSettings *settings = &request->settings;
    json_object *reply = json_object_new_object();
    const gchar *target = ballast_json_text(request->json, "target", NULL);
    g_autofree gchar *excluded = target ? ballast_lists_exclude(request, target) : NULL;
    if (excluded)
        ballast_json_set_text(reply, "excluded", excluded);
    ballast_json_set_count(reply, "min_bytes", (gdouble)settings->min_bytes);
    ballast_json_set_count(reply, "timeout_ms", (gdouble)settings->timeout_ms);
    return reply;
}

static json_object *answer(const BallastRequest *request, const BallastHost *host)
{
    if (request->keys->len == 0)
        return *request->table ? comment(request, host) : report_settings(request);
    g_autoptr(GError) error = NULL;
    json_object *reply = decide(request, host, &error);
    return reply ? reply : ballast_reply_new_error(request->json, error);
}

/* A request that cannot be saved is decided all the same. */
static json_object *answer_and_save(const BallastRequest *request, const BallastHost *host)
{
    g_autoptr(json_object) answers = json_object_new_object();
    BallastTape tape = {host, answers};
    BallastHost recorder = ballast_tape_host(&tape);
    json_object *reply = answer(request, &recorder);
    json_object *record = ballast_json_get(reply, "record");
    g_autoptr(GError) error = NULL;
    g_autofree gchar *path =
        record ? ballast_tape_save(&tape, request->json, request->settings.request_dir, &error)
               : NULL;
    if (path)
        ballast_json_set_text(record, "request_file", path);
    else if (error)
        ballast_say(ballast_json_get(reply, "lines"), "the request was not saved: %s",
                    error->message);
    return reply;
}

json_object *ballast_decide(json_object *json, const BallastHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastRequest) request = ballast_request_new(json, &error);
    if (!request)
        return ballast_reply_new_error(json, error);
    g_autofree gchar *table = g_strconcat(request->db, ".", request->table, NULL);
    g_autofree gchar *excluded = *request->table ? ballast_lists_exclude(request, table) : NULL;
    if (excluded)
        return request->keys->len > 0 ? ballast_reply_new_excluded(request, excluded)
                                      : json_object_new_object();
    gboolean save = request->settings.request_dir && !request->private_values;
    return save ? answer_and_save(request, host) : answer(request, host);
}

GBytes *ballast_decide_bytes(GBytes *request, const BallastHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) json = ballast_json_parse(request, "the request", &error);
    g_autoptr(json_object) reply =
        json ? ballast_decide(json, host) : ballast_reply_new_error(NULL, error);
    return ballast_json_print(reply);
}
