/* What the logs say about each table, within a fixed budget of memory. Past it, the tables that
 * matter least are folded: dropped, and counted. One that comes back starts again from zero. */
#pragma once

#include "cli/report/record.h"

typedef struct {
    gchar *rule;
    guint64 count;
    BallastLoggedAdvice *latest;
} BallastTableRule;

typedef struct {
    gchar *name;
    guint64 decisions, outcomes[BALLAST_OUTCOMES];
    gdouble excess_rows;          /* of all its decisions */
    BallastLoggedDecision *worst; /* or NULL */
    BallastLoggedResult *latest;  /* or NULL */
    GArray *rules;                /* of BallastTableRule */
    gsize weight;
} BallastTableLog;

typedef struct {
    GPtrArray *list; /* of BallastTableLog; worst first after ballast_tables_sort() */
    GHashTable *by_name;
    gsize weight;
    guint64 folded_tables, folded_decisions, folded_advice;
} BallastTables;

void ballast_tables_init(BallastTables *self);
void ballast_tables_clear(BallastTables *self);

/* A decision's advice goes to the tables that it names. */
void ballast_tables_add_decision(BallastTables *self, json_object *record,
                                 BallastLoggedOutcome outcome);
/* A decision's advice alone. */
void ballast_tables_add_advice(BallastTables *self, json_object *record);
void ballast_tables_add_result(BallastTables *self, json_object *record);

void ballast_tables_sort(BallastTables *self);
