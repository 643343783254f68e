/* What Ballast has to say of one insert, or of one other statement, in the log and in Beeline. */
#pragma once

#include "decision.h"

typedef enum {
    BALLAST_OUTCOME_APPLIED,
    BALLAST_OUTCOME_ADVISED,
    BALLAST_OUTCOME_DECLINED,
    BALLAST_OUTCOME_ERROR,
} BallastOutcome;

typedef struct {
    const BallastRequest *request;
    const BallastDecision *decision; /* NULL if no candidates were compared */
    BallastOutcome outcome;
    BallastCause cause;
    BallastCause writers_cause; /* why no move that changes the files was made; or none */
    gchar *reason;
    BallastMoveSet moves;
    BallastSplitPlan *split;  /* or NULL */
    guint changed_partitions; /* partitions that a DELETE's or UPDATE's batches read; or 0 */
    GPtrArray *lines;
} BallastVerdict;

/*
 * The verdict on a decision's chosen candidate. Every verdict borrows the decision, request or job
 * that it is made from.
 */
BallastVerdict *ballast_verdict_new(const BallastDecision *decision);

/* For a statement whose candidates were never compared. */
BallastVerdict *ballast_verdict_new_error(const BallastRequest *request, const GError *error);
BallastVerdict *ballast_verdict_new_declined(const BallastRequest *request, BallastCause cause,
                                             const gchar *reason);
/*
 * For a statement that only gets a suggestion. A DELETE or an UPDATE may get a split plan of
 * batches with it.
 */
BallastVerdict *ballast_verdict_new_comment(const BallastJob *job);

void ballast_verdict_free(BallastVerdict *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastVerdict, ballast_verdict_free)
