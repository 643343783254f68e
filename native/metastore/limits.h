/* How much the client takes from a metastore. Past a maximum, the error is BALLAST_ERROR_LIMIT. */
#pragma once

enum {
    /* The partitions of one table. */
    BALLAST_METASTORE_MAX_PARTITIONS = 100000,
    /* The memory of one result, over all of its batches. A histogram takes up to about 3 kB. */
    BALLAST_METASTORE_MAX_RESULT_BYTES = 64 << 20,
    /* Partitions named in one call. Hive's own client uses the same number. */
    BALLAST_METASTORE_BATCH = 300,

    /* These four limit a single reply. */
    BALLAST_METASTORE_MAX_REPLY_BYTES = 64 << 20,
    BALLAST_METASTORE_MAX_STRING_BYTES = 16 << 20,
    BALLAST_METASTORE_MAX_DEPTH = 64,
    BALLAST_METASTORE_MAX_CONTAINER = BALLAST_METASTORE_MAX_PARTITIONS,
    /* The elements of all the lists, sets and maps in a reply together. Each partition repeats the
     * table's columns, so with a full batch this serves tables of about 3,000 columns. */
    BALLAST_METASTORE_MAX_OBJECTS = 1000000,
    /* The same limit for a reply with column statistics. It is lower, because there one byte of the
     * reply can make the generated code allocate 15 GObjects. */
    BALLAST_METASTORE_MAX_STATS_OBJECTS = 10 * BALLAST_METASTORE_BATCH,

    /* Passing these three is not an error. A longer COLUMN_STATS_ACCURATE counts as "not accurate",
     * a longer decimal gives no range (Hive's have at most 16 bytes), and a longer message is
     * cut. */
    BALLAST_METASTORE_MAX_ACCURATE_BYTES = 128 << 10,
    BALLAST_METASTORE_MAX_DECIMAL_BYTES = 32,
    BALLAST_METASTORE_MAX_MESSAGE_CHARS = 500,
};
