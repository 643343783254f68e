#include "decision.h"

#include "choice.h"
#include "cost/costs.h"
#include "cost/predict.h"
#include "cost/price.h"
#include "doubt.h"

void ballast_decision_init(BallastDecision *self, const BallastRequest *request,
                           const BallastHost *host)
{
    *self = (BallastDecision){
        .candidates = g_ptr_array_new_with_free_func((GDestroyNotify)ballast_candidate_free)};
    ballast_job_init(&self->job, request, host);
}

void ballast_decision_clear(BallastDecision *self)
{
    g_ptr_array_unref(self->candidates);
    ballast_job_clear(&self->job);
}

/* A move that the analyzer hook has made is there, whatever would now be held against it. */
static BallastCandidate *derive(const BallastJob *job, BallastMoveId id,
                                const BallastCandidate *from)
{
    const BallastRequest *request = job->request;
    const BallastMove *move = ballast_moves[id];
    gboolean made = ballast_moves_have(request->made, id);
    g_autoptr(BallastCandidate) candidate = ballast_candidate_derive(from, id);
    candidate->keeps_files = move->keeps_files;
    if (request->refusals.of[id] && !made)
        ballast_candidate_refuse(candidate, move->cause, "%s", request->refusals.of[id]);
    if (!move->offer(job, candidate))
        return NULL;
    /* The guard gives way where the plan without the move is short of memory. */
    gboolean relieves = ballast_price_memory(job, from) > BALLAST_WRITER_MEMORY_SHARE;
    if (request->history.barred.of[id] && !made && !relieves)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_GUARD, "%s",
                                 request->history.barred.of[id]);
    if (ballast_moves_have(ballast_moves_off(&request->settings), id))
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_OFF, "ballast.moves.off has %s",
                                 ballast_move_name(id));
    candidate->barred = candidate->refused && candidate->cause != BALLAST_CAUSE_NO_EVIDENCE;
    return g_steal_pointer(&candidate);
}

static gboolean serves(const BallastDecision *self, const BallastMove *move)
{
    const BallastRequest *request = self->job.request;
    if (self->small && ballast_request_is_tiny(request) &&
        (!move->serves_tiny || self->job.estimate.count.likely == 1))
        return FALSE;
    return request->keys->len > 0 || move->serves_static;
}

static void offer_writers(BallastDecision *self)
{
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES) {
        if (ballast_moves[id]->keeps_files || !serves(self, ballast_moves[id]))
            continue;
        for (guint i = 0, before = self->candidates->len; i < before; i++) {
            const BallastCandidate *from = self->candidates->pdata[i];
            BallastCandidate *candidate = from->closed ? NULL : derive(&self->job, id, from);
            if (candidate)
                g_ptr_array_add(self->candidates, candidate);
        }
    }
}

/* The moves that keep the files make one more candidate, which has all that are allowed. One that
 * is refused goes with no plan, so it is listed once. */
static void offer_savings(BallastDecision *self, const BallastCandidate *plain)
{
    BallastCandidate *saving = NULL;
    BALLAST_EACH_MOVE (id, BALLAST_ALL_MOVES) {
        g_autoptr(BallastCandidate) next =
            ballast_moves[id]->keeps_files && serves(self, ballast_moves[id])
                ? derive(&self->job, id, BALLAST_OR(saving, plain))
                : NULL;
        if (next && next->refused && ballast_candidate_is_own(plain))
            g_ptr_array_add(self->candidates, derive(&self->job, id, plain));
        if (!next || next->refused)
            continue;
        g_clear_pointer(&saving, ballast_candidate_free);
        saving = g_steal_pointer(&next);
        saving->from = plain;
    }
    if (saving)
        g_ptr_array_add(self->candidates, saving);
}

static void offer_all(BallastDecision *self)
{
    if (!self->small)
        offer_writers(self);
    for (guint i = 0, before = self->candidates->len; i < before; i++) {
        const BallastCandidate *plain = self->candidates->pdata[i];
        if (!plain->refused && !plain->closed)
            offer_savings(self, plain);
    }
}

static const BallastCandidate *find_routed(const BallastDecision *self)
{
    const BallastCandidate *routed =
        self->chosen->exchange.routing || self->chosen->feed.lanes > 0 ? self->chosen : NULL;
    for (guint i = 0;
         !routed && ballast_candidate_keeps_files(self->chosen) && i < self->candidates->len; i++) {
        const BallastCandidate *candidate = self->candidates->pdata[i];
        routed = candidate->exchange.routing && candidate->feed.lanes == 0 ? candidate : NULL;
    }
    return routed;
}

gboolean ballast_decision_make(BallastDecision *self, GError **error)
{
    const BallastJob *job = &self->job;
    const BallastRequest *request = job->request;
    gboolean made = request->made != 0;
    self->small = ballast_request_is_small(request) && !made;
    if (!ballast_job_estimate(&self->job, self->small, error))
        return FALSE;
    BallastCandidate *own = ballast_candidate_new(&request->stock);
    ballast_predict_unrouted(job, own);
    g_ptr_array_add(self->candidates, own);

    gboolean fails = job->runaway && job->estimate.count.likely > request->hive.partitions.value;
    gboolean runaway = fails && !made;
    self->cause = runaway       ? BALLAST_CAUSE_RUNAWAY
                  : self->small ? BALLAST_CAUSE_SMALL
                                : BALLAST_CAUSE_NONE;
    offer_all(self);
    for (guint i = 0; i < self->candidates->len; i++) {
        ballast_price(job, self->candidates->pdata[i]);
        if (i > 0 && runaway)
            ballast_candidate_refuse(self->candidates->pdata[i], BALLAST_CAUSE_NONE,
                                     "it is expected to pass the limit on partitions");
    }
    ballast_price_recall(job, self->candidates);
    self->chosen =
        runaway || self->candidates->len == 1 ? own : ballast_choose(job, self->candidates);
    self->routed = self->cause ? NULL : find_routed(self);
    self->raises = ballast_limits_raise(job, self->chosen);
    return TRUE;
}

gboolean ballast_decision_may_act(const BallastDecision *self)
{
    const BallastRequest *request = self->job.request;
    /* EXPLAIN shows the shape that would run. */
    return request->settings.mode == BALLAST_MODE_APPLY && !request->no_change &&
           (!request->explain || request->compiling);
}

const BallastCandidate *ballast_decision_running(const BallastDecision *self)
{
    return ballast_decision_may_act(self) ? self->chosen : ballast_decision_own(self);
}

gboolean ballast_decision_needs_moves(const BallastDecision *self)
{
    const BallastCandidate *own = ballast_decision_own(self);
    return self->chosen->exchange.reshuffled &&
           (ballast_price_memory(&self->job, own) > BALLAST_WRITER_MEMORY_SHARE ||
            ballast_limits_may_stop(&self->job, own));
}

gdouble ballast_decision_gain(const BallastDecision *self)
{
    const BallastCandidate *own = ballast_decision_own(self);
    const BallastCandidate *chosen = self->chosen;
    return chosen->price.seconds < own->price.seconds && !own->refused &&
                   !ballast_feed_guesses(&chosen->feed)
               ? own->price.seconds / chosen->price.seconds
               : 0;
}

const BallastCandidate *ballast_decision_promised(const BallastDecision *self)
{
    return ballast_feed_guesses(&self->chosen->feed) ? ballast_doubt_own_at_best(self->candidates)
                                                     : self->chosen;
}

gboolean ballast_decision_wants_sample(const BallastDecision *self)
{
    const BallastRequest *request = self->job.request;
    /* With no profile, there is no split plan among the candidates yet. */
    gboolean open = request->settings.split == BALLAST_SPLIT_APPLY;
    for (guint i = 0; i < self->candidates->len; i++) {
        const BallastCandidate *candidate = self->candidates->pdata[i];
        BallastMoveSet early = candidate->moves & ballast_moves_early();
        open |=
            early && !candidate->barred && !(early & ballast_refusals_moves(&request->refusals));
    }
    return open && self->job.facts->wants_sample;
}

static void raise_limits(const BallastDecision *self, BallastEdits *edits, GPtrArray *list)
{
    const BallastHive *hive = &self->job.request->hive;
    gdouble per_node = MAX(self->raises.per_node, self->raises.per_writer);
    if (self->raises.partitions > 0)
        ballast_edits_set_number(list, hive->partitions.name, self->raises.partitions);
    if (self->raises.files > 0)
        ballast_edits_set_number(list, hive->files.name, self->raises.files);
    if (per_node > 0) /* the compiler has copied this one into the plan */
        ballast_edits_add(edits, list, BALLAST_EDIT_LIMIT_PARTITIONS)->most = per_node;
}

/* A file's number is its rows' bucket once the table is made transactional. */
static void renumber(const BallastDecision *self, BallastEdits *edits, GPtrArray *list)
{
    if (self->job.request->renumbers && (!ballast_candidate_keeps_files(self->chosen) ||
                                         ballast_candidate_may_regroup(self->chosen)))
        ballast_edits_add(edits, list, BALLAST_EDIT_RENUMBER);
}

void ballast_decision_prepare(const BallastDecision *self, const BallastReading *reading,
                              const BallastBranch *branch, BallastEdits *edits)
{
    /* Other writers need other limits, even if the pre-execution hook then fails. */
    if (self->chosen->exchange.reshuffled)
        raise_limits(self, edits, edits->after);
    BALLAST_EACH_MOVE (id, self->chosen->moves) {
        if (ballast_moves[id]->prepare)
            ballast_moves[id]->prepare(&self->job, self->chosen, reading, branch, edits);
    }
    renumber(self, edits, edits->after);
}

void ballast_decision_edit(const BallastDecision *self, BallastEdits *edits)
{
    raise_limits(self, edits, edits->now);
    renumber(self, edits, edits->now);
    if (self->chosen->write.adds_files && self->job.request->hive.regroups)
        ballast_edits_add(edits, edits->now, BALLAST_EDIT_SURVIVE_RESTART);
    BALLAST_EACH_MOVE (id, self->chosen->moves) {
        if (ballast_moves[id]->edit)
            ballast_moves[id]->edit(&self->job, self->chosen, edits);
    }
}
