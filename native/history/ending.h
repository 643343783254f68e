/* A statement that has just ended or failed: what was expected of it, and what Hive measured. */
#pragma once

#include "load.h"
#include "model/result.h"
#include "run.h"

/* One vertex of its job. Its `start` is in seconds after the pre-execution hook. */
typedef struct {
    const gchar *name;
    gdouble start;
    gdouble seconds;
} BallastVertexTime;

/* What to look at once an insert has run. */
typedef struct {
    gboolean remembered; /* its partitions go into the history, as entry `load` of `loads` */
    guint load;
    guint keys;       /* how many dynamic keys it has */
    gboolean roomy;   /* its limits were raised because an earlier run outgrew them */
    gdouble capacity; /* the partitions that it could write without that raise */
} BallastWatch;

typedef struct {
    const gchar *table;
    BallastWatch watch;
    BallastResult result; /* the first insert's has the whole statement's seconds */
    GArray *written;      /* BallastWrittenPartition */
    BallastPastLoad load; /* from ballast_ending_complete() */
} BallastEndedInsert;

typedef struct {
    /*
     * The run as it was known at its start, plus whether it `failed`. If it did not, it also has
     * `seconds`, `hook_seconds` and `task_seconds`.
     */
    BallastRun run;
    GArray *inserts;  /* BallastEndedInsert; there is at least one, unless it failed */
    GArray *vertices; /* BallastVertexTime */

    /* These two are for a failure. */
    gboolean
        overflowed; /* a task passed the limit on its partitions, as Ballast foresaw it might */
    gboolean users_fault; /* every plan would have met the error */

    /* These are copied from the run's BallastOutlook, and protocol/outlook.h explains them. */
    BallastMoveSet advised;
    gdouble other_seconds;
    gdouble task_gain;
    gdouble waste_share;
    const gchar *writer;
} BallastEnding;

#define ballast_ending_insert(self, i) (&g_array_index((self)->inserts, BallastEndedInsert, i))

/* An ending with no insert and no vertex yet. */
BallastEnding ballast_ending_new(void);
void ballast_ending_clear(BallastEnding *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastEnding, ballast_ending_clear)

/* Fills in the rest of the `run`, and the `load` of each insert that is remembered. */
void ballast_ending_complete(BallastEnding *self);

/* Gives the lesson the seconds of each phase. FALSE if the job's vertices were not timed. */
gboolean ballast_ending_time_phases(const BallastEnding *self, BallastLesson *lesson);
