/*
 * A job is what one insert has to write, whichever candidate runs it: the request, with the
 * estimate of its rows.
 */
#pragma once

#include "estimate/estimate.h"
#include "route/route.h"

typedef struct {
    const BallastRequest *request;
    BallastFacts *facts;
    BallastFactors costs;
    BallastEstimate estimate;
    gchar *runaway; /* NULL, or a sentence on the key that passes ballast.max.partitions */

    /*
     * The estimate in the form that the router takes. `reducers` and `spread` are left for each
     * candidate to fill in. Without a profile, the partitions are taken to be equal.
     */
    BallastRouteInput load;
    gdouble partitions; /* all of them, whether or not `load` lists them */
    gdouble left_out;   /* the share of the rows that goes to lanes: see ballast_job_tail() */
} BallastJob;

void ballast_job_init(BallastJob *self, const BallastRequest *request, const BallastHost *host);
void ballast_job_clear(BallastJob *self);

/* Fills in the estimate. With `count_only`, it finds out no more than Hive's limits need. */
gboolean ballast_job_estimate(BallastJob *self, gboolean count_only, GError **error);

/*
 * The tail of a job: what is left to shuffle once the `parts` largest partitions, with `share` of
 * the rows, have gone to lanes. The result borrows from `self`, and must not be cleared.
 */
BallastJob ballast_job_tail(const BallastJob *self, guint parts, gdouble share);

/* Sizes in bytes of plain text: of what is read, of what is written, and of the largest cell. */
gdouble ballast_job_read_bytes(const BallastJob *self);
gdouble ballast_job_bytes(const BallastJob *self);
gdouble ballast_job_largest_cell(const BallastJob *self);

/*
 * An upper estimate of the bytes written, for judging memory. Today's filter may keep more than the
 * last run's did, and the columns that are read may be the long ones.
 */
gdouble ballast_job_most_bytes(const BallastJob *self);

/* "advertiser=acme" for a part of the profile, with no value when values are private. */
gchar *ballast_job_name_part(const BallastJob *self, guint part);
