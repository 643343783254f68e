/* A partition key as a split plan compares it.
 *
 * Two branches that share a partition lose rows, so ranges rest on two things. `sql` gives the same
 * value to all rows of one partition, the default partition's aliases apart. And bounds are drawn
 * only from values that are surely in the same order here as in Hive.
 */
#pragma once

#include <glib.h>

typedef enum {
    BALLAST_ORDER_TEXT,
    BALLAST_ORDER_INTEGER,
    BALLAST_ORDER_DECIMAL,
    BALLAST_ORDER_FLOATING,
    BALLAST_ORDER_BOOLEAN,
    BALLAST_ORDER_DATE,
    BALLAST_ORDER_TIMESTAMP,
} BallastOrder;

typedef struct {
    const gchar *name;
    const gchar *type;
    const gchar *column; /* that holds it, before Hive's cast */
    const gchar *default_partition;
    const gchar *const *made_from; /* the types in the column's expression, or NULL if not known */
    gboolean prunes;               /* a condition on it may choose the partitions that are read */
    gboolean beyond_ascii;         /* some of its bounds may be */
} BallastKeySpec;

typedef struct {
    const gchar *name;
    const gchar *type;
    const gchar *default_partition;
    BallastOrder order;
    gchar *sql;
    gboolean sql_makes_text; /* it has a function that gives a text */
    gchar *marked;           /* NULL, or `sql` with a mark at its end */
    GPtrArray *aliases; /* bounds that are in the default partition's range, whatever their order */
    gchar *folded;      /* NULL, or the column with NULL for each alias of the default partition */
} BallastSplitKey;

/* Borrows the spec's strings. FALSE if the default partition's rows cannot be told from others. */
gboolean ballast_split_key_init(BallastSplitKey *self, const BallastKeySpec *spec);
void ballast_split_key_clear(gpointer key);

/* A bound at or near a partition's value, or NULL if the value goes with the default partition. */
gchar *ballast_split_key_place(const BallastSplitKey *self, const gchar *value);

/* Of two bounds. NULL is the least. */
gint ballast_split_key_compare(const BallastSplitKey *self, const gchar *a, const gchar *b);

/* Moves a partition to the default partition's range. FALSE if no condition picks out just it. */
gboolean ballast_split_key_add_alias(BallastSplitKey *self, const gchar *value);

/* The condition "key `sign` bound". */
gchar *ballast_split_key_test(const BallastSplitKey *self, const gchar *sign, const gchar *bound);
