/* What the history says of the statement at hand. It is read once, and kept with the memo's
 * evidence as `history`, so both hooks and a replay see the same:
 *
 *   statement, time     its fingerprint, and when it began
 *   runs                its earlier ones
 *   costs               the factors that fit the cluster, and `others`, those that do without it
 */
#pragma once

#include "base/host.h"
#include "history/guard.h"
#include "model/settings.h"
#include "read/reading.h"

typedef struct {
    const BallastReading *reading;
    json_object *kept;  /* NULL where the history is off, or is not for such a statement */
    json_object *today; /* its `setup` and `bytes` */
    BallastPast past;
    json_object *drops;
    json_object *hold; /* or NULL */
} BallastRecall;

/* Borrows all. `host` may be NULL. */
void ballast_recall_init(BallastRecall *self, const BallastReading *reading,
                         const BallastSettings *settings, const BallastHost *host,
                         json_object *memo);
void ballast_recall_clear(BallastRecall *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastRecall, ballast_recall_clear)

/* Adds `history` to the facts of the insert at this place. */
void ballast_recall_describe(const BallastRecall *self, json_object *facts, guint place);

/* Whether the last run showed that a trial compilation would change nothing. */
gboolean ballast_recall_spares_trial(const BallastRecall *self);

/* As the guard finds them, less any move that this release does not have. */
json_object *ballast_recall_find_drops(const BallastPast *past);

/* A new `guard` for the log, of these dropped moves; or NULL if there are none. */
json_object *ballast_recall_tell_drops(json_object *drops);

/* Adds Beeline's line for such a `guard`. */
void ballast_recall_say_guard(json_object *lines, const gchar *table, json_object *guard);
