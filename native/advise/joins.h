/* What the buckets of two tables mean for their join. */
#pragma once

#include "advice.h"

/* Whether both tables are bucketed on the same keys of the join. */
gboolean ballast_join_is_on_buckets(const BallastJoin *self);

/* Whether equal keys are in corresponding buckets: they have one type and one hash function. */
gboolean ballast_join_hashes_alike(const BallastJoin *self);

/* The greatest common divisor of the two bucket counts. */
guint ballast_join_common_buckets(const BallastJoin *self);
