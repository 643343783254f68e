#include "admission.h"

#include "cost/costs.h"
#include "cost/guardrails.h"
#include "cost/price.h"
#include "cost/room.h"
#include "moves/move.h"

/* Hive's merge changes the rows of some tables, with no error to show it. */
static void refuse_merging(const BallastJob *job, BallastCandidate *candidate)
{
    if (job->request->may_merge && candidate->write.adds_files && !candidate->load.skips_merge)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_SHAPE, BALLAST_SETS_MERGE_OFF);
}

static void refuse_failure(const BallastJob *job, BallastCandidate *candidate)
{
    gdouble memory = ballast_price_memory(job, candidate);
    if (memory > BALLAST_FATAL_MEMORY_SHARE)
        ballast_candidate_refuse(
            candidate, BALLAST_CAUSE_NONE,
            "its writers' open files would take %s of their heap, so it is expected "
            "to fail",
            ballast_percent(memory).text);
}

void ballast_admission_refuse(const BallastJob *job, BallastCandidate *candidate)
{
    refuse_failure(job, candidate);
    refuse_merging(job, candidate);
    ballast_limits_respect(job, candidate);
}

gboolean ballast_admission_fits(const BallastRequest *request, const BallastCandidate *candidate)
{
    return request->unsettled || (candidate->moves & ballast_moves_early()) == request->made;
}

/* Asking for room costs a call to the host, so that is spent only on a plan that could run. */
static gboolean admit(const BallastJob *job, BallastCandidate *candidate)
{
    if (candidate->refused || !ballast_admission_fits(job->request, candidate))
        return FALSE;
    if (!ballast_candidate_keeps_files(candidate) && (candidate->gains || job->request->made))
        ballast_room_respect(job, candidate);
    return !candidate->refused;
}

GPtrArray *ballast_admission_list(const BallastJob *job, const GPtrArray *candidates)
{
    GPtrArray *admitted = g_ptr_array_new();
    BallastCandidate *wanted = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        BallastCandidate *candidate = candidates->pdata[i];
        if (!admit(job, candidate))
            continue;

        wanted = candidate->wanted && candidate->gains ? candidate : wanted;
        /* Moves that keep the files are made wherever they are allowed, whatever their price. */
        if (candidate->keeps_files)
            g_ptr_array_remove(admitted, (gpointer)candidate->from);
        g_ptr_array_add(admitted, candidate);
    }
    if (wanted) { /* the settings ask for it, so it need beat only Hive's own plan */
        g_ptr_array_set_size(admitted, 0);
        g_ptr_array_add(admitted, wanted);
    }
    return admitted;
}
