/* Why one part of a plan may put out other rows for the same input when its task is run again. Each
 * function returns that reason, which the graph keeps, or NULL if it surely does not. variation.h
 * follows these through a plan. */
#pragma once

#include "graph.h"

#define BALLAST_WINDOW_VARIES "a window may number tied rows differently when a task is run again"
#define BALLAST_LIMIT_VARIES "LIMIT may keep other rows when a task is run again"

const gchar *ballast_repeats_operator(const BallastGraph *graph, const BallastOperator *op);
const gchar *ballast_repeats_expression(const BallastGraph *graph, json_object *expression);
const gchar *ballast_repeats_aggregate(const BallastGraph *graph, json_object *aggregate);
const gchar *ballast_repeats_reader(const BallastGraph *graph, const gchar *class_name);

/* A new list of the expressions of all sides in one of a join's fields. */
json_object *ballast_join_gather(const BallastOperator *join, const gchar *field);
