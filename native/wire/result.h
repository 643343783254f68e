/* Reads the log's record of what really happened. */
#pragma once

#include "base/json.h"
#include "model/result.h"

extern const gchar *const ballast_figure_names[BALLAST_FIGURES];

BallastResult ballast_result_read(json_object *record);
