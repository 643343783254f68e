/* A request's evidence: what the host answered. Saved with the request, it lets the same decision
 * be made again with no Hive. docs/architecture.md gives the format. */
#pragma once

#include "model/host.h"
#include "model/json.h"

typedef struct {
    const BallastHost *host; /* NULL when playing */
    json_object *answers;    /* by a digest of the question; lent */
} BallastTape;

/* A host that passes each call to the tape's own and keeps the answer, or that plays answers back.
 * A question that is not on the tape is BALLAST_ERROR_NOT_FOUND. */
BallastHost ballast_tape_host(BallastTape *self);

/* Writes `request` and the answers to a new file in `folder` that only its owner can read, and
 * returns its path. */
gchar *ballast_tape_save(const BallastTape *self, json_object *request, const gchar *folder,
                         GError **error);
