/*
 * What rules ask of the metastore. They ask only when they are about to give advice. The caller
 * owns the results. A failure, or the end of the time for advice, gives NULL or 0: "not known".
 */
#pragma once

#include "advice.h"

/* Where a column's statistics are: one table, or a few of its partitions. */
typedef struct {
    const gchar *db;
    const gchar *table;
    GPtrArray *partitions; /* names; NULL for a table without partitions */
} BallastPlace;

void ballast_place_clear(BallastPlace *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastPlace, ballast_place_clear)

/* This and the next three return NULL if the answer is not known. */
BallastTable *ballast_lookup_table(BallastAdvice *self, const gchar *db, const gchar *table);
/*
 * The names of all of a table's partitions. The first gives NULL if there are more than `most`, and
 * the second if there are more than the statement may list.
 */
GPtrArray *ballast_lookup_few_names(BallastAdvice *self, const gchar *db, const gchar *table,
                                    gdouble most);
GPtrArray *ballast_lookup_names(BallastAdvice *self, const gchar *db, const gchar *table);
/* The BallastPartition of the last few names, which are the newest if the key is a date. */
GPtrArray *ballast_lookup_latest(BallastAdvice *self, const gchar *db, const gchar *table);

/* Up to `most` of `names`, evenly spaced. */
GPtrArray *ballast_lookup_pick(const GPtrArray *names, guint most);

/* The most distinct values that the column has in any one part of `place`; 0 when not known. */
gdouble ballast_lookup_distinct(BallastAdvice *self, const BallastPlace *place,
                                const gchar *column);

/*
 * Whether a row count is missing or not to be trusted. Files that were added behind Hive's back
 * leave numRows at 0.
 */
gboolean ballast_counts_are_stale(const BallastCounts *counts);
