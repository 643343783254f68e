#include "choice.h"

#include "admission.h"
#include "doubt.h"
#include "moves/move.h"

/* NULL if there is none. In a tie, the candidate that was offered first wins. */
static BallastCandidate *find_cheapest(const GPtrArray *admitted, gboolean must_gain)
{
    BallastCandidate *cheapest = NULL;
    for (guint i = 0; i < admitted->len; i++) {
        BallastCandidate *candidate = admitted->pdata[i];
        if ((candidate->gains || !must_gain) &&
            (!cheapest || candidate->price.work_seconds < cheapest->price.work_seconds))
            cheapest = candidate;
    }
    return cheapest;
}

/*
 * What runs if nothing gains: the plan as it is compiled. If the analyzer hook has changed that
 * plan and it now looks slower than Hive's own, there is no going back, so the cheapest admitted
 * candidate runs.
 */
static BallastCandidate *find_fallback(const BallastJob *job, const GPtrArray *candidates,
                                       const GPtrArray *admitted)
{
    BallastCandidate *own = candidates->pdata[0];
    for (guint i = 0; i < candidates->len; i++) {
        BallastCandidate *compiled = candidates->pdata[i];
        if (ballast_admission_fits(job->request, compiled))
            return compiled->price.work_seconds > own->price.work_seconds && admitted->len > 0
                       ? find_cheapest(admitted, FALSE)
                       : compiled;
    }
    return own;
}

static BallastCause find_cause(const BallastCandidate *candidate)
{
    BALLAST_EACH_MOVE (id, candidate->moves) {
        if (ballast_moves[id]->cause)
            return ballast_moves[id]->cause;
    }
    return BALLAST_CAUSE_NONE;
}

static void explain_loss(const BallastJob *job, BallastCandidate *loser,
                         const BallastCandidate *chosen)
{
    gboolean fits = ballast_admission_fits(job->request, loser);
    if (!fits && loser->gains)
        ballast_candidate_refuse(
            loser, find_cause(loser),
            "the evidence did not show its gain before the statement was compiled");
    else if (!fits && (ballast_candidate_is_own(loser) || job->request->made))
        ballast_candidate_refuse(loser, BALLAST_CAUSE_NONE,
                                 "the statement is compiled in another shape");
    else if (chosen->wanted)
        ballast_candidate_refuse(loser, BALLAST_CAUSE_NONE,
                                 "it would take %.1f s, but the settings ask for the other",
                                 loser->price.seconds);
    else
        ballast_candidate_refuse(
            loser, BALLAST_CAUSE_NONE,
            "it would take %.1f s against %.1f s, a gain within the prediction's error",
            loser->price.seconds, chosen->price.seconds);
}

const BallastCandidate *ballast_choose(const BallastJob *job, GPtrArray *candidates)
{
    for (guint i = 0; i < candidates->len; i++)
        ballast_admission_refuse(job, candidates->pdata[i]);
    ballast_doubt_weigh(job, candidates);
    g_autoptr(GPtrArray) admitted = ballast_admission_list(job, candidates);
    BallastCandidate *winner =
        BALLAST_OR(find_cheapest(admitted, TRUE), find_fallback(job, candidates, admitted));

    g_clear_pointer(&winner->refused, g_free); /* the fallback runs whatever stands against it */
    for (guint i = 0; i < candidates->len; i++) {
        BallastCandidate *loser = candidates->pdata[i];
        if (loser->price.work_seconds < winner->price.work_seconds)
            explain_loss(job, loser, winner);
    }
    return winner;
}
