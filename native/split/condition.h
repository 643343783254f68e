/* Writes the WHERE condition of each range of a split plan. Every row meets exactly one of the
 * conditions, whatever its keys. */
#pragma once

#include "ranges.h"

/* Returns a condition for each of the ranges, of which there must be at least two. Each can be
 * joined to another condition with AND, and needs no brackets for that. */
GStrv ballast_conditions_new(const BallastRanges *ranges);
