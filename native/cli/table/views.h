/* A survey and its advice, on standard output. */
#pragma once

#include "base/json.h"
#include "cli/table/survey.h"

void ballast_survey_print(const BallastSurvey *self, json_object *advice, gdouble min_bytes);
void ballast_survey_print_json(const BallastSurvey *self, json_object *advice);
