/* What a plan's writers will do with the estimated rows. */
#pragma once

#include "decision.h"

/* The routing's view of the estimate. Without a profile, the partitions are taken to be equal. */
typedef struct {
    BallastRouteInput input; /* the caller sets `reducers` and `spread` */
    gdouble total;           /* bytes */
    gdouble partitions;      /* listed or not */
} BallastLoad;

void ballast_load_init(BallastLoad *self, const BallastDecision *decision);
void ballast_load_clear(BallastLoad *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastLoad, ballast_load_clear)

/* Fills in decision->stock. */
void ballast_predict_stock(BallastDecision *decision, const BallastLoad *load);

/* Fills in decision->routed from decision->routing. */
void ballast_predict_routed(BallastDecision *decision, const BallastLoad *load);

/* The tasks that write the table in `plan`. */
guint ballast_predict_writers(const BallastRequest *request, const BallastPlan *plan);

/* The tasks that feed the sorted shuffle. */
guint ballast_predict_feeders(const BallastRequest *request);

/* Whether every key is computed from the source's own partition keys. */
gboolean ballast_predict_follows_source(const BallastRequest *request);

/* What one writer needs for `open` files, with `bytes` of input between them. */
gdouble ballast_predict_writer_memory(const BallastRequest *request, gdouble open, gdouble bytes);

/* How many of `partitions` one writer holds open at once, in a plan that does not sort by them. */
gdouble ballast_predict_open_files(const BallastDecision *decision, gdouble partitions);

/* The write stage's time on `slots` (0 for as many as it wants), in bytes of input. */
gdouble ballast_predict_time(const BallastPrediction *prediction, const BallastLoad *load,
                             gdouble slots);

/* The slots that plans are judged on; 0 for as many as they want. A user who fixes the reducer
 * count is taken to know that they can all run. */
gdouble ballast_predict_slots(const BallastRequest *request);

/* The whole job's time in the same unit, on those slots. */
gdouble ballast_predict_job(const BallastRequest *request, BallastShape shape,
                            const BallastPrediction *writers, const BallastLoad *load);

gdouble ballast_predict_load_millis(const BallastRequest *request, gdouble partitions,
                                    gdouble files);
