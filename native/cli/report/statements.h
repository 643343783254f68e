/*
 * What the logs say about time: in all, and for each statement. Memory is bounded, so past a fixed
 * count the statements that took the least time are folded: they stay in the totals, and lose their
 * own entry.
 */
#pragma once

#include "cli/report/record.h"

#define BALLAST_MAX_POINTS 30
#define BALLAST_MAX_EVENTS 100

typedef enum { BALLAST_MEASURED, BALLAST_PREDICTED, BALLAST_BASES } BallastBasis;

extern const gchar *const ballast_basis_names[BALLAST_BASES];

/* Seconds are negative where Ballast lost time. */
typedef struct {
    guint64 runs;
    gdouble seconds, task_seconds;
} BallastSaving;

typedef struct {
    gint64 time;
    gfloat seconds;
    gboolean changed, guarded;
} BallastPoint;

typedef struct {
    gchar *id, *table;
    guint64 runs;
    gdouble seconds, wasted;
    gdouble saved[BALLAST_BASES];
    gdouble gain;         /* all that it saved, or would have */
    BallastAuthor author; /* these three are of its latest run */
    gboolean wastes;
    gchar *remedy;  /* NULL if there is nothing to do */
    GArray *points; /* the latest BallastPoint, the oldest first */
} BallastStatementLog;

/* `what` is the guard's action, or the name of a figure. */
typedef struct {
    gchar *time, *query_id, *table, *what, *sentence;
} BallastEvent;

typedef struct {
    guint64 count;
    GPtrArray *latest; /* of BallastEvent, the latest first */
} BallastEvents;

typedef struct {
    guint64 runs; /* that were timed */
    gdouble seconds;
    BallastSaving saved[BALLAST_BASES], would_save[BALLAST_BASES];
    BallastEvents guard, contradictions;
    GPtrArray *list; /* of BallastStatementLog; the longest first once finished */
    GHashTable *by_id;
    guint64 folded;

    /* After ballast_statements_finish(), these point into `list`, the worst first. */
    GPtrArray *wasteful;
    GPtrArray *slower; /* measured as slower than without Ballast */
    GPtrArray *recurring;
    gchar *gainers; /* the tables that gain time, as a value for ballast.tables.allow; or NULL */
} BallastStatements;

void ballast_statements_init(BallastStatements *self);
void ballast_statements_clear(BallastStatements *self);

/* Takes in a record of what happened. */
void ballast_statements_add(BallastStatements *self, json_object *record);
void ballast_statements_finish(BallastStatements *self);
