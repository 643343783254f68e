/* One insert on its way through the planner, or one other statement through the advice rules. */
#pragma once

#include "planner/decision.h"
#include "tape.h"

typedef struct {
    json_object *facts;          /* as model/request.h parses them */
    const BallastBranch *branch; /* NULL where there is no plan to read */
    json_object *account;        /* NULL if there is nothing to say */
    gboolean decided;            /* `decision` holds a choice */
    BallastDecision decision;

    /* The rest is private. */
    BallastRequest *request;
    const BallastHost *hive;
    BallastHost asker;
    BallastTape tape;
    BallastHost host;
} BallastWeighing;

/* Takes `facts`. `evidence` has the answers that are known, and gets the new ones. `hive` may be
 * NULL. */
BallastWeighing *ballast_weighing_new(json_object *facts, const BallastBranch *branch,
                                      json_object *evidence, const BallastHost *hive);
void ballast_weighing_free(BallastWeighing *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastWeighing, ballast_weighing_free)

/* Within the memo of a statement, the evidence for these facts. It is empty unless their sources
 * are those that it was gathered for. */
json_object *ballast_memo_evidence(json_object *memo, json_object *facts, guint place);

/* The object under a key, which is added if there is none. */
json_object *ballast_memo_part(json_object *parent, const gchar *key);

/* A new object with each move that the statement does not allow, and why: those that are made
 * before compilation, or the others. `insert` is that of its facts, if there is a plan. */
json_object *ballast_moves_hinder(const BallastReading *reading, const BallastBranch *branch,
                                  json_object *insert, const BallastSettings *settings,
                                  gboolean early);
