/* What is expected of a statement's run as a whole, once each of its inserts is decided. */
#pragma once

#include "history/ending.h"
#include "hooks.h"

typedef struct {
    BallastRun run;          /* as the history will have it */
    gboolean private_values; /* no partition value may be kept */
    gboolean held;           /* the guard has left it no move */
    BallastMoveSet advised;  /* the moves that advise mode would have made */
    GArray *watches;         /* BallastWatch, for each insert that the post-execution hook audits */
    gchar *overflow;         /* NULL, or what to say if a task passes the limit on its partitions */

    gdouble seconds;       /* predicted; these three are 0 with no prediction */
    gdouble other_seconds; /* without its moves, or with those that are advised */
    gdouble task_gain;     /* the task-seconds without moves, over those with them */
    gdouble waste_share;   /* the share of its time that a better plan would save; or 0 */
    gchar *remedy;         /* NULL, or how to get that plan */

    const BallastTerms *terms; /* its price, if the plan is plain enough to learn from; or NULL */
    const gchar *writer;       /* NULL, or the vertex that writes the table in such a plan */

    gchar *options; /* private */
} BallastOutlook;

/* `weighings` are those of the statement that have a verdict. The outlook borrows from them. */
void ballast_outlook_init(BallastOutlook *self, const BallastAsking *asking,
                          const GPtrArray *weighings);
void ballast_outlook_clear(BallastOutlook *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastOutlook, ballast_outlook_clear)
