/* The kinds of evidence, one a file. Each returns a finished profile, or an error as in facts.h.
 * A new kind is a file, and a line here. */
#pragma once

#include "facts.h"
#include "model/profile.h"

#define BALLAST_HISTORY_EVIDENCE "history"
#define BALLAST_NO_ROW_COUNT "the source has no count of its rows"
#define BALLAST_FILTERED "statistics do not show how many rows a filter keeps"

/* A kind of evidence has one of the two functions. */
typedef struct {
    /*
     * The profile of the rows that one source gives. It is called only if every key can be computed
     * from that source's columns.
     */
    BallastProfile *(*of_source)(BallastFacts *facts, const BallastSource *source, GError **error);
    BallastProfile *(*of_insert)(BallastFacts *facts, GError **error);
    gboolean sees_filters; /* its rows have been through the statement's filters */
    gboolean lists_target; /* it asks the metastore for the target's partitions */
} BallastEvidence;

/* Each NAME is the `ballast_evidence_NAME` of a file in this folder. The cheapest come first. */
// clang-format off
#define BALLAST_EVIDENCE(KIND) \
    KIND(last_run) \
    KIND(source_partitions) \
    KIND(target_partitions) \
    KIND(recent_loads) \
    KIND(histogram) \
    KIND(null_count) \
    KIND(sample)
// clang-format on

#define BALLAST_DECLARE_EVIDENCE(name) extern const BallastEvidence ballast_evidence_##name;
BALLAST_EVIDENCE(BALLAST_DECLARE_EVIDENCE)

/* The number of partitions, from minimum, maximum and distinct count. These never show skew. */
gboolean ballast_count_from_columns(BallastFacts *facts, BallastCount *count, GError **error);
/* The same with no call to the host, where the keys are columns whose statistics the plan has. */
BallastCount ballast_count_from_plan(const BallastRequest *request);
/* The distinct values of one key over all sources. */
gboolean ballast_count_key(BallastFacts *facts, guint key, BallastCount *count, GError **error);
