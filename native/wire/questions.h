/*
 * The questions that a decision asks of its host, the Java side, other than calls to the metastore.
 * docs/architecture.md has the formats. A refusal is BALLAST_ERROR_NOT_FOUND, with the host's
 * reason.
 */
#pragma once

#include "base/host.h"
#include "model/request.h"

/*
 * Has Hive compute the partition keys for `rows` rows of the source's `columns`. `values` has the
 * rows one after another, with NULL for SQL's NULL. The new list has a GStrv for each row, which is
 * empty if a filter drops the row.
 */
GPtrArray *ballast_ask_keys(const BallastHost *host, const BallastSource *source,
                            const gchar *const *values, guint rows, GError **error);

/* How much a sample may read, or how much one did. */
typedef struct {
    gdouble rows;
    gdouble blocks; /* 0 sets no limit */
    gdouble bytes;
    gdouble millis;
} BallastSampleSize;

typedef struct {
    GStrv values;
    gdouble rows; /* the key's estimated rows in the whole source */
    gdouble seen;
    /* These four are set only behind a GROUP BY. */
    gdouble groups;
    gdouble lone_groups;      /* groups that were seen in only one row */
    gdouble one_block_groups; /* groups that were seen in only one block */
    gdouble block_groups;     /* groups, each counted once for every block that has it */
} BallastSampleKey;

typedef struct {
    BallastSampleSize read;
    GArray *keys;    /* BallastSampleKey */
    GArray *lengths; /* gdouble: the mean bytes of each column of varying length; or NULL */
    gdouble source_rows;
    gdouble unlisted_rows;
    gdouble coverage; /* the share of the source that was read */
    gdouble runs;     /* how many runs of neighbouring rows with one key were seen */
    gboolean whole;
    gboolean grouped;
} BallastSample;

BallastSample *ballast_ask_sample(const BallastHost *host, const BallastSource *source,
                                  const BallastSampleSize *most, gboolean glance, GError **error);
void ballast_sample_free(BallastSample *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastSample, ballast_sample_free)

#define ballast_sample_key(self, i) (&g_array_index((self)->keys, BallastSampleKey, i))

typedef struct {
    gdouble names;       /* that HDFS's quota leaves, or INFINITY */
    GPtrArray *triggers; /* the conditions of the active workload triggers */
} BallastRoom;

/*
 * Asks what the quota and the triggers allow in a table's folder. If the host cannot say, there are
 * no bounds.
 */
BallastRoom ballast_ask_room(const BallastHost *host, const gchar *location);
void ballast_room_clear(BallastRoom *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastRoom, ballast_room_clear)
