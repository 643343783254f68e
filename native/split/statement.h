/* Writes the SQL of a split plan, from the pieces of the original statement (model/pieces.h). */
#pragma once

#include "model/pieces.h"
#include "ranges.h"

typedef struct {
    const BallastPieces *pieces;
    const GArray *keys; /* BallastSplitKey */
    const BallastRanges *ranges;
    gboolean bucketed;
} BallastStatement;

/* Whether each branch of the multi-insert is written so that it gets reducers of its own. */
gboolean ballast_statement_shuffles(const BallastStatement *self);

/* Whether each branch ends with a clause that shuffles, such as DISTRIBUTE BY. The clause may be
 * the user's, or one that the plan adds. */
gboolean ballast_statement_has_own_shuffle(const BallastStatement *self);

gchar *ballast_statement_multi_insert(const BallastStatement *self, GStrv conditions);
gchar *ballast_statement_batch(const BallastStatement *self, GStrv conditions, guint range);
