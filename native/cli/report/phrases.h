/* Words that the terminal and the page share. */
#pragma once

#include "base/text.h"
#include "cli/report/summary.h"

#define BALLAST_EXCESS_MEANS                                                                       \
    "Excess rows: what the busiest reducer gets above an even share in Hive's own plan, summed."
#define BALLAST_NO_RESULTS "No insert was measured. That needs Ballast in hive.exec.post.hooks."
#define BALLAST_NO_TIMES "No run was timed. That needs Ballast in hive.exec.post.hooks."
#define BALLAST_NO_SAVING "No time was saved that could be measured or predicted."
#define BALLAST_CONTRADICTED "No predicted saving is counted for these runs."
#define BALLAST_TOO_LONG "Its statements are too long to show: see the log of query"

extern const gchar *const ballast_measure_labels[BALLAST_MEASURES];

/* Each gives "-" for NaN. */
BallastShort ballast_phrase_count(gdouble count);
BallastShort ballast_phrase_share(gdouble part, gdouble whole);
BallastShort ballast_phrase_measure(BallastMeasure measure, gdouble value);

/* "42 s", "3.5 min" or "12.0 h". It may be negative. */
BallastShort ballast_phrase_seconds(gdouble seconds);

/* The share of the busiest reducer in Ballast's plan: as measured, if that belies the prediction.
 */
BallastShort ballast_phrase_routed(const BallastLoggedDecision *decision);

/* What follows the seconds that were saved. Free with g_free(). */
gchar *ballast_phrase_saving(const BallastSaving *saving, BallastBasis basis);

/* Sentences on what was read, skipped and folded. Free with g_strfreev(). */
GStrv ballast_phrase_reading(const BallastSummary *summary);
