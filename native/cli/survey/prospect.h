/* What Ballast would gain on one table: the planner's answer for an insert that loads the table's
 * partitions again, from a source of their size, with Hive's default settings. */
#pragma once

#include "metastore/metastore.h"

typedef struct {
    gchar *table; /* db.table */
    gdouble bytes;
    guint partitions;
    gdouble largest_share;
    gdouble seconds; /* that it is predicted to save */
    gdouble gain;
    GStrv moves;
} BallastProspect;

/* `partitions` are BallastPartition, or NULL for a table without. Returns NULL if they have no
 * recorded size. */
BallastProspect *ballast_prospect_new(const gchar *db, const BallastTable *table,
                                      const GPtrArray *partitions, guint slots);
void ballast_prospect_free(BallastProspect *self);
