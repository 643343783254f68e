/* Fills in the advice's `written`, a BallastDivision, from an insert or from a stored table. */
#pragma once

#include "advice.h"

void ballast_division_init_written(BallastAdvice *advice);
void ballast_division_init_stored(BallastAdvice *advice);
void ballast_division_clear(BallastDivision *self);

/* The largest partition's share of the rows; 0 when it is not known. */
gdouble ballast_division_top_share(const BallastDivision *self);

#define ballast_division_key(self, i) (&g_array_index((self)->keys, BallastKey, i))
