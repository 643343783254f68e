/* One run of a statement, as far as later ones are decided by it. docs/architecture.md explains the
 * fields. */
#pragma once

#include "model/moves.h"

/* A number that is unknown is 0. */
typedef struct {
    /* What is known when it starts. The two digests are lent, and may be NULL. */
    const gchar *setup;
    const gchar *options;
    BallastMoveSet moves;
    gdouble bytes;
    gboolean dated; /* `date` may be stored */
    gdouble date;
    gdouble gain;
    gdouble stock_seconds;
    gdouble settled;
    gboolean tempted;
    gboolean needed;
    gboolean control;

    /* What its end adds. */
    gdouble time;
    gdouble number;
    gboolean measured; /* the next seven members are set */
    gdouble seconds;
    gdouble job_seconds;
    gdouble task_seconds;
    gdouble hook_seconds;
    gdouble rows;
    gdouble files;
    gdouble hottest;
    gboolean failed;
    gboolean blameless;
    gboolean outgrew; /* it passed the per-node limit, or might have without a raise */
} BallastRun;

#define ballast_run_at(runs, i) ((const BallastRun *)g_ptr_array_index(runs, i))
