#include "joins.h"

#include "exploring.h"

/* Which of the join's keys is the side's bucket column `column`, or -1. */
static gint key_of(const BallastJoinSide *side, guint column)
{
    const GPtrArray *columns = side->scan->bucket_columns;
    return column < columns->len ? ballast_names_find(side->keys, columns->pdata[column]) : -1;
}

gboolean ballast_join_is_on_buckets(const BallastJoin *self)
{
    guint columns = 0;
    for (guint i = 0; i < 2; i++) {
        const BallastScan *scan = self->sides[i].scan;
        if (!scan->direct || !ballast_exploring_has_buckets(scan))
            return FALSE;
        columns = MAX(columns, scan->bucket_columns->len);
    }
    for (guint column = 0; column < columns; column++) {
        gint key = key_of(&self->sides[0], column);
        if (key < 0 || key != key_of(&self->sides[1], column))
            return FALSE;
    }
    return TRUE;
}

gboolean ballast_join_hashes_alike(const BallastJoin *self)
{
    return !self->sides[0].cast && !self->sides[1].cast &&
           self->sides[0].scan->bucketing_version == self->sides[1].scan->bucketing_version;
}

guint ballast_join_common_buckets(const BallastJoin *self)
{
    guint a = (guint)MIN(self->sides[0].scan->buckets, G_MAXINT);
    guint b = (guint)MIN(self->sides[1].scan->buckets, G_MAXINT);
    while (b > 0) {
        guint rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}
