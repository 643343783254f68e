/* The moves' numbers and names, and sets of moves. What each move does is in moves/. */
#pragma once

#include <glib.h>

/* Each line has a move's constant, the `ballast_move_FILE` that moves/ defines, and its name in the
 * log and in the settings. A move is offered every candidate that those before it have made. */
// clang-format off
#define BALLAST_MOVES(MOVE) \
    MOVE(SPLIT, split, "split") \
    MOVE(SORT, sort, "sort") \
    MOVE(LANES, lanes, "lanes") \
    MOVE(ROUTE, route, "route") \
    MOVE(SKIP_MERGE, skip_merge, "skip-merge") \
    MOVE(BLOCKS, blocks, "blocks") \
    MOVE(STATISTICS, statistics, "statistics") \
    MOVE(BATCH, batch, "batch") \
    MOVE(LOAD, load, "load")
// clang-format on

#define BALLAST_NUMBER_MOVE(constant, file, name) BALLAST_MOVE_##constant,
typedef enum {
    BALLAST_MOVES(BALLAST_NUMBER_MOVE)
    /* Stands for a move of another release, which a stored run or a saved request may name. */
    BALLAST_MOVE_UNKNOWN,
} BallastMoveId;

/* A set of moves, with a bit for each. The empty set is Hive's own plan. */
typedef guint32 BallastMoveSet;
G_STATIC_ASSERT(BALLAST_MOVE_UNKNOWN < 32);

#define ballast_moves_only(id) ((BallastMoveSet)1 << (id))
#define ballast_moves_have(set, id) (((set)&ballast_moves_only(id)) != 0)
#define BALLAST_ALL_MOVES (ballast_moves_only(BALLAST_MOVE_UNKNOWN) - 1)

/* A loop over the known moves of a set, in their order. */
#define BALLAST_EACH_MOVE(id, set)                                                                 \
    for (BallastMoveId id = ballast_moves_next(set, 0); (id) < BALLAST_MOVE_UNKNOWN;               \
         (id) = ballast_moves_next(set, (id) + 1))

/* The set's first move from `from` on, or BALLAST_MOVE_UNKNOWN. */
BallastMoveId ballast_moves_next(BallastMoveSet set, guint from);

const gchar *ballast_move_name(BallastMoveId id);
BallastMoveId ballast_move_named(const gchar *name);

/* The names of the set's known moves, as a new vector. */
GStrv ballast_moves_list(BallastMoveSet set);
/* New text: "sort, route", or "Hive's own plan". */
gchar *ballast_moves_name(BallastMoveSet set);

/* Returns NULL if all of `names` are moves, or else a new sentence about the first that is not. */
gchar *ballast_moves_check_names(GStrv names);

/* For each move, why it may not be made, or NULL if it may. The texts are borrowed. */
typedef struct {
    const gchar *of[BALLAST_MOVE_UNKNOWN];
} BallastRefusals;

/* Copies the refusals of `more` into `self`. Where both refuse a move, `self` keeps its reason. */
void ballast_refusals_add(BallastRefusals *self, const BallastRefusals *more);
BallastMoveSet ballast_refusals_moves(const BallastRefusals *self);
