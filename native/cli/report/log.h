/* Reads logs as they are really kept, a line at a time, and accounts for every line. */
#pragma once

#include "base/json.h"

#define BALLAST_LOG_VERSION 1

typedef enum {
    BALLAST_SKIP_BLANK,
    BALLAST_SKIP_CUT,
    BALLAST_SKIP_LONG,
    BALLAST_SKIP_ENCODING,
    BALLAST_SKIP_SYNTAX,
    BALLAST_SKIP_NEWER,
    BALLAST_SKIP_FOREIGN,
    BALLAST_SKIPS,
} BallastSkip;

typedef struct {
    const gchar *id, *words;
} BallastSkipName;

extern const BallastSkipName ballast_skip_names[BALLAST_SKIPS];

/*
 * What was read and skipped so far. Start with zeros, and with `problems` an empty array that frees
 * its strings.
 */
typedef struct {
    guint files, failed;
    guint64 records;
    guint64 skipped[BALLAST_SKIPS];
    gchar *first_skipped[BALLAST_SKIPS]; /* file:line */
    GPtrArray *problems;                 /* a sentence for each file that was not read whole */
} BallastLogReading;

/* Borrows a record of this version. FALSE if it is not one of Ballast's after all. */
typedef gboolean (*BallastRecordFunc)(json_object *record, gpointer data);

/* `path` is plain or gzipped, or "-" for standard input. */
void ballast_log_read(const gchar *path, BallastLogReading *reading, BallastRecordFunc take,
                      gpointer data);

guint64 ballast_reading_count_skipped(const BallastLogReading *self);

/* Whether no record was read, for another reason than that the logs are empty. */
gboolean ballast_reading_is_useless(const BallastLogReading *self);

void ballast_reading_clear(BallastLogReading *self);
