/* A survey and its advice, on standard output. */
#pragma once

#include "base/json.h"
#include "cli/table/sizes.h"

void ballast_sizes_print(const BallastSizes *self, json_object *advice, gdouble min_bytes);
void ballast_sizes_print_json(const BallastSizes *self, json_object *advice);
