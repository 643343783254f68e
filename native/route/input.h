/* Limits on a BallastRouteInput. Its figures come from other people's statistics and settings,
 * so one that is out of range is clamped: it may cost balance, but never the process. */
#pragma once

#include "route.h"

/* The most cells that are listed, whatever `max_cells` allows. */
#define BALLAST_MAX_CELLS (1U << 20)
#define BALLAST_MAX_BYTES 1e30 /* keeps every sum finite */

static inline gdouble ballast_bytes_clamp(gdouble bytes)
{
    return bytes > 0 ? MIN(bytes, BALLAST_MAX_BYTES) : 0; /* NaN too becomes 0 */
}

static inline guint ballast_reducers_clamp(guint reducers)
{
    return CLAMP(reducers, 1, BALLAST_MAX_REDUCERS);
}
