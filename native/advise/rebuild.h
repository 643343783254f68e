/* The statements that copy a table into a new layout. The old table is never altered: a changed
 * CLUSTERED BY would describe files that do not obey it, and joins would lose rows. */
#pragma once

#include "advice.h"

/* How the new table differs. Fields that are left out change nothing. */
typedef struct {
    const gchar *suffix;     /* added to the old name, to name the new table */
    const gchar *demote;     /* a partition key that becomes a column */
    const gchar *promote;    /* a column that becomes the last partition key */
    const gchar *derive;     /* a new key of type string, in the place of `demote` */
    const gchar *derivation; /* the HiveQL that computes `derive` */
    const gchar *bucket_by;
    gdouble buckets;
    gdouble partitions; /* that the load writes, for Hive's limits; 0 for as many as there are */
} BallastRebuild;

#define BALLAST_MAX_BUCKETS 4096 /* the most that a transactional table can number */

/* Whether every value of a column reads the same once it is a partition key. Text does not: NULL
 * and '' share the default partition, and are read back as its name. */
gboolean ballast_rebuild_keeps_key(const gchar *type);

/* Adds CREATE TABLE, any SET that the load needs, and INSERT. Adds nothing if `definition` is NULL
 * or not of plain files, if a new key would change values, or if the user would copy masked values
 * and lose filtered rows. */
void ballast_rebuild_suggest(BallastAdvice *self, BallastRemark *piece, const gchar *db,
                             const gchar *table, const BallastTable *definition,
                             const BallastRebuild *rebuild);
