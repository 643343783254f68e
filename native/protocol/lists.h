/* The admin's lists of tables to allow and to deny. */
#pragma once

#include "model/request.h"

/* NULL, or why Ballast must keep out of a statement that writes `target` ("db.name") and reads the
 * request's tables. */
gchar *ballast_lists_exclude(const BallastRequest *request, const gchar *target);
