/* All that is concluded about one insert. Each step in this folder fills in its own part. */
#pragma once

#include "estimate/estimate.h"
#include "route/route.h"

/* How a plan's writers will fare. */
typedef struct {
    guint writers;   /* 0 when there is no prediction */
    gdouble *shares; /* of the rows, for each writer, largest first */
    gdouble files;
} BallastPrediction;

/* 0 leaves a limit alone. */
typedef struct {
    gdouble partitions;
    gdouble partitions_per_node;
    gdouble files;
} BallastRaises;

typedef struct {
    const BallastRequest *request;
    BallastFacts *facts;
    BallastEstimate estimate;

    const gchar *cause; /* static; docs/log.md lists them */
    gchar *reason;
    gboolean worthwhile; /* the plan should change: be routed, or be reshaped while compiling */
    gboolean unsorts;    /* the change is to take the sorted shuffle away */
    gdouble gain;        /* the job's predicted time without the change, over that with it; or 0 */

    BallastPrediction stock;
    BallastPrediction routed;
    BallastRouting *routing; /* over the parts of the profile, in their order */
    gboolean spread;         /* the routing was free to cut a partition */

    BallastRaises raises;
    gdouble writer_limit; /* the per-node limit for a changed plan's writers; 0 for the session's */
    gchar *runaway;       /* NULL, or which key makes more partitions than the ceiling */
} BallastDecision;

void ballast_decision_clear(BallastDecision *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastDecision, ballast_decision_clear)

void ballast_decision_conclude(BallastDecision *self, gboolean worthwhile, const gchar *cause,
                               const gchar *format, ...) G_GNUC_PRINTF(4, 5);

/* Whether the statement may be changed at all: not in advise mode, nor under EXPLAIN. */
gboolean ballast_decision_may_act(const BallastDecision *self);

/* Whether tasks will follow `routing`, or would if Ballast might act. */
static inline gboolean ballast_decision_routes(const BallastDecision *self)
{
    return self->worthwhile && self->routing && self->estimate.profile &&
           !self->request->compiling && !self->request->no_route;
}

/* The files that Hive's merging job would remove, if they are too few to run it for; or else 0. */
gdouble ballast_decision_unmerged_files(const BallastDecision *self);

/* The bytes that will be written, in bytes of input. */
gdouble ballast_decision_bytes(const BallastDecision *self);

/* The limits that go up, as an object from Hive's name to the new value. */
json_object *ballast_decision_new_limits(const BallastDecision *self);

/* "advertiser=acme" for a part of the profile, with no value when values are private. */
gchar *ballast_decision_name_part(const BallastDecision *self, guint part);
