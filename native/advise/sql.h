/* Names, values and types as HiveQL. Each function appends to `out`. */
#pragma once

#include <glib.h>

void ballast_sql_name(GString *out, const gchar *name);
void ballast_sql_names(GString *out, GStrv names);
void ballast_sql_table(GString *out, const gchar *db, const gchar *table);

/* A number for an integer type, and else a string. */
void ballast_sql_value(GString *out, const gchar *value, const gchar *type);

/* Appends a type as the metastore spells it. Returns FALSE if the text is not a type. */
gboolean ballast_sql_type(GString *out, const gchar *type);
