/* What an advice rule is given, and the functions with which it gives advice. */
#pragma once

#include "advise.h"
#include "base/text.h"

/*
 * How a table's layout divides rows among partitions and buckets: either the rows that a statement
 * writes, or those that the table holds. A rule that reads only this serves `ballast table` too.
 */
typedef struct {
    const gchar *db;
    const gchar *table;
    gchar *label; /* db.table */
    guint buckets;
    GArray *keys;                  /* the BallastKey whose values the profile has */
    const BallastProfile *profile; /* or NULL */
    gdouble partitions;            /* counted or seen, never guessed; 0 when not known */
    gdouble bytes;                 /* an upper estimate */
    gdouble least_bytes;
    gboolean large;           /* it passes ballast.min.bytes */
    gdouble writers;          /* at once; 0 if a hot partition holds nobody up */
    const gchar *indivisible; /* NULL, or why a cell has only one writer */
} BallastDivision;

typedef struct {
    const BallastSettings *settings;
    BallastHive hive;
    gdouble split_bytes;
    gboolean private_values;
    BallastDivision written; /* empty for a statement that writes no table */

    /*
     * One of these two is NULL: there is a decision for a statement, or a stored table for `ballast
     * table`.
     */
    const BallastDecision *decision;
    const BallastStored *stored;
    /* Never NULL: for a stored table its facts are empty, so rules that need some stay silent. */
    const BallastAdviceFacts *statement;

    BallastMetastore *metastore; /* rules go through lookup.h */
    gint64 deadline;
    const gchar *rule;
    GPtrArray *pieces; /* BallastRemark: the pieces of advice given so far */
    gboolean done;     /* a rule found a mistake in the statement, so later rules are skipped */
} BallastAdvice;

/*
 * Each line has the NAME of a `ballast_rule_NAME` in rules/, and the rule's id. The gravest come
 * first.
 */
// clang-format off
#define BALLAST_RULES(RULE) \
    RULE(strict_mode, "strict-mode") \
    RULE(repeated_partition_column, "repeated-partition-column") \
    RULE(rand_distribution, "rand-distribution") \
    RULE(partition_order, "partition-order") \
    RULE(tiny_partitions, "tiny-partitions") \
    RULE(skewed_partition, "skewed-partition") \
    RULE(bucket_count, "bucket-count") \
    RULE(load_bound, "load-bound") \
    RULE(static_key, "static-key") \
    RULE(partition_table, "partition-table") \
    RULE(partition_filter, "partition-filter") \
    RULE(bucket_map_join, "bucket-map-join") \
    RULE(bucket_sample, "bucket-sample") \
    RULE(block_sample, "block-sample") \
    RULE(parallel_stages, "parallel-stages") \
    RULE(stale_statistics, "stale-statistics")
// clang-format on

#define BALLAST_DECLARE_RULE(name, id) void ballast_rule_##name(BallastAdvice *self);
BALLAST_RULES(BALLAST_DECLARE_RULE)

/*
 * Adds a piece of advice about `table`, and returns it; `self` owns it. The message has no full
 * stop at its end.
 */
BallastRemark *ballast_advice_give(BallastAdvice *self, const gchar *table, const gchar *format,
                                   ...) G_GNUC_PRINTF(3, 4);

/* Whether this rule, which must be earlier in the list, has given advice. */
gboolean ballast_advice_has(const BallastAdvice *self, const gchar *rule);

/* These add a figure or a suggested statement to a piece of advice. */
void ballast_piece_count(BallastRemark *piece, const gchar *name, gdouble count);
void ballast_piece_ratio(BallastRemark *piece, const gchar *name, gdouble ratio);
void ballast_piece_suggest(BallastRemark *piece, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Whether a scan of the statement passes ballast.min.bytes, and the statement names its table: one
 * behind a view may be none of the user's business. */
gboolean ballast_advice_is_large(const BallastAdvice *self, const BallastScan *scan);
