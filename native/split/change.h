/* Estimates how much a DELETE or an UPDATE reads of each partition, from the metastore's counts. */
#pragma once

#include "estimate/facts.h"
#include "model/profile.h"

/* The request in `facts` must have its `pieces`, which name the partitions. */
BallastProfile *ballast_change_profile(BallastFacts *facts, GError **error);
