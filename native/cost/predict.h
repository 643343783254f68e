/*
 * Predicts how Hive and Tez will run a plan on the estimated rows: its tasks, its files and their
 * memory.
 */
#pragma once

#include "candidate.h"

/*
 * The slots that plans are priced on, or 0 for no limit. A user who fixes the reducer count is
 * taken to know that they can all run at once.
 */
gdouble ballast_predict_slots(const BallastRequest *request);
/*
 * The slots for the reducers that insert rows. In an UPDATE, the tasks that delete the old rows
 * take some, but at most half.
 */
gdouble ballast_predict_writer_slots(const BallastRequest *request);

/* How many mappers Tez makes when it has `slots`; 0 means no limit. */
gdouble ballast_predict_mappers(const BallastRequest *request, gdouble slots);

/* How many tasks write the table in `plan`, and how many feed its sorted shuffle. */
guint ballast_predict_writers(const BallastRequest *request, const BallastPlan *plan);
guint ballast_predict_feeders(const BallastRequest *request, const BallastPlan *plan);

/* The best count of reducers for a sorted shuffle, unless the user has fixed one. */
guint ballast_predict_reducers(const BallastJob *job, const BallastPlan *plan, gboolean spread);

/* Whether every key is computed from the source's own partition keys. */
gboolean ballast_predict_follows_source(const BallastRequest *request);

/* Whether whole partitions go to reducers by a hash of their key. */
gboolean ballast_plan_hashes_keys(const BallastPlan *plan);

/* How many files one writer holds open at once, in a plan that does not hash keys to reducers. */
gdouble ballast_predict_open_files(const BallastJob *job, const BallastPlan *plan);

/* The memory that one writer needs for `open` files, with `bytes` of input between them. */
gdouble ballast_predict_writer_memory(const BallastRequest *request, gdouble open, gdouble bytes);

/* Sets the candidate's writers and files as Hive would run its plan, with no routing. */
void ballast_predict_unrouted(const BallastJob *job, BallastCandidate *candidate);

gdouble ballast_predict_load_millis(const BallastJob *job, gdouble partitions, gdouble files);

/* The most bytes of rows that a feeder holds back at once, to pack them into blocks. */
gdouble ballast_predict_span_bytes(const BallastRequest *request);

/*
 * Whether the move `load` may enlarge Hive's thread pools for loading partitions and moving files.
 * It may not if someone has made either pool smaller, or on an object store, which has few
 * connections. Nor may it where each thread deletes a partition's old files before it moves the new
 * ones in: with more threads, a cancel would leave more partitions empty.
 */
gboolean ballast_predict_sizes_pools(const BallastRequest *request);
