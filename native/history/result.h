/* Judges a finished run: whether it went as predicted, and how much time Ballast saved it. */
#pragma once

#include "ending.h"
#include "past.h"

/*
 * The predicted figures that the measured ones contradict, with bit 1 << figure for each. A figure
 * that was marked as a guess never counts as contradicted.
 */
guint ballast_result_find_contradictions(const BallastResult *self);

/*
 * The part of a predicted saving that is reported, for a run that took `seconds`. A loss counts in
 * full. A gain counts only up to the run's own time, which it would have taken without Ballast too,
 * and not at all if a prediction for the run was `contradicted`.
 */
gdouble ballast_result_bound_prediction(gdouble saving, gdouble seconds, gboolean contradicted);

/* What a run's moves saved, or in advise mode what the advised moves would have saved. */
typedef struct {
    gboolean known;
    gboolean measured; /* by a run of the other plan; or else predicted */
    gdouble seconds;
    gdouble task_seconds; /* or NAN */
} BallastSavedTime;

BallastSavedTime ballast_result_find_saving(const BallastEnding *ending, const BallastPast *past);

/* The seconds that a better plan would still save; or NAN if there is none, or it is in doubt. */
gdouble ballast_result_find_waste(const BallastEnding *ending, const BallastSavedTime *saving);
