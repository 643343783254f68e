/* Advice as the log and `ballast table --json` have it. docs/advice.md describes the fields. */
#pragma once

#include "advise/remark.h"
#include "base/json.h"

/* A new JSON list, from a list of BallastRemark. */
json_object *ballast_remarks_write(const GPtrArray *remarks);
