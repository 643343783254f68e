/*
 * The kinds of work that the cost function prices, and a factor for each. With shuffle=2, for
 * example, a shuffle costs twice what cost/costs.h says. A factor is 1 until ballast.costs, or a
 * fit to the cluster's own runs, changes it.
 */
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

/* The parts of a run whose times can be told apart afterwards. */
typedef enum {
    BALLAST_PHASE_FEED,  /* the stages before the shuffle, or mappers that write */
    BALLAST_PHASE_WRITE, /* the reducers that write */
    BALLAST_PHASE_MERGE,
    BALLAST_PHASE_REST, /* compiling, starting and loading */
    BALLAST_PHASES,
} BallastPhase;

/* The seconds that each kind of work is priced at in each phase, with factors of 1. */
typedef struct {
    gdouble of[BALLAST_PHASES][BALLAST_COSTS];
} BallastTerms;

/*
 * A lesson is one finished run as cost/fit.c learns from it: the price of each phase, beside the
 * seconds that it took.
 */
typedef struct {
    const gchar *statement; /* which statement ran, or NULL; borrowed */
    BallastTerms terms;
    gboolean measured[BALLAST_PHASES];
    gdouble seconds[BALLAST_PHASES];
} BallastLesson;

#define BALLAST_MOST_FACTOR 100.0 /* the largest factor; the smallest is its inverse */

typedef struct {
    gdouble of[BALLAST_COSTS];
} BallastFactors;

/* The name of each BallastCost in ballast.costs, and then NULL. */
extern const gchar *const ballast_cost_names[BALLAST_COSTS + 1];
