/*
 * Lists Hive's own functions that give the same result for the same arguments in every attempt of a
 * task. No other function is trusted to, because Hive takes a UDF with no annotation for
 * deterministic, even one that reads the clock. Functions are known by their class, since a session
 * can register its own under any name.
 */
#pragma once

#include "base/json.h"

/*
 * For a class of Hive's own, its name without the package and UDF, GenericUDF or GenericUDTF:
 * "Substr" for UDFSubstr. Otherwise "". The text is new.
 */
gchar *ballast_function_own_name(const gchar *class_name);

/* The new name of a function in the expression that is not on the list, or NULL. */
gchar *ballast_functions_find_unlisted(json_object *expression);

gboolean ballast_functions_lists_table_function(const gchar *class_name);

/* Whether an aggregate's result is the same in any order of its rows. */
gboolean ballast_functions_lists_aggregate(json_object *aggregate);

/* Whether a SerDe or an input format comes with Hive or Hadoop. */
gboolean ballast_functions_lists_reader(const gchar *class_name);

/* Whether an aggregate or a window function is one of Hive's own. */
gboolean ballast_functions_is_hives(json_object *aggregate);
/* Whether a window function gives a row one value, in whatever order tied rows come. */
gboolean ballast_functions_ignores_ties(json_object *call);
