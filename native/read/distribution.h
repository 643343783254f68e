/* Reads the DISTRIBUTE BY or CLUSTER BY that a user wrote on an insert. That is how people ask for
 * a shuffle by partition. */
#pragma once

#include "branch.h"
#include "syntax.h"

typedef struct {
    const BallastNode *clause; /* NULL if it has none, and the rest is then empty */
    const BallastNode *sort;   /* its SORT BY, or NULL */
    /* Each term is a partition key, or calls rand() and reads no column. */
    gboolean by_keys;
    gboolean random;      /* some term is such a call of rand() */
    gboolean replaceable; /* the sorted shuffle does all that the two clauses ask for */
} BallastDistribution;

BallastDistribution ballast_distribution_find(const BallastSyntax *syntax,
                                              const BallastBranch *branch);

/* A new array of guint: the indexes of the SORT BY's terms that are not in the DISTRIBUTE BY
 * too. */
GArray *ballast_distribution_list_order(const BallastDistribution *self);
