/* The statement's joins of two tables. */
#pragma once

#include "advice.h"

typedef struct {
    json_object *sides[2];
    json_object *scans[2];
} BallastJoin;

/* FALSE unless both tables are bucketed on the same keys of the join. */
gboolean ballast_join_read_bucketed(BallastJoin *self, const BallastAdvice *advice,
                                    json_object *join);

/* Whether equal keys are in corresponding buckets: they have one type and one hash function. */
gboolean ballast_join_hashes_alike(const BallastJoin *self);

/* The greatest common divisor of the two bucket counts. */
guint ballast_join_common_buckets(const BallastJoin *self);
