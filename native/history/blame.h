/* Tells a statement's own errors from those that its plan may have caused. */
#pragma once

#include "base/json.h"

/* Whether one of a request's `traces` shows an error that any plan would have met. An error that is
 * not recognised may be the plan's. */
gboolean ballast_blame_is_users(json_object *traces);

/* Whether a task wrote more partitions than hive.exec.max.dynamic.partitions.pernode. */
gboolean ballast_blame_is_per_node(json_object *traces);
