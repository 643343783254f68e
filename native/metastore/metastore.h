/* A read-only client of Hive's metastore.
 *
 * One client serves one thread; any number of clients may work at once. Results belong to the
 * caller. Deadlines are in g_get_monotonic_time() units and cover the client's whole life. No
 * reply, however cut, large or slow, aborts or hangs the process: it becomes a BALLAST_ERROR.
 */
#pragma once

#include <glib.h>

/* What Hive keeps in a table's or a partition's parameters. -1 is "not known". */
typedef struct {
    gint64 rows;
    gint64 bytes; /* on disk */
    gint64 files;
    gboolean accurate; /* Hive vouches that the counts describe today's files */
} BallastCounts;

typedef enum {
    BALLAST_TABLE_OTHER, /* a view of either kind, or the table of a storage handler */
    BALLAST_TABLE_EXTERNAL,
    BALLAST_TABLE_MANAGED, /* without transactions */
    BALLAST_TABLE_INSERT_ONLY,
    BALLAST_TABLE_ACID,
} BallastTableKind;

/* No field is NULL. Text that the metastore left out is "". */
typedef struct {
    gchar *name;
    BallastTableKind kind;
    gchar *input_format; /* a class's name */
    GStrv columns;
    GStrv column_types;
    GStrv partition_keys;
    GStrv key_types;
    gint buckets; /* 0 when the table has none */
    GStrv bucket_columns;
    GStrv sort_columns;
    GStrv sort_orders; /* ASC or DESC */
    BallastCounts counts;
} BallastTable;

typedef struct {
    GStrv values; /* unescaped, in the order of the table's partition keys */
    BallastCounts counts;
} BallastPartition;

typedef struct {
    gchar *column;
    gint64 nulls;    /* -1 when not known */
    gint64 distinct; /* -1 when not known */
    gboolean has_range;
    gdouble low; /* dates in days and timestamps in seconds since 1970 */
    gdouble high;
    GBytes *histogram; /* a serialised KLL sketch, or NULL */
} BallastColumnStats;

void ballast_table_free(BallastTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastTable, ballast_table_free)

typedef struct BallastMetastore BallastMetastore;

/* Answers one whole binary-protocol Thrift call with the whole reply, or fails. */
typedef GBytes *(*BallastExchange)(gpointer host, GBytes *call, GError **error);

/* A client that sends its calls through `exchange`, so that the host's own connection carries them.
 * The deadline cannot interrupt a slow exchange: only the host can. */
BallastMetastore *ballast_metastore_new_hosted(BallastExchange exchange, gpointer host,
                                               gint64 deadline);

/* A client over a plain socket to `uri`, which is thrift://host:port. */
BallastMetastore *ballast_metastore_connect(const gchar *uri, gint64 deadline, GError **error);

void ballast_metastore_free(BallastMetastore *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastMetastore, ballast_metastore_free)

/* FALSE once a call has broken off before the end of its reply, as on a timeout or malformed bytes.
 * An exception that the call declares, such as "no such table", does not count. Later calls are
 * still tried, and a client with a socket connects anew for them. */
gboolean ballast_metastore_is_usable(const BallastMetastore *self);

/* These two return arrays of strings. */
GPtrArray *ballast_metastore_get_databases(BallastMetastore *self, GError **error);
GPtrArray *ballast_metastore_get_table_names(BallastMetastore *self, const gchar *db,
                                             GError **error);

/* The BallastTable of each of `names` that exists, in any order, read in one call. */
GPtrArray *ballast_metastore_get_tables(BallastMetastore *self, const gchar *db,
                                        const GPtrArray *names, GError **error);

BallastTable *ballast_metastore_get_table(BallastMetastore *self, const gchar *db,
                                          const gchar *table, GError **error);

/* Every partition's name (`a=1/b=x%2Fy`), as strings, in the metastore's order. */
GPtrArray *ballast_metastore_get_partition_names(BallastMetastore *self, const gchar *db,
                                                 const gchar *table, GError **error);

/* Every partition's name if there are at most `most`, and otherwise BALLAST_ERROR_NOT_FOUND. The
 * metastore is asked for only one more than `most`. A finite `most` is capped at 32,766. */
GPtrArray *ballast_metastore_get_few_names(BallastMetastore *self, const gchar *db,
                                           const gchar *table, gdouble most, GError **error);

/* The BallastPartition of each of `names` that exists, in any order, read in batches. */
GPtrArray *ballast_metastore_get_partitions(BallastMetastore *self, const gchar *db,
                                            const gchar *table, const GPtrArray *names,
                                            GError **error);

/* Like ballast_metastore_get_partitions(), where `names` are all of the table's partitions and fit
 * in one batch. It asks for the table's partitions without naming them. That spares the metastore's
 * database a search by name, in which other tables' partitions match too. */
GPtrArray *ballast_metastore_get_all_partitions(BallastMetastore *self, const gchar *db,
                                                const gchar *table, const GPtrArray *names,
                                                GError **error);

/* The BallastColumnStats of `column`: none or one for an unpartitioned table (`names` is NULL),
 * else one for each named partition that has statistics, read in batches. */
GPtrArray *ballast_metastore_get_column_stats(BallastMetastore *self, const gchar *db,
                                              const gchar *table, const gchar *column,
                                              const GPtrArray *names, GError **error);
