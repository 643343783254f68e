/* The names of a query's columns. An insert goes by their places, but a condition on the query's
 * rows needs names. A wrong one would put a partition in two ranges, so nothing is guessed. */
#pragma once

#include "read/reading.h"

typedef struct {
    json_object *names;  /* all different */
    GPtrArray *items;    /* each one's select item, or NULL for one of a star or a table function */
    GHashTable *aliases; /* the edits that name the columns which had no name of their own */
} BallastColumns;

/* Returns NULL, or why they cannot be named. Clear `self` in either case. */
const gchar *ballast_columns_init(BallastColumns *self, const BallastReading *reading);
void ballast_columns_clear(BallastColumns *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastColumns, ballast_columns_clear)
