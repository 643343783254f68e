/*
 * The guard keeps a statement from staying slower with a move than without. It has no state of its
 * own: every server draws the same conclusions from the same runs.
 *
 * Two slow runs may only mean a busy cluster. So they lead to a control run, which uses Hive's own
 * plan, and a move is dropped only if that run is clearly faster.
 */
#pragma once

#include "past.h"

typedef enum {
    BALLAST_GUARD_NONE,
    BALLAST_GUARD_DROPPED, /* the `moves` are not made again until the data changes */
    BALLAST_GUARD_CONTROL, /* today's run has no move, to be compared with the plan `moves` */
    BALLAST_GUARD_FAILED,  /* today's run has no move, since that plan has just failed */
} BallastGuardAction;

/* What the guard did. */
typedef struct {
    BallastGuardAction action;
    BallastMoveSet moves;
    gchar *reason; /* NULL where it did nothing */
} BallastGuard;

void ballast_guard_clear(BallastGuard *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastGuard, ballast_guard_clear)

typedef struct {
    BallastMoveSet moves;
    gchar *reasons[BALLAST_MOVE_UNKNOWN]; /* for those moves, and NULL for the others */
} BallastDrops;

void ballast_guard_find_drops(const BallastPast *past, BallastDrops *drops);
void ballast_drops_clear(BallastDrops *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastDrops, ballast_drops_clear)

/* The dropped moves as one action, leaving out those in `told`, which were reported before. */
BallastGuard ballast_drops_tell(const BallastDrops *self, BallastMoveSet told);

/*
 * Whether today's run must use Hive's own plan, as a control run or after a failure; this is called
 * a hold. With `measures`, the admin wants one control run of every statement.
 */
BallastGuard ballast_guard_find_hold(const BallastPast *past, const BallastDrops *drops,
                                     gboolean measures);
