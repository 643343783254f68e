/* Reads and rewrites the expressions of a plan. An expression is a JSON list of nodes in postfix
 * order: upper(k) is ["k", {the call of upper}]. A column is its name, and any other node is an
 * object. NULL stands for an expression that could not be followed. */
#pragma once

#include "base/json.h"

/* The outermost node, which is the last in the list. */
json_object *ballast_expression_root(json_object *expression);
/* The column's name if the expression is a bare column, or else NULL. */
const gchar *ballast_expression_column(json_object *expression);
gboolean ballast_expression_is_constant(json_object *expression);
/* Whether the bridge left out a part of it, and so some of the columns that it reads. */
gboolean ballast_expression_is_cut(json_object *expression);
gboolean ballast_expression_is_cast(json_object *expression);
/* Whether its root is a call of one of Hive's own `functions`. They are named as in functions.c,
 * with spaces between. */
gboolean ballast_expression_calls(json_object *expression, const gchar *functions);

/* These two return new lists of expressions: the root's arguments; and the conditions that AND
 * joins, so that `a AND (b AND c)` gives a, b and c. */
json_object *ballast_expression_arguments(json_object *expression);
json_object *ballast_expression_conditions(json_object *expression);

/* Adds the columns that it reads to a list of names, each once, in the order of their first use. */
void ballast_expression_list_columns(json_object *expression, json_object *names);

json_object *ballast_expression_new_column(const gchar *name);

/* A new expression in which each column is replaced by the expression that the object `columns` has
 * under its name. NULL if a column has none, if a node gets its value only while the job runs, or
 * if the result would be huge. */
json_object *ballast_expression_substitute(json_object *expression, json_object *columns);

/* Adds each of `expressions` to the object `columns`, under `prefix` + the name at the same index
 * in `names`. */
void ballast_expression_name_all(json_object *columns, const gchar *prefix, json_object *names,
                                 json_object *expressions);
