/* Says whether a single operator, expression, aggregate or reader gives the same output when its
 * task is run again on the same input. Each ballast_repeats_ function returns NULL if it surely
 * does, and otherwise a reason, which the graph owns. variation.h follows these reasons through a
 * whole plan. */
#pragma once

#include "graph.h"

#define BALLAST_WINDOW_VARIES "a window may number tied rows differently when a task is run again"
#define BALLAST_LIMIT_VARIES "LIMIT may keep other rows when a task is run again"

const gchar *ballast_repeats_operator(const BallastGraph *graph, const BallastOperator *op);
const gchar *ballast_repeats_expression(const BallastGraph *graph, json_object *expression);
const gchar *ballast_repeats_aggregate(const BallastGraph *graph, json_object *aggregate);
const gchar *ballast_repeats_reader(const BallastGraph *graph, const gchar *class_name);

/* A new list of the expressions that all sides of a join have in `field`, such as "filters". */
json_object *ballast_join_gather(const BallastOperator *join, const gchar *field);
