/*
 * A weighing takes one insert through the planner, or one other statement through the advice rules,
 * and holds the result.
 */
#pragma once

#include "planner/verdict.h"
#include "read/describe.h"
#include "tape.h"

typedef struct {
    const BallastRequest *request;
    const BallastBranch *branch; /* NULL where there is no plan to read */
    BallastVerdict *verdict;     /* NULL if there is nothing to say */
    GPtrArray *remarks;          /* BallastRemark */
    gboolean decided;            /* `decision` holds a choice */
    BallastDecision decision;

    /* The rest is private. */
    BallastDescription *description;
    const BallastHost *hive;
    BallastHost asker;
    BallastTape tape;
    BallastHost host;
} BallastWeighing;

/* Takes `description`. `evidence` has the answers that are known, and gets the new ones. `hive` may
 * be NULL. */
BallastWeighing *ballast_weighing_new(BallastDescription *description, const BallastBranch *branch,
                                      json_object *evidence, const BallastHost *hive);
/* A weighing whose verdict is this error. It takes `description` too. */
BallastWeighing *ballast_weighing_new_failed(BallastDescription *description, const GError *error);
void ballast_weighing_free(BallastWeighing *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastWeighing, ballast_weighing_free)

#define ballast_weighing_at(list, i) ((BallastWeighing *)g_ptr_array_index(list, i))
