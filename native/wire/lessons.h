/* The runs that the cost function is fitted to, as the history has them. Each has `phases`, such as
 *
 *   {"feed": {"seconds": 4.1, "read": 2.2, "shuffle": 0.1, "write": 2.4}, "rest": {...}}
 */
#pragma once

#include "base/json.h"
#include "model/factors.h"

/* A new array of BallastLesson, which borrow from the list. */
GArray *ballast_lessons_read(json_object *runs);

/* A new `phases`, as yet with nothing measured. */
json_object *ballast_phases_write(const BallastTerms *terms);

/* Adds the seconds of each phase that the lesson has measured, if that was priced at all. */
void ballast_phases_measure(json_object *phases, const BallastLesson *lesson);
