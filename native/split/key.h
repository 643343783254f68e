/* Says how a split plan compares a partition key, both here and in the SQL that it writes.
 *
 * A "bound" is a value at which a range may begin. An "alias" is a value that must be in the same
 * range as NULL, which is the default partition's. For example, rows whose key is
 * '__HIVE_DEFAULT_PARTITION__' go to the same folder as NULL's.
 *
 * Two branches that write one partition lose rows, so ranges rest on two things. The expression
 * `sql` gives the same value to all rows of one partition, apart from the default partition's
 * aliases. And bounds are drawn only from values that are surely in the same order here as in
 * Hive. */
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
    const gchar *column; /* the column that holds the key, before Hive's cast to `type` */
    const gchar *default_partition;
    const gchar *const *made_from; /* the types in the column's expression, or NULL if not known */
    gboolean prunes;               /* a condition on it may choose the partitions that are read */
    gboolean beyond_ascii;         /* some of its bounds may have characters outside ASCII */
} BallastKeySpec;

typedef struct {
    const gchar *name;
    const gchar *type;
    const gchar *default_partition;
    BallastOrder order;
    gchar *sql;
    gboolean sql_makes_text; /* it has a function that gives a text */
    /* NULL, or `sql` with a mark added to its text: see ballast_split_key_test() in key.c. */
    gchar *marked;
    GPtrArray *aliases; /* bounds that are in the default partition's range, whatever their order */
    gchar *folded;      /* NULL, or an expression that is the column with each alias made NULL */
} BallastSplitKey;

/* Borrows the spec's strings. FALSE if the default partition's rows cannot be told from others. */
gboolean ballast_split_key_init(BallastSplitKey *self, const BallastKeySpec *spec);
void ballast_split_key_clear(gpointer key);

/* The bound that stands for a partition's `value`: the value itself, or one near it that is safe to
 * compare. NULL if the value goes with the default partition. */
gchar *ballast_split_key_place(const BallastSplitKey *self, const gchar *value);

/* Compares two bounds, as strcmp() does. NULL is the least. */
gint ballast_split_key_compare(const BallastSplitKey *self, const gchar *a, const gchar *b);

/* Makes `value` an alias, which moves its partition to the default partition's range. FALSE if no
 * condition can pick out just that partition. */
gboolean ballast_split_key_add_alias(BallastSplitKey *self, const gchar *value);

/* A new condition that compares the key with `bound`. `sign` is an operator, such as ">=". */
gchar *ballast_split_key_test(const BallastSplitKey *self, const gchar *sign, const gchar *bound);
