#include "doubt.h"

#include <math.h>

#include "cost/costs.h"
#include "cost/price.h"

/* The seconds by which a candidate must beat `own`. A plan that is short of memory gets no benefit
 * of the doubt, and one that fails has no time to beat. */
static gdouble find_doubt(const BallastJob *job, const BallastCandidate *candidate,
                          const BallastCandidate *own)
{
    gdouble least = own->price.work_seconds * BALLAST_DOUBT_LEAST;
    if (ballast_price_memory(job, own) > BALLAST_WRITER_MEMORY_SHARE &&
        ballast_price_memory(job, candidate) <= BALLAST_WRITER_MEMORY_SHARE)
        return own->refused ? -INFINITY : least;
    return (job->request->settings.min_bytes == 0 ? least : own->price.seconds * BALLAST_DOUBT) +
           candidate->doubt;
}

static gboolean beats(const BallastJob *job, const BallastCandidate *candidate,
                      const BallastCandidate *own)
{
    return candidate->price.work_seconds + find_doubt(job, candidate, own) <
           own->price.work_seconds;
}

const BallastCandidate *ballast_doubt_own_at_best(const GPtrArray *candidates)
{
    const BallastCandidate *best = candidates->pdata[0];
    for (guint i = 1; i < candidates->len; i++) {
        const BallastCandidate *other = candidates->pdata[i];
        if (ballast_candidate_keeps_files(other) && !other->refused &&
            other->price.work_seconds < best->price.work_seconds)
            best = other;
    }
    return best;
}

/* The doubt is over who writes. Moves that keep the files would serve Hive's own writers too, so
 * other writers are held against those like for like: both without such moves, or both with. */
void ballast_doubt_weigh(const BallastJob *job, const GPtrArray *candidates)
{
    const BallastCandidate *own = candidates->pdata[0];
    const BallastCandidate *own_at_best = ballast_doubt_own_at_best(candidates);
    for (guint i = 1; i < candidates->len; i++) {
        BallastCandidate *candidate = candidates->pdata[i];
        candidate->gains = !candidate->keeps_files
                               ? beats(job, candidate, own)
                               : candidate->from == own || candidate->from->gains ||
                                     beats(job, candidate, own_at_best);
    }
}
