#include "counters.h"

/* The most counters that Hive's plan can need for each part of a branch. */
#define CONDITION 2  /* a filter and a select */
#define SENDER 2     /* a reduce sink, and a select for its keys */
#define RECEIVER 2   /* a vertex and its select */
#define SINK 2       /* a file sink has a second counter, named after its table */
#define CHECKS 2     /* the table's constraints and casts */
#define STATISTICS 8 /* two aggregations with a shuffle between, and their own sink */
#define LEAST_STATISTICS 4

/* A batch needs counters for its condition and for one more shuffle, because Hive may give a range
 * the sorted shuffle where it gave the whole statement none. */
gboolean ballast_counters_allow_batch(const BallastStatement *statement)
{
    BallastCounters counters = statement->pieces->counters;
    return counters.spare >= counters.copies * (CONDITION + SENDER + counters.per_edge) + RECEIVER;
}

guint ballast_counters_most_branches(const BallastStatement *statement)
{
    BallastCounters counters = statement->pieces->counters;
    gdouble send = SENDER + counters.per_edge;
    gdouble write = CHECKS + SINK + (counters.statistics ? STATISTICS + counters.per_edge : 0);
    gdouble branch = counters.copies * (CONDITION + send) + RECEIVER + write;
    /* After the shuffle of a branch's own clause, Hive may add the sorted shuffle or the one for
     * buckets. */
    if (ballast_statement_has_own_shuffle(statement))
        branch += send + RECEIVER;
    /* If a branch has no shuffle, each vertex of a union has a copy of all of it. */
    if (!ballast_statement_shuffles(statement))
        branch = MAX(branch, counters.copies * (CONDITION + write));
    /* The branches replace the statement's own file sink and statistics, which frees their
     * counters. */
    gdouble freed = SINK + (counters.statistics ? LEAST_STATISTICS : 0);
    gdouble most = (counters.spare + freed - counters.copies) / branch;
    return most > 0 ? (guint)MIN(most, G_MAXINT32) : 0;
}
