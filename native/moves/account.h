/*
 * The account of a decision: the reason for the log, and the lines for Beeline. Each move's `tell`
 * adds its part, working from the candidates alone.
 */
#pragma once

#include "cost/candidate.h"

typedef struct {
    const BallastJob *job;
    const GPtrArray *candidates; /* in the order in which they were offered */
    const BallastCandidate *own;
    const BallastCandidate *chosen;
    gboolean acts; /* FALSE if Ballast only says what it would do */
    BallastCause cause;
    GString *reason;
    BallastSplitPlan *split; /* a split plan for the log, or NULL; borrowed */
    GPtrArray *deeds;        /* what is done, for the one line of a statement that runs */
    GPtrArray *lines;        /* the same deeds with their figures, for EXPLAIN */
    GPtrArray *remarks;      /* what EXPLAIN shows after `lines` */
    GPtrArray *hints;        /* lines about what the user should do */
    GString *savings;        /* what the moves that keep the files do, joined for one line */
    gboolean silent;         /* show no lines: the first branch of the split plan has them */
} BallastAccount;

void ballast_account_init(BallastAccount *self, const BallastJob *job, const GPtrArray *candidates,
                          const BallastCandidate *chosen, gboolean acts);
void ballast_account_clear(BallastAccount *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastAccount, ballast_account_clear)

/*
 * The candidate that has the moves of `from` and `move` too. NULL if there is none, or if `from` is
 * NULL.
 */
const BallastCandidate *ballast_account_find(const BallastAccount *self,
                                             const BallastCandidate *from, BallastMoveId move);

/* Adds a clause to the reason. `cause` is taken only if the account has none yet. */
void ballast_account_explain(BallastAccount *self, BallastCause cause, const gchar *format, ...)
    G_GNUC_PRINTF(3, 4);

/*
 * Adds to the `deeds`. With `done` "packed" and `verb` "pack", the deed begins "packed" if Ballast
 * acts, and "would pack" if it only advises.
 */
void ballast_account_tell_deed(BallastAccount *self, const gchar *done, const gchar *verb,
                               const gchar *format, ...) G_GNUC_PRINTF(4, 5);

/* Says what a move that keeps the files does, if it was chosen. */
void ballast_account_tell_saving(BallastAccount *self, BallastMoveId move, const gchar *what);
