/* A candidate is one whole way to run an insert. Hive's own plan is one, and each move makes
 * another from one that there is already. */
#pragma once

#include "job.h"

#define BALLAST_SETS_MERGE_OFF                                                                     \
    "more files could set off Hive's job that merges small files, which writes their rows again"

/* The parts of a run whose times can be told apart afterwards. */
typedef enum {
    BALLAST_PHASE_FEED,  /* the stages before the shuffle, or mappers that write */
    BALLAST_PHASE_WRITE, /* the reducers that write */
    BALLAST_PHASE_MERGE,
    BALLAST_PHASE_REST, /* compiling, starting and loading */
    BALLAST_PHASES,
} BallastPhase;

typedef struct BallastCandidate {
    const struct BallastCandidate *from; /* the one without its last move, or without those that
                                            keep the files; NULL for Hive's own */
    gboolean keeps_files; /* it differs from that one only by moves that keep the files */

    /* What a move may change. */
    json_object *moves; /* their names, in the order that they are made */
    BallastPlan plan;
    guint writers;
    gdouble *shares;         /* of the rows, for each writer, largest first */
    gdouble written_files;   /* before any merge */
    BallastRouting *routing; /* or NULL; over the parts of the profile after the `laned` */
    gboolean spread;         /* the routing was free to cut a partition */
    gboolean cuts_rows;      /* its feeders are too few to go whole to a partition's pieces */
    guint laned;             /* the first parts of the profile, which feeders write themselves */
    gdouble lane_share;      /* of the rows; a guess if there is no profile */
    gdouble lane_files;      /* those of `written_files` that feeders write */
    gboolean adds_files;     /* a partition may get several, where the shuffle gives it one */
    gboolean blocks;         /* the shuffle carries them */
    gboolean sketches;       /* the kernel gathers the column statistics */
    gboolean batches;        /* the writers get whole batches, each for one file */
    gboolean bulk_calls;     /* one call to the metastore loads many partitions */
    gboolean merges;         /* Hive's job that merges small files follows */
    gboolean reshuffled;     /* other tasks than Hive's own choice write the rows */
    gdouble file_limit;      /* the least that hive.exec.max.created.files must be; or 0 */
    gdouble doubt;           /* seconds that it must gain, beyond what every candidate must */
    gboolean wanted;         /* the settings ask for it, so it need beat only Hive's own plan */
    json_object *notes;      /* what its moves want to recall, each under its name */

    gchar *refused;     /* NULL, or why it may not run */
    const gchar *cause; /* static: the log's word for that, or NULL if it is not worth telling */
    gboolean barred;    /* a move refused it, and not for want of evidence */

    /* What price.c finds. */
    gdouble terms[BALLAST_PHASES][BALLAST_COSTS]; /* seconds, with factors of 1 */
    gdouble seconds;
    gdouble task_seconds;
    gdouble work_seconds;  /* less what every candidate takes */
    gdouble write_seconds; /* the stage that writes the table */
    gdouble files;         /* that the table gets */
    gboolean gains;        /* on Hive's own plan, beyond doubt, were it not refused */
} BallastCandidate;

BallastCandidate *ballast_candidate_new(const BallastPlan *plan);
/* A copy, refused if that is, with one more move. */
BallastCandidate *ballast_candidate_derive(const BallastCandidate *from, const gchar *move);
void ballast_candidate_free(BallastCandidate *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastCandidate, ballast_candidate_free)

gboolean ballast_candidate_has(const BallastCandidate *self, const gchar *move);
#define ballast_candidate_is_own(self) (ballast_json_length((self)->moves) == 0)

/* Whether Tez, which counts reducers by the shuffle's bytes, may run fewer than for Hive's rows. */
#define ballast_candidate_may_regroup(self) ((self)->blocks && (self)->plan.most_reducers > 0)

/* The first refusal stands. */
void ballast_candidate_refuse(BallastCandidate *self, const gchar *cause, const gchar *format, ...)
    G_GNUC_PRINTF(3, 4);

/* `loads` is NULL for even writers, and otherwise adds up to `total`. */
void ballast_candidate_set_writers(BallastCandidate *self, guint writers, const gdouble *loads,
                                   gdouble total);
/* Takes the routing. */
void ballast_candidate_set_routing(BallastCandidate *self, BallastRouting *routing);

/* "sort, route", or "Hive's own plan". */
gchar *ballast_candidate_name(const BallastCandidate *self);
