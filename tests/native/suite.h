/* Each test program defines its tests and adds them here; main.c runs them. */
#pragma once

#include <check.h>

void add_tests(TCase *tests);
