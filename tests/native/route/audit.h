/* What the routing suites share. */
#pragma once

#include "route/route.h"
#include "suite.h"

#define FILE_COST 65536.0

/* Spread where it can be, with no file cost and no size cap. Borrows `bytes`. */
BallastRouteInput input_of(const gdouble *bytes, guint partitions, guint buckets, guint reducers);

/* These two add up to `total`, largest first. Free with g_free(). */
gdouble *zipf_new(guint partitions, gdouble exponent, gdouble total);
gdouble *one_hot_new(guint partitions, gdouble hot_fraction, gdouble total);

guint pieces_of(const BallastRouting *routing, guint partition);

/* ballast_route(), with the promises of route.h checked against a recount of the pieces. */
BallastRouting *route_audited(const BallastRouteInput *input);
