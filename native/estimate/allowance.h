/* What a statement may spend on evidence. That follows from the bytes that it reads, which bound
 * what it could gain, and never from the size of a table. With ballast.min.bytes=0, each is
 * INFINITY. */
#pragma once

#include "model/request.h"

typedef struct {
    gdouble partitions; /* whose counts or column statistics are fetched */
    gdouble names;      /* of partitions, in one listing */
    gdouble samples;    /* one for each source */
} BallastAllowance;

BallastAllowance ballast_allowance(const BallastRequest *request);
