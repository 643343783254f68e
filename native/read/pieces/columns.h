/* Works out the names of a query's columns, for a split plan. An insert matches columns by
 * position, but a range's WHERE condition needs names. A wrong name would put a partition in two
 * ranges, so nothing is guessed. */
#pragma once

#include "read/reading.h"

typedef struct {
    json_object *names; /* all different */
    GPtrArray *items;   /* each one's select item; NULL if it comes from a * or a table function */
    /* Edits for ballast_syntax_between() that add a name where one is needed. */
    GHashTable *aliases;
} BallastColumns;

/* Returns NULL, or why the columns cannot be named. Clear `self` in either case. */
const gchar *ballast_columns_init(BallastColumns *self, const BallastReading *reading);
void ballast_columns_clear(BallastColumns *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastColumns, ballast_columns_clear)
