/* Turns a reading into the facts that the planner and the advice rules work from. */
#pragma once

#include "model/advice-facts.h"
#include "reading.h"

/* The facts of one insert, or of a statement. They borrow from the reading. */
typedef struct {
    BallastRequest *request;
    GStrv reads;                /* the statement's tables and views, each as db.name */
    BallastAdviceFacts *advice; /* NULL where the rules need none */
    const gchar *left;          /* NULL, or why Ballast leaves the table to Hive's own writers */
} BallastDescription;

/* Takes the request. */
BallastDescription *ballast_description_new(BallastRequest *request);
void ballast_description_free(BallastDescription *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastDescription, ballast_description_free)

/* Describes one insert. `splits` and `advises` add what split plans and advice need. */
BallastDescription *ballast_describe_insert(const BallastReading *reading,
                                            const BallastSettings *settings,
                                            const BallastBranch *branch, gboolean splits,
                                            gboolean advises);

/* Describes a statement that has no dynamic-partition insert, or that is yet to be compiled. NULL
 * if there is nothing to comment on. */
BallastDescription *ballast_describe_other(const BallastReading *reading,
                                           const BallastSettings *settings, gboolean splits);

/* Describes a table that the statement writes besides its dynamic-partition inserts. The result has
 * `left` set. */
BallastDescription *ballast_describe_left(const BallastReading *reading,
                                          const BallastSettings *settings, const gchar *label);

/* Adds to `question` what the host needs to evaluate or to sample one of an insert's sources. */
void ballast_describe_origin(json_object *question, const BallastOrigin *origin, gboolean sample);
