/* A move is one way to change a statement. It offers candidates, and never compares them.
 * docs/contributing.md walks through batch.c. */
#pragma once

#include "account.h"
#include "base/lines.h"
#include "base/text.h"
#include "cost/candidate.h"
#include "edits.h"
#include "model/moves.h"
#include "read/reading.h"
#include "read/sink.h"
#include "tested.h"

/*
 * A trial is a copy of the statement, compiled with a move's edits to see what plan comes of them.
 * `tried` and `after` are that plan and one insert in it. `stock` and `before` are the same for
 * Hive's own plan.
 */
typedef struct {
    const BallastReading *stock;
    const BallastReading *tried;
    const BallastBranch *before;
    const BallastBranch *after; /* NULL if the trial has fewer inserts */
    const BallastCandidate *chosen;
} BallastTrial;

/* What a move consists of. Only `offer` and `tell` are required. */
typedef struct {
    /*
     * The Hive settings that the move reads, beyond those in read/hive.c. The list ends with NULL.
     */
    const gchar *const *settings;
    /* NULL, or the part of Ballast's code that it puts into tasks: see the bridge's Linkage. */
    const gchar *needs;
    /*
     * The cause that is logged when Hive's plan stays only because this move was hindered. With no
     * cause, the hindrance shows only in the list of candidates.
     */
    BallastCause cause;
    BallastUse use; /* what it does with Hive's writers; that decides which formats allow it */
    /*
     * The move does the same work for less, and leaves every row in the file that it had. So it
     * needs no evidence, and every candidate gets it wherever it is allowed.
     */
    gboolean keeps_files;
    gboolean serves_static; /* it also applies to an insert with no dynamic partition */
    gboolean serves_tiny;   /* it also applies to an insert with hardly any rows */

    /* NULL, or why the statement does not allow the move. There is no `branch` for a static insert,
     * nor when the analyzer hook asks first, before anything is compiled. */
    const gchar *(*hinder)(const BallastReading *reading, const BallastBranch *branch,
                           const BallastSettings *settings);
    /* Like `hinder`, for one of the insert's file sinks. Every sink must allow the move. */
    const gchar *(*hinder_sink)(const BallastReading *reading, const BallastSink *sink);

    /* Turns a copy of a candidate into what it is after the move, or refuses it. Returns FALSE if
     * the move makes no sense for such a candidate. */
    gboolean (*offer)(const BallastJob *job, BallastCandidate *candidate);

    /* A move that has `prepare` is made before the statement is compiled, by the analyzer hook.
     * `check` returns NULL, or why the plan that came of such moves will not do for this one. */
    void (*prepare)(const BallastJob *job, const BallastCandidate *chosen,
                    const BallastReading *reading, const BallastBranch *branch,
                    BallastEdits *edits);
    const gchar *(*check)(const BallastTrial *trial);

    /* Adds what the pre-execution hook is to do. */
    void (*edit)(const BallastJob *job, const BallastCandidate *chosen, BallastEdits *edits);

    /* Adds the move's part to the account. It is called whether or not the move was chosen. */
    void (*tell)(BallastAccount *account);
} BallastMove;

#define BALLAST_DECLARE_MOVE(constant, file, name) extern const BallastMove ballast_move_##file;
BALLAST_MOVES(BALLAST_DECLARE_MOVE)

/* By BallastMoveId. */
extern const BallastMove *const ballast_moves[BALLAST_MOVE_UNKNOWN];

/* The moves that are made before the statement is compiled. */
BallastMoveSet ballast_moves_early(void);
/* The moves whose `use` is among `uses`. */
BallastMoveSet ballast_moves_using(BallastUses uses);

BallastMoveSet ballast_moves_off(const BallastSettings *settings);

/* Why the statement does not allow each of `moves`. `sinks` has the places of the insert's file
 * sinks in the plan, and is NULL before there is a plan. */
BallastRefusals ballast_moves_hinder(BallastMoveSet moves, const BallastReading *reading,
                                     const BallastBranch *branch, const GArray *sinks,
                                     const BallastSettings *settings);

/*
 * Why one of the sinks does not allow the move, or NULL. A value of the wrong type in Hive's plan
 * hinders every move; otherwise this is the first objection of the move's `hinder_sink`.
 */
const gchar *ballast_move_hinder_sinks(const BallastMove *self, const BallastReading *reading,
                                       const GPtrArray *sinks);

/* A `hinder`: NULL, or why the statement's tasks are not to load the kernel. */
const gchar *ballast_kernel_hinder(const BallastReading *reading, const BallastBranch *branch,
                                   const BallastSettings *settings);

/* NULL, or a sentence if a shuffle in the trial's plan would treat a value as the wrong type. */
const gchar *ballast_trial_check_types(const BallastTrial *self);

/*
 * The checks that every move made before compiling needs. Returns NULL, or why the trial's plan
 * will not do.
 */
const gchar *ballast_trial_check_alike(const BallastTrial *self);

/* Whether the statement has a SORT, ORDER or CLUSTER BY, other than `but`, outside a window. */
gboolean ballast_statement_sorts(const BallastSyntax *syntax, const BallastNode *but);
