#include "decide.h"

#include "model/text.h"
#include "steps.h"

/* The plan has been compiled for good and cannot be routed, so all that is left is to say what a
 * change of shape would have gained. */
static void regret_shape(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    ballast_reshape(self);
    if (!self->worthwhile)
        return;
    if (!request->no_reshape && request->settings.mode == BALLAST_MODE_ADVISE)
        return;
    ballast_decision_conclude(
        self, FALSE, "shape", "%s. A sorted shuffle would gain: %s. But %s", request->no_route,
        self->reason,
        request->no_reshape ? request->no_reshape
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

static void choose_plan(BallastDecision *self, gboolean small)
{
    const BallastRequest *request = self->request;
    const BallastEstimate *estimate = &self->estimate;
    gboolean sorted = request->plan.shape == BALLAST_SHAPE_SORTED;
    if (self->runaway && estimate->count.likely > request->hive.partitions.value)
        ballast_decision_conclude(self, FALSE, "runaway", "%s", self->runaway);
    else if (small)
        ballast_decision_conclude(self, FALSE, "small", "it reads %s, under ballast.min.bytes (%s)",
                                  ballast_size(request->input_bytes).text,
                                  ballast_size((gdouble)request->settings.min_bytes).text);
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

    /* The shuffle is there now, whatever a sample says, and is best routed. */
    if (request->reshaped && (!self->worthwhile || request->stock.shape == BALLAST_SHAPE_MAP_ONLY ||
                              request->stock.shape == BALLAST_SHAPE_FUSED))
        ballast_decision_conclude(self, TRUE, "reshaped", "%s", request->reshaped);
}

static json_object *decide(const BallastRequest *request, const BallastHost *host, GError **error)
{
    g_auto(BallastDecision) self = {.request = request, .facts = ballast_facts_new(request, host)};
    gboolean small =
        request->input_bytes < (gdouble)request->settings.min_bytes && !request->reshaped;
    gboolean settled = request->compiling && (small || request->plan.shape == BALLAST_SHAPE_SORTED);
    if (!settled && (!ballast_estimate(self.facts, small, &self.estimate, error) ||
                     !ballast_guardrails_find_runaway(&self, error)))
        return NULL;
    choose_plan(&self, small);
    ballast_guardrails_raise(&self);
    return ballast_reply_new(&self);
}

json_object *ballast_decide(json_object *json, const BallastHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastRequest) request = ballast_request_new(json, &error);
    json_object *reply = request ? decide(request, host, &error) : NULL;
    return reply ? reply : ballast_reply_new_error(json, error);
}

GBytes *ballast_decide_bytes(GBytes *request, const BallastHost *host)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(json_object) json = ballast_json_parse(request, "the request", &error);
    g_autoptr(json_object) reply =
        json ? ballast_decide(json, host) : ballast_reply_new_error(NULL, error);
    return ballast_json_print(reply);
}
