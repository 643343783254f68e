/* Words that the terminal and the page share. */
#pragma once

#include "base/text.h"
#include "cli/report/summary.h"

#define BALLAST_EXCESS_MEANS                                                                       \
    "Excess rows: what the largest partition puts on one reducer in Hive's own plan, above an "    \
    "even share."
#define BALLAST_NO_RESULTS "No insert was measured. That needs Ballast in hive.exec.post.hooks."
#define BALLAST_CONTRADICTED "No predicted gain is counted for these runs."
#define BALLAST_LEFT_ALONE "Inserts that kept Hive's own writers"
#define BALLAST_GAINERS "These tables gain time. To change only them, put this in hive-site.xml:"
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

/*
 * NULL if a saving was measured. Otherwise a sentence that says that none was, and how to get one.
 */
const gchar *ballast_phrase_unmeasured(const BallastStatements *statements);

/* "etl, query hive_2025: INSERT INTO t". Free with g_free(). */
gchar *ballast_phrase_author(const BallastAuthor *author);

/* What follows the seconds that were saved. Free with g_free(). */
gchar *ballast_phrase_saving(const BallastSaving *saving, BallastBasis basis);

/* Sentences on what was read, skipped and folded. Free with g_strfreev(). */
GStrv ballast_phrase_reading(const BallastSummary *summary);
