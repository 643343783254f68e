/* Orders a decision's candidates for the log and for EXPLAIN. */
#pragma once

#include "decision.h"

/* A new list of the candidates: the chosen one, then the others by price, then the refused. */
GPtrArray *ballast_ranking_new(const BallastDecision *decision);

/* Adds that list to the lines, as a table. */
void ballast_ranking_tabulate(GPtrArray *lines, const BallastDecision *decision);
