/* One table's sizes, as the metastore records them. */
#pragma once

#include "metastore/metastore.h"
#include "model/profile.h"

/* Of the partitions that have a size; a table without partitions counts as one. */
typedef struct {
    gdouble least;
    gdouble median;
    gdouble most;
} BallastSizeRange;

typedef struct {
    gchar *label; /* db.table */
    BallastTable *table;
    GPtrArray *partitions;   /* BallastPartition, the largest first */
    BallastProfile *profile; /* of their bytes; NULL when none has any */
    gdouble rows;            /* these three are -1 when nothing is recorded */
    gdouble bytes;
    gdouble files;
    guint unsized; /* partitions with no recorded size */
    guint stale;   /* partitions with no row count that Hive vouches for */
    BallastSizeRange partition_bytes;
    BallastSizeRange file_bytes; /* of the mean file size in each partition */
} BallastSizes;

/*
 * Reads the table and its partitions. If there are many, it shows its progress on standard error.
 */
BallastSizes *ballast_sizes_new(BallastMetastore *metastore, const gchar *db, const gchar *name,
                                GError **error);
void ballast_sizes_free(BallastSizes *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSizes, ballast_sizes_free)

/* The largest partition's bytes over the mean; 0 without sizes. */
gdouble ballast_sizes_skew(const BallastSizes *self);

/* A partition's name as new text, unescaped: day=2024-03-01/land=de. */
gchar *ballast_sizes_name(const BallastSizes *self, const BallastPartition *partition);
