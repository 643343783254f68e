/*
 * The tape records what the host answered. It spares a later hook of the statement the same
 * questions. Saved with a request as its evidence, it lets the same decision be made again with no
 * Hive.
 */
#pragma once

#include "base/host.h"
#include "base/json.h"

typedef struct {
    const BallastHost *host; /* NULL where there is no Hive */
    json_object *answers;    /* by a digest of the question; lent */
} BallastTape;

/*
 * A host that plays a recorded answer back, or else passes the call to the tape's `host` and
 * records the answer. If the tape has no host, a question that is not on it is
 * BALLAST_ERROR_NOT_FOUND.
 */
BallastHost ballast_tape_host(BallastTape *self);
