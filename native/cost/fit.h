/* Fits the cost function's factors to the runs of one cluster. */
#pragma once

#include "model/factors.h"

/*
 * Returns the factors that best explain `lessons`, an array of BallastLesson. Where the lessons
 * cannot tell kinds of work apart, the factors stay near `prior`. Lessons of the statement
 * `without` are left out; it may be NULL.
 */
BallastFactors ballast_fit(const GArray *lessons, const gchar *without,
                           const BallastFactors *prior);
