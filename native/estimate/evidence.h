/* The kinds of evidence, one a file. Each returns a finished profile, or an error as in facts.h.
 * A new kind is a file, a line here and a line in estimate.c. */
#pragma once

#include "facts.h"
#include "model/profile.h"

#define BALLAST_HISTORY_EVIDENCE "history"
#define BALLAST_NO_ROW_COUNT "the source has no count of its rows"
#define BALLAST_FILTERED "statistics do not show how many rows a filter keeps"

/* Of the rows that one source gives. Every key is traced to it. */
typedef BallastProfile *BallastSourceEvidence(BallastFacts *facts, const BallastSource *source,
                                              GError **error);
/* Of the whole insert. */
typedef BallastProfile *BallastInsertEvidence(BallastFacts *facts, GError **error);

BallastInsertEvidence ballast_evidence_last_run;
BallastSourceEvidence ballast_evidence_source_partitions;
BallastInsertEvidence ballast_evidence_target_partitions;
BallastInsertEvidence ballast_evidence_recent_loads;
BallastSourceEvidence ballast_evidence_histogram;
BallastSourceEvidence ballast_evidence_null_count;
BallastSourceEvidence ballast_evidence_sample;

/* The number of partitions, from minimum, maximum and distinct count. These never show skew. */
gboolean ballast_count_from_columns(BallastFacts *facts, BallastCount *count, GError **error);
/* The same with no call to the host, where the keys are columns whose statistics the plan has. */
BallastCount ballast_count_from_plan(const BallastRequest *request);
/* The distinct values of one key over all sources. */
gboolean ballast_count_key(BallastFacts *facts, guint key, BallastCount *count, GError **error);
