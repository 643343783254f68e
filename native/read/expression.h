/* An expression of a plan is a JSON list of nodes, each after its arguments: a column is its name,
 * and any other node an object. NULL stands for an expression that could not be followed. */
#pragma once

#include "base/json.h"

/* The last node, which the others are arguments of. */
json_object *ballast_expression_root(json_object *expression);
/* The name of the column that it is, or NULL. */
const gchar *ballast_expression_column(json_object *expression);
gboolean ballast_expression_is_constant(json_object *expression);
/* Whether the bridge left out a part of it, and so some of the columns that it reads. */
gboolean ballast_expression_is_cut(json_object *expression);
gboolean ballast_expression_is_cast(json_object *expression);
/* Whether it calls one of Hive's own `functions`, named as in functions.c with spaces between. */
gboolean ballast_expression_calls(json_object *expression, const gchar *functions);

/* These return new lists of expressions: the root's arguments, and what AND joins. */
json_object *ballast_expression_arguments(json_object *expression);
json_object *ballast_expression_conditions(json_object *expression);

/* Adds the columns that it reads to a list of names, each once, in the order of their first use. */
void ballast_expression_list_columns(json_object *expression, json_object *names);

json_object *ballast_expression_new_column(const gchar *name);

/* A new expression, with each column replaced by its namesake in the object `columns`. NULL if one
 * has none, if a node has a value only while the job runs, or if the result would be huge. */
json_object *ballast_expression_substitute(json_object *expression, json_object *columns);

/* Adds `prefix` + each of `names` to the object `columns`, with the expression in its place. */
void ballast_expression_name_all(json_object *columns, const gchar *prefix, json_object *names,
                                 json_object *expressions);
