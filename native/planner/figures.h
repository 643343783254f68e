/* A decision's numbers, as docs/log.md gives them. */
#pragma once

#include "decision.h"

void ballast_figures_log(json_object *record, const BallastDecision *decision);

/* What the post-execution hook logs beside what happened, if `runs` does. */
json_object *ballast_figures_predict(const BallastJob *job, const BallastCandidate *runs);

/* Adds a record's `candidates` to the lines, as a table. */
void ballast_figures_tabulate(json_object *lines, json_object *candidates);
