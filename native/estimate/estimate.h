/* Finds the best profile of an insert for the least work. */
#pragma once

#include "facts.h"
#include "model/profile.h"

typedef struct {
    BallastProfile *profile; /* NULL when no evidence is good enough to route by */
    BallastCount count;      /* of partitions; may be known without a profile */
    gdouble bound;           /* on the count, by current statistics alone; or INFINITY */
    gdouble reach;           /* the count that limits must allow for; or INFINITY */
    gdouble most_bytes;      /* the most that a LIMIT or a sampled filter leaves to write; or 0 */
    gboolean from_columns;   /* column statistics had a part in `count` */
    gboolean recalled;       /* the profile is the last run's, and today's rows were not seen */
    gchar *lacking;          /* without a profile: what was missing, and what would help */
} BallastEstimate;

void ballast_estimate_clear(BallastEstimate *self);

/*
 * Fills in `self`. With `count_only`, it stops as soon as it knows whether the count of partitions
 * is within Hive's limits.
 */
gboolean ballast_estimate(BallastFacts *facts, gboolean count_only, BallastEstimate *self,
                          GError **error);
