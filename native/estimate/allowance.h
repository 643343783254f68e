/*
 * What a statement may spend on evidence. That follows from the bytes that it reads, which bound
 * what it could gain, and never from the size of a table. With ballast.min.bytes=0, every allowance
 * is INFINITY.
 */
#pragma once

#include "model/request.h"

typedef struct {
    gdouble partitions; /* how many partitions' counts or column statistics may be fetched */
    gdouble names;      /* how many partition names one listing may have */
    gdouble samples;    /* how many sources may be sampled */
} BallastAllowance;

BallastAllowance ballast_allowance(const BallastRequest *request);
