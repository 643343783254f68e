/* Follows an insert's keys up to the table scans. It serves the estimate alone: a wrong trace costs
 * speed, never rows. */
#pragma once

#include "origin.h"

/* A new list with a BallastOrigin for each branch of a union, or none if some branch cannot be
 * followed. The keys are `count` of the columns that the file `sinks` get, from `first` on. */
GPtrArray *ballast_trace_keys(const BallastGraph *graph, const GPtrArray *sinks, guint first,
                              guint count);
