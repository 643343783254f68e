/* Prints a table's sizes and its advice, a list of BallastRemark, on standard output. */
#pragma once

#include "cli/table/sizes.h"

void ballast_sizes_print(const BallastSizes *self, const GPtrArray *advice, gdouble min_bytes);
void ballast_sizes_print_json(const BallastSizes *self, const GPtrArray *advice);
