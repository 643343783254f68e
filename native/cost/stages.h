/* The stages that an insert's rows pass through, in order. A move changes some of them, and each
 * prices itself, in a file of stages/. Left empty, a stage is as Hive runs it. */
#pragma once

#include "job.h"

/* The tasks that read the rows, and send them on. */
typedef struct {
    gboolean gated;     /* a gate looks for heavy partitions, which get lanes */
    guint lanes;        /* how many of the profile's largest partitions should get one */
    gdouble lane_share; /* the lanes' share of the rows; a guess if `lanes` is 0 */
    gdouble lane_files; /* how many of the write stage's files the lanes write */
} BallastFeedStage;

#define ballast_feed_guesses(self) ((self)->lane_share > 0 && (self)->lanes == 0)
/* The part of the job that the lanes leave to the shuffle: see ballast_job_tail(). */
#define ballast_feed_tail(self, job) ballast_job_tail(job, (self)->lanes, (self)->lane_share)

/* The shuffle to the writers, if the plan has one. */
typedef struct {
    gboolean added;          /* Ballast adds the sorted shuffle; Hive's own plan has none */
    gboolean reshuffled;     /* rows go to other tasks than in Hive's own plan */
    BallastSplitPlan *split; /* or NULL; each of its ranges has a shuffle of its own */
    BallastRouting *routing; /* or NULL; it covers the partitions that have no lane */
    gboolean spread;         /* the routing was free to cut a partition */
    gboolean cuts_rows;      /* too few feeders to give each piece whole ones */
    gboolean even;           /* the partitions are even, so routing only undoes an unlucky hash */
    gboolean blocks;         /* the shuffle carries blocks, not single rows */
} BallastExchangeStage;

typedef struct {
    guint writers;
    gdouble *shares;        /* of the rows, for each writer, largest first */
    gdouble files;          /* before any merge */
    gboolean adds_files;    /* a partition may get several files, where Hive's shuffle gives one */
    gdouble file_limit;     /* the least that hive.exec.max.created.files must be; or 0 */
    gboolean takes_batches; /* the writers get whole batches of rows */
    gboolean in_runs;       /* a batch's neighbouring rows go to the same file */
} BallastWriteStage;

/* Column statistics, which a branch of the plan gathers beside the writers. */
typedef struct {
    gboolean sketches; /* the kernel gathers them */
} BallastStatisticsStage;

/* All that follows the job: merging small files, moving files and registering partitions. */
typedef struct {
    gboolean skips_merge;
    gboolean bulk_calls; /* one call to the metastore loads many partitions */
} BallastLoadStage;

/* Each NAME is a member of a candidate, and the `ballast_price_NAME` of stages/NAME.c. */
// clang-format off
#define BALLAST_STAGES(STAGE) \
    STAGE(feed) \
    STAGE(exchange) \
    STAGE(write) \
    STAGE(statistics) \
    STAGE(load)
// clang-format on
