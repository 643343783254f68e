/* Follows an insert's partition keys up to the table scans. Only the estimate uses the result, so a
 * wrong trace can cost speed, but never rows. */
#pragma once

#include "origin.h"

/* A new list with a BallastOrigin for each scan that the rows come from: one, or one for each
 * branch of a union. It is empty if some branch cannot be followed. The keys are `count` of the
 * columns that the file `sinks` get, from `first` on. */
GPtrArray *ballast_trace_keys(const BallastGraph *graph, const GPtrArray *sinks, guint first,
                              guint count);
