/* All that the report knows. Its size does not grow with the logs. */
#pragma once

#include "cli/report/filter.h"
#include "cli/report/log.h"
#include "cli/report/statements.h"
#include "cli/report/tables.h"

/* Where an actual figure fell, against its prediction. */
typedef enum {
    BALLAST_UNDER_HALF,
    BALLAST_LOWER,
    BALLAST_WITHIN_TENTH,
    BALLAST_HIGHER,
    BALLAST_OVER_DOUBLE,
    BALLAST_BANDS,
} BallastBand;

typedef struct {
    guint64 count, bands[BALLAST_BANDS];
    gdouble predicted, actual; /* sums */
} BallastAccuracy;

typedef struct {
    BallastLoggedOutcome
        outcome; /* error; or declined, which includes any insert that kept its writers */
    gchar *cause;
    guint64 count;
    gdouble seconds;       /* of those that were timed */
    gchar *table, *reason; /* from the latest decision with this cause */
    BallastAuthor author;
} BallastCauseLog;

typedef struct {
    BallastLogReading reading;
    const BallastFilter *filter; /* lent; NULL takes every record */
    guint64 filtered;            /* records that it left out */
    guint64 decisions, outcomes[BALLAST_OUTCOMES], results;
    gchar *from, *to; /* times; NULL if no record has one */
    BallastStatements statements;
    BallastTables tables;
    BallastAccuracy accuracy[BALLAST_MEASURES];
    GPtrArray *causes;     /* of BallastCauseLog */
    guint64 folded_causes; /* decisions whose cause did not fit in `causes` */
} BallastSummary;

BallastSummary *ballast_summary_new(void);
void ballast_summary_free(BallastSummary *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSummary, ballast_summary_free)

/* A BallastRecordFunc. */
gboolean ballast_summary_add(json_object *record, gpointer self);

/* Puts the worst tables and statements first, and the causes that took the most time. */
void ballast_summary_finish(BallastSummary *self);
