/* The decision log's records, as docs/log.md gives them. Each function returns a new object. */
#pragma once

#include "base/json.h"
#include "planner/verdict.h"

#define BALLAST_LOG_VERSION 1

/* One of a reply's `decisions`: the `record`, and the plain `lines`. */
json_object *ballast_record_write(const BallastVerdict *verdict, const GPtrArray *remarks);

/* One of a reply's `audits`: what the post-execution hook logs beside what happened. */
json_object *ballast_record_write_audit(const BallastVerdict *verdict);

/* An audit's `predicted`: the figures that are expected of the candidate `runs`. */
json_object *ballast_record_write_prediction(const BallastJob *job, const BallastCandidate *runs);
