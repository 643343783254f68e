#pragma once

#include <glib.h>

/* libFuzzer's entry point: one input in, and 0 out unless the process dies. */
int LLVMFuzzerTestOneInput(const guint8 *data, gsize size);
