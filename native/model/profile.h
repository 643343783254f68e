/* A profile: the rows that an insert is expected to put in each partition. */
#pragma once

#include <glib.h>

typedef struct {
    /*
     * A part is one partition of the profile. These are the values of its dynamic keys, as in a
     * folder's name before escaping. SQL's NULL is given as the default partition's name, and a key
     * in the profile's `any_value` as "".
     */
    GStrv values;
    gdouble rows;
    gdouble seen; /* how many independent observations met this partition */
} BallastPart;

/* How many partitions the insert writes. */
typedef struct {
    gdouble least;  /* it is sure to write this many */
    gdouble likely; /* 0 when nothing is known */
    gdouble most;   /* allows for the estimate's error; INFINITY if nothing bounds it */
} BallastCount;

typedef struct {
    const gchar *evidence; /* the log's word for the kind of evidence; a static text */
    gchar *origin;         /* for people: "from the last 7 loads" */
    gdouble confidence;    /* how far the partitions' shares can be trusted, from 0 to 1 */
    gboolean complete;     /* an even profile means even data, so dearer evidence is not needed */
    /*
     * Why the count of rows, or their division among partitions, is only a guess; or NULL if it is
     * not. The texts are static, or borrowed from the request.
     */
    const gchar *rows_doubt;
    const gchar *shares_doubt;
    gboolean of_groups; /* its rows are the groups of a GROUP BY, and not what goes into them */
    GPtrArray *parts;   /* BallastPart; once finished, the largest first */
    guint32 any_value;  /* a bit for each key that is new in each load, and so not listed */
    gdouble unforeseen_rows;
    gdouble rows; /* listed and unforeseen */
    gdouble bytes;
    BallastCount count;
    GHashTable *index; /* private */
} BallastProfile;

BallastProfile *ballast_profile_new(const gchar *evidence, gdouble confidence);
void ballast_profile_free(BallastProfile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastProfile, ballast_profile_free)

/* Adds rows to the partition with these `values`, which may be listed already. Takes `values`. */
void ballast_profile_add(BallastProfile *self, GStrv values, gdouble rows, gdouble seen);

/* For a profile drawn from observations: keys that were never seen are expected to hold as many
 * rows as those seen just once (the Good-Turing estimate). */
void ballast_profile_expect_unforeseen(BallastProfile *self);

/* Sorts the parts, and scales them so that they total `rows`. */
void ballast_profile_finish(BallastProfile *self, gdouble rows);

/*
 * Adds the finished profile of another source of the same insert, as in a union. Call
 * ballast_profile_finish() on `self` again afterwards.
 */
void ballast_profile_merge(BallastProfile *self, const BallastProfile *other);

/* The distinct values that are listed for one key; 0 if `self` is NULL. */
guint ballast_profile_count_values(const BallastProfile *self, guint key);

/* Whether the largest partition is well above the mean. */
gboolean ballast_profile_is_skewed(const BallastProfile *self);

#define ballast_profile_part(self, i) ((const BallastPart *)g_ptr_array_index((self)->parts, i))
