/* Declares json_object without json-c's header. Code in the typed folders, which may not read JSON,
 * can then hold a value and hand it on, but cannot look inside. */
#pragma once

#include <glib.h>

typedef struct json_object json_object;
