/* A candidate is one whole way to run an insert. Hive's own plan is one, and each move makes
 * another from one that there is already. */
#pragma once

#include "model/cause.h"
#include "stages.h"

#define BALLAST_SETS_MERGE_OFF                                                                     \
    "more files could set off Hive's job that merges small files, which writes their rows again"

typedef struct {
    BallastTerms terms;
    gdouble seconds;
    gdouble task_seconds;
    gdouble work_seconds;  /* `seconds` without starting the job and loading partitions */
    gdouble write_seconds; /* the time of the stage that writes the table */
    gdouble files;         /* how many the table gets, after any merge */
} BallastPrice;

typedef struct BallastCandidate {
    /*
     * The candidate that this one was made from: without its last move, or without all the moves
     * that keep the files. NULL for Hive's own plan.
     */
    const struct BallastCandidate *from;
    BallastMoveSet moves;
    gboolean keeps_files; /* it differs from `from` only by moves that keep the files */

    /* What a move may change. */
    BallastPlan plan;
    BallastFeedStage feed;
    BallastExchangeStage exchange;
    BallastWriteStage write;
    BallastStatisticsStage statistics;
    BallastLoadStage load;
    gdouble doubt;   /* seconds that it must gain, on top of the usual doubt */
    gboolean wanted; /* the settings ask for it, so it need beat only Hive's own plan */
    gboolean closed; /* no further move is offered this candidate */

    gchar *refused;     /* NULL, or why it may not run */
    BallastCause cause; /* the log's word for the refusal; none if not worth telling */
    gboolean barred;    /* a move refused it, for a reason other than lack of evidence */

    BallastPrice price;
    gboolean gains; /* it beats Hive's own plan by more than the doubt, even if it is refused */
} BallastCandidate;

BallastCandidate *ballast_candidate_new(const BallastPlan *plan);
/* A copy of `from` with one more move. If `from` is refused, so is the copy. */
BallastCandidate *ballast_candidate_derive(const BallastCandidate *from, BallastMoveId move);
void ballast_candidate_free(BallastCandidate *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastCandidate, ballast_candidate_free)

#define ballast_candidate_has(self, move) ballast_moves_have((self)->moves, move)
#define ballast_candidate_is_own(self) ((self)->moves == 0)

/* Whether the candidate writes the same files as Hive's own plan. */
gboolean ballast_candidate_keeps_files(const BallastCandidate *self);

/*
 * Whether Tez may run fewer reducers than for Hive's own plan. That can happen where it counts them
 * by the shuffle's bytes as the job runs, since blocks change those bytes.
 */
#define ballast_candidate_may_regroup(self)                                                        \
    ((self)->exchange.blocks && (self)->plan.most_reducers > 0)

/* Marks the candidate as one that may not run. If it is refused already, the first reason stays. */
void ballast_candidate_refuse(BallastCandidate *self, BallastCause cause, const gchar *format, ...)
    G_GNUC_PRINTF(3, 4);

/*
 * Sets the writers' shares from `loads`, the part of `total` that each writer gets. With NULL, the
 * shares are equal.
 */
void ballast_candidate_set_writers(BallastCandidate *self, guint writers, const gdouble *loads,
                                   gdouble total);
/* Takes the routing. */
void ballast_candidate_set_routing(BallastCandidate *self, BallastRouting *routing);
