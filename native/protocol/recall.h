/*
 * What the history says of the statement at hand. It is read once, and kept with the memo's
 * evidence as `history`, so both hooks and a replay see the same. That object has:
 *
 * - `statement`: the statement's fingerprint.
 * - `time`: when the statement began.
 * - `runs`: its earlier runs.
 * - `costs`: the factors that fit the cluster's runs.
 * - `others`: the same, fitted without this statement's own runs.
 */
#pragma once

#include "base/host.h"
#include "base/json.h"
#include "history/guard.h"
#include "model/settings.h"
#include "read/reading.h"

typedef struct {
    const BallastReading *reading;
    json_object *kept; /* that object; NULL if the history is off, or not worth reading */
    gchar *setup;      /* the digest of today's settings */
    gint date;         /* the latest date in the statement */
    BallastFactors costs;
    BallastFactors others;
    BallastPast past;
    BallastDrops drops;
    BallastGuard hold;
} BallastRecall;

/* Borrows all of its arguments. `host` may be NULL. */
void ballast_recall_init(BallastRecall *self, const BallastReading *reading,
                         const BallastSettings *settings, const BallastHost *host,
                         json_object *memo);
void ballast_recall_clear(BallastRecall *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastRecall, ballast_recall_clear)

/* Gives the insert at this place its `history`, and the cluster's `costs`. */
void ballast_recall_describe(const BallastRecall *self, BallastRequest *request, guint place);

/* Whether the last run showed that a trial compilation would change nothing. */
gboolean ballast_recall_spares_trial(const BallastRecall *self);

/* A new `guard` for the log; or NULL, if the guard did nothing. */
json_object *ballast_recall_write_guard(const BallastGuard *guard);

/* Adds Beeline's line for what the guard did. */
void ballast_recall_say_guard(GPtrArray *lines, const gchar *table, const BallastGuard *guard);
