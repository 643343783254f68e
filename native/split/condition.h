/* The WHERE conditions of a plan. Every row meets exactly one, whatever its keys. */
#pragma once

#include "ranges.h"

/* One for each of at least two ranges. Each can be joined to another condition with AND. */
GStrv ballast_conditions_new(const BallastRanges *ranges);
