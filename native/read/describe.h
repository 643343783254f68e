/* Turns a reading into the facts that the planner and the advice rules work from. */
#pragma once

#include "model/advice-facts.h"
#include "reading.h"

/* It borrows from the reading. */
typedef struct {
    BallastRequest *request;
    GStrv reads;                /* the statement's tables and views, each as db.name */
    BallastAdviceFacts *advice; /* NULL where the rules need none */
    const gchar *left; /* NULL, or how the table is written in a way that no other writers serve */
} BallastDescription;

/* Takes the request. */
BallastDescription *ballast_description_new(BallastRequest *request);
void ballast_description_free(BallastDescription *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastDescription, ballast_description_free)

/* Of one insert, perhaps with what split plans and advice need. */
BallastDescription *ballast_describe_insert(const BallastReading *reading,
                                            const BallastSettings *settings,
                                            const BallastBranch *branch, gboolean splits,
                                            gboolean advises);

/* Of a statement with no dynamic-partition insert, or one that is yet to be compiled. NULL if there
 * is nothing to comment on. */
BallastDescription *ballast_describe_other(const BallastReading *reading,
                                           const BallastSettings *settings, gboolean splits);

/* Of a table that the statement writes besides those. It is `left`. */
BallastDescription *ballast_describe_left(const BallastReading *reading,
                                          const BallastSettings *settings, const gchar *label);

/* What the host needs to evaluate or to sample one of an insert's sources, added to a question. */
void ballast_describe_origin(json_object *question, const BallastOrigin *origin, gboolean sample);
