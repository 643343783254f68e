/* Reads a table's definition, which is one of the request's `tables`. Its `columns` and `keys` are
 * lists of "fields", each of which is [name, type]. */
#pragma once

#include "base/opaque.h"

/* A new "db.name". */
gchar *ballast_definition_label(json_object *table);

/* The place of a name among a list of fields, or -1. */
gint ballast_fields_find(json_object *fields, const gchar *name);
/* Whether the type of any of the fields matches a regular expression. */
gboolean ballast_fields_have_type(json_object *fields, const gchar *pattern);
#define ballast_field_name(field) ballast_json_text_at(field, 0)
#define ballast_field_type(field) ballast_json_text_at(field, 1)

/* The type of a column or a partition key, or NULL if the table has none of that name. */
const gchar *ballast_definition_type_of(json_object *table, const gchar *name);

/* Whether it is on an object store. */
gboolean ballast_definition_is_remote(json_object *table);
gboolean ballast_definition_is_partitioned(json_object *table);
guint ballast_definition_buckets(json_object *table);
/* Whether its output format is `format`, which is "orc" or "parquet"; and whether its input format
 * is either of those. */
gboolean ballast_definition_is_stored_as(json_object *table, const gchar *format);
gboolean ballast_definition_is_columnar(json_object *table);
/* A property that is a number, or 0. */
gdouble ballast_definition_number(json_object *table, const gchar *property);
/* Whether COLUMN_STATS_ACCURATE vouches for the column. That must be asked, because the metastore
 * also serves statistics that later writes have made stale. */
gboolean ballast_definition_has_current_statistics(json_object *table, const gchar *column);

/* NULL, or why a shuffle must be neither added to nor removed from an insert into the table.
 * `vectorized` says whether the tasks that write it are vectorized. */
const gchar *ballast_definition_shuffle_fault(json_object *table, gboolean vectorized);
