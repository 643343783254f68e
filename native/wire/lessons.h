/*
 * Converts the runs that the cost function is fitted to, to and from the history's JSON. Each run
 * has `phases`, with each phase's measured seconds beside the price of each kind of work:
 *
 * {"feed": {"seconds": 4.1, "read": 2.2, "shuffle": 0.1, "write": 2.4}, "rest": {...}}
 */
#pragma once

#include "base/json.h"
#include "model/factors.h"

/* A new array of BallastLesson, which borrow from the list. */
GArray *ballast_lessons_read(json_object *runs);

/* A new `phases` object with the prices, and no measured seconds yet. */
json_object *ballast_phases_write(const BallastTerms *terms);

/* Adds the seconds of each phase that the lesson has measured, if that phase has a price. */
void ballast_phases_measure(json_object *phases, const BallastLesson *lesson);
