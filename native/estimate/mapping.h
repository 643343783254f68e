/*
 * Turns values of a source's columns, each weighted by its rows, into a profile. Hive's own
 * evaluator computes the partition keys from them.
 */
#pragma once

#include "facts.h"
#include "model/profile.h"

typedef struct {
    GPtrArray *values; /* row after row: a text or NULL for each of the source's `columns` */
    GArray *weights;   /* one for each row */
} BallastMapping;

void ballast_mapping_init(BallastMapping *self);
void ballast_mapping_clear(BallastMapping *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastMapping, ballast_mapping_clear)

/*
 * A row is built by adding a value for each column, which may be NULL, and then ending it with its
 * weight.
 */
void ballast_mapping_add_value(BallastMapping *self, const gchar *value);
void ballast_mapping_end_row(BallastMapping *self, gdouble weight);

/* Adds a row of one column, as statistics hold it: a date or a timestamp in seconds. */
void ballast_mapping_add_number(BallastMapping *self, const BallastColumn *column, gdouble value,
                                gdouble weight);
void ballast_mapping_add_null(BallastMapping *self, gdouble weight);

/*
 * Has Hive compute each row's keys, and adds those that pass the statement's filters to `profile`.
 * The profile's bytes are set to those rows' share of the source's bytes.
 */
gboolean ballast_mapping_run(BallastMapping *self, BallastFacts *facts, const BallastSource *source,
                             BallastProfile *profile, GError **error);

/* Every member is borrowed. */
typedef struct {
    const BallastColumn *column;
    const GPtrArray *stats;        /* as from ballast_facts_get_column() */
    const BallastSourceSize *size; /* of its source */
} BallastOnlyColumn;

/* The one data column that all the keys are computed from, with its statistics, or NOT_FOUND. */
gboolean ballast_mapping_only_column(BallastFacts *facts, const BallastSource *source,
                                     BallastOnlyColumn *only, GError **error);

gboolean ballast_type_is_integer(const gchar *type);
