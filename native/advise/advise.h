/* Advice, one rule a file in rules/. docs/advice.md says what each rule looks for.
 *
 * Advice never fails: a rule that cannot find something out stays silent, or says less.
 */
#pragma once

#include "model/advice-facts.h"
#include "planner/decision.h"
#include "remark.h"

/*
 * Runs the rules, and adds their advice to `remarks`, a list of BallastRemark, and to Beeline's
 * `lines`. `statement` is NULL if no facts were gathered for the rules.
 */
void ballast_advise_add(const BallastDecision *decision, const BallastAdviceFacts *statement,
                        GPtrArray *remarks, GPtrArray *lines);

/* A table as the metastore has it, with no statement. */
typedef struct {
    const gchar *db;
    const gchar *name;
    const BallastTable *table;
    const GPtrArray *partitions;   /* BallastPartition, all of them */
    const BallastProfile *profile; /* of the partitions' bytes; NULL if none has a size */
    gdouble split_bytes;
    const gchar *default_partition;
} BallastStored;

/* A new list of BallastRemark: what the rules on layout have to say. */
GPtrArray *ballast_advise_table(const BallastStored *stored, const BallastSettings *settings,
                                BallastMetastore *metastore);

/* NULL, or a new sentence that names the first of `ids` that is no rule's. */
gchar *ballast_advise_check_ids(GStrv ids);
