/* The kinds of work in the cost function. Each has a factor on its constants, which is 1 until
 * ballast.costs or the cluster's own runs say otherwise. */
#pragma once

#include <glib.h>

typedef enum {
    BALLAST_COST_START,
    BALLAST_COST_LOAD,
    BALLAST_COST_READ, /* from here on, the work is done by tasks */
    BALLAST_COST_SHUFFLE,
    BALLAST_COST_WRITE,
    BALLAST_COST_MERGE,
    BALLAST_COSTS,
} BallastCost;

#define BALLAST_MOST_FACTOR 100.0 /* and its inverse is the least */

typedef struct {
    gdouble of[BALLAST_COSTS];
} BallastFactors;

/* It ends with NULL. */
extern const gchar *const ballast_cost_names[BALLAST_COSTS + 1];
