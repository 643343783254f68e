/* What a plan's tasks will do with the estimated rows. */
#pragma once

#include "candidate.h"

/* The slots that plans are judged on; 0 for as many as they want. A user who fixes the reducer
 * count is taken to know that they can all run. */
gdouble ballast_predict_slots(const BallastRequest *request);
/* Those that an UPDATE's deletes leave to the reducers that insert: at least half. */
gdouble ballast_predict_writer_slots(const BallastRequest *request);

/* On so many slots, or on any number for 0. */
gdouble ballast_predict_mappers(const BallastRequest *request, gdouble slots);

/* The tasks that write the table in `plan`, and those that feed its sorted shuffle. */
guint ballast_predict_writers(const BallastRequest *request, const BallastPlan *plan);
guint ballast_predict_feeders(const BallastRequest *request, const BallastPlan *plan);

/* The best count of reducers for a sorted shuffle, unless the user has fixed one. */
guint ballast_predict_reducers(const BallastJob *job, const BallastPlan *plan, gboolean spread);

/* Whether every key is computed from the source's own partition keys. */
gboolean ballast_predict_follows_source(const BallastRequest *request);

/* Whether whole partitions go to reducers by a hash of their key. */
gboolean ballast_plan_hashes_keys(const BallastPlan *plan);

/* How many files one writer holds open at once, in a plan that does not. */
gdouble ballast_predict_open_files(const BallastJob *job, const BallastPlan *plan);

/* What one writer needs for `open` files, with `bytes` of input between them. */
gdouble ballast_predict_writer_memory(const BallastRequest *request, gdouble open, gdouble bytes);

/* Sets the candidate's writers and files as Hive would run its plan, with no routing. */
void ballast_predict_unrouted(const BallastJob *job, BallastCandidate *candidate);

gdouble ballast_predict_load_millis(const BallastJob *job, gdouble partitions, gdouble files);

/* The most that a feeder's span of rows takes, where the shuffle carries blocks. */
gdouble ballast_predict_span_bytes(const BallastRequest *request);

/* Whether the move `load` may enlarge Hive's pools: not if someone has made either smaller, nor
 * on an object store, whose connections are few. Nor where each loader deletes old files before it
 * moves in the new: a cancel would then leave more partitions empty. */
gboolean ballast_predict_sizes_pools(const BallastRequest *request);
