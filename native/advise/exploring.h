/*
 * What the two rules on TABLESAMPLE share: recognising an exploring query, which only wants a look
 * at some rows.
 */
#pragma once

#include "advice.h"

/* The largest scan of a query that wants only some rows, any rows, and yet reads them all; or
 * NULL. `why` says how the query shows that. */
const BallastScan *ballast_exploring_find(const BallastAdvice *self, const gchar **why);

/* Whether the scan's table has buckets to sample by. */
gboolean ballast_exploring_has_buckets(const BallastScan *scan);
