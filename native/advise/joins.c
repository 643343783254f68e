#include "joins.h"

#include "exploring.h"

/* Which of the join's keys is the side's bucket column `column`, or -1. */
static gint key_of(const BallastJoin *self, guint side, guint column)
{
    json_object *name =
        ballast_json_at(ballast_json_get(self->scans[side], "bucket_columns"), column);
    return name ? ballast_json_find(ballast_json_get(self->sides[side], "keys"),
                                    json_object_get_string(name))
                : -1;
}

gboolean ballast_join_read_bucketed(BallastJoin *self, const BallastAdvice *advice,
                                    json_object *join)
{
    guint columns = 0;
    for (guint i = 0; i < 2; i++) {
        self->sides[i] = ballast_json_at(ballast_json_get(join, "sides"), i);
        gdouble scan = MIN(ballast_json_number(self->sides[i], "scan"), G_MAXINT);
        self->scans[i] = ballast_json_at(ballast_advice_get(advice, "scans"), (guint)scan);
        if (!self->sides[i] || !ballast_json_flag(self->scans[i], "direct") ||
            !ballast_exploring_has_buckets(self->scans[i]))
            return FALSE;
        columns =
            MAX(columns, ballast_json_length(ballast_json_get(self->scans[i], "bucket_columns")));
    }
    for (guint column = 0; column < columns; column++) {
        if (key_of(self, 0, column) < 0 || key_of(self, 0, column) != key_of(self, 1, column))
            return FALSE;
    }
    return TRUE;
}

gboolean ballast_join_hashes_alike(const BallastJoin *self)
{
    return !ballast_json_flag(self->sides[0], "cast") &&
           !ballast_json_flag(self->sides[1], "cast") &&
           ballast_json_number(self->scans[0], "bucketing_version") ==
               ballast_json_number(self->scans[1], "bucketing_version");
}

guint ballast_join_common_buckets(const BallastJoin *self)
{
    guint a = (guint)MIN(ballast_json_number(self->scans[0], "buckets"), G_MAXINT);
    guint b = (guint)MIN(ballast_json_number(self->scans[1], "buckets"), G_MAXINT);
    while (b > 0) {
        guint rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}
