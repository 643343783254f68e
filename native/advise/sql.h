/* Names, values and types as HiveQL. Each function appends to `out`. */
#pragma once

#include <glib.h>

void ballast_sql_name(GString *out, const gchar *name);
void ballast_sql_names(GString *out, GStrv names);
void ballast_sql_table(GString *out, const gchar *db, const gchar *table);

/* A number for an integer type, and else a string. */
void ballast_sql_value(GString *out, const gchar *value, const gchar *type);

/* A type as the metastore spells it. FALSE if it is anything else. */
gboolean ballast_sql_type(GString *out, const gchar *type);
