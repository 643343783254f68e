/* ballast.request.dir: requests are saved whole, for `ballast replay`. */
#pragma once

#include "base/json.h"

/* Writes a file that only its owner can read for each decision of the reply, and names it in that
 * decision. The file is the request, with the `branch` that the decision is for, and the `reply`. A
 * request that cannot be saved is decided all the same. */
void ballast_save_request(json_object *request, json_object *reply, const gchar *folder);
