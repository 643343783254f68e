/* Works out what one insert put in each partition, from the statistics that it left. */
#pragma once

#include "model/recollection.h"

/* A partition that was written, as the metastore has it after the statement. */
typedef struct {
    GStrv values;
    gboolean replaced; /* by INSERT OVERWRITE */
    gdouble rows_before;
    gdouble rows;
    gdouble bytes;
    gdouble files;
} BallastWrittenPartition;

/*
 * The load of an insert that wrote `partitions`, an array of BallastWrittenPartition. The last
 * `dynamic` of a partition's values make its key. `rows` is Hive's count of the rows written, or 0.
 * The caller owns the result's `keys`, which are NULL if the statistics do not show what was added.
 */
BallastPastLoad ballast_load_measure(const GArray *partitions, guint dynamic, gdouble rows);

/* A new array for a load's `keys`, which frees their values. */
GArray *ballast_load_new_keys(void);
