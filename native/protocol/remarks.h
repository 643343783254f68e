/* Advice as the log and `ballast table --json` have it. docs/advice.md describes the fields. */
#pragma once

#include "advise/remark.h"
#include "base/json.h"

/* A new list, from one of BallastRemark. */
json_object *ballast_remarks_write(const GPtrArray *remarks);
