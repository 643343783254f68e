/* Evidence: what the host answered. It spares a later hook of the statement the same questions, and
 * saved with a request, it lets the same decision be made again with no Hive. */
#pragma once

#include "base/host.h"
#include "base/json.h"

typedef struct {
    const BallastHost *host; /* NULL where there is no Hive */
    json_object *answers;    /* by a digest of the question; lent */
} BallastTape;

/* A host that plays an answer back, or else passes the call to the tape's own and keeps the answer.
 * With no host, a question that is not on the tape is BALLAST_ERROR_NOT_FOUND. */
BallastHost ballast_tape_host(BallastTape *self);
