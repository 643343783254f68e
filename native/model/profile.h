/* A profile: the rows that an insert is expected to put in each partition. */
#pragma once

#include <glib.h>

typedef struct {
    /* Of the dynamic keys, as in a folder's name before escaping. NULL is the default partition's
     * name, and a key in the profile's `any_value` is "". */
    GStrv values;
    gdouble rows;
    gdouble seen; /* in how many independent observations */
} BallastPart;

/* How many partitions the insert writes. */
typedef struct {
    gdouble least;  /* surely */
    gdouble likely; /* 0 when nothing is known */
    gdouble most;   /* with the estimate's error; INFINITY when the count is only a floor */
} BallastCount;

typedef struct {
    const gchar *evidence; /* static; the log's word for it */
    gchar *origin;         /* for people: "from the last 7 loads" */
    gdouble confidence;    /* in the shares, from 0 to 1 */
    gboolean complete;     /* an even profile means even data, so dearer evidence is not needed */
    /* Each is NULL, or why the figure is only a guess. They are static, or lent by the request. */
    const gchar *rows_doubt;
    const gchar *shares_doubt;
    gboolean of_groups; /* its rows are the groups of a GROUP BY, and not what goes into them */
    GPtrArray *parts;   /* BallastPart; once finished, the largest first */
    guint32 any_value;  /* a mask of the keys that are new each time, and so are not listed */
    gdouble unforeseen_rows;
    gdouble rows; /* listed and unforeseen */
    gdouble bytes;
    BallastCount count;
    GHashTable *index; /* private */
} BallastProfile;

BallastProfile *ballast_profile_new(const gchar *evidence, gdouble confidence);
void ballast_profile_free(BallastProfile *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastProfile, ballast_profile_free)

/* Takes `values`. Equal values add up. */
void ballast_profile_add(BallastProfile *self, GStrv values, gdouble rows, gdouble seen);

/* For a profile drawn from observations: keys that were never seen are expected to hold as many
 * rows as those seen just once (the Good-Turing estimate). */
void ballast_profile_expect_unforeseen(BallastProfile *self);

/* Sorts the parts, and scales them so that they total `rows`. */
void ballast_profile_finish(BallastProfile *self, gdouble rows);

/* Adds a finished profile of other rows of the same insert. Finish `self` again afterwards. */
void ballast_profile_merge(BallastProfile *self, const BallastProfile *other);

/* The distinct values that are listed for one key; 0 if `self` is NULL. */
guint ballast_profile_count_values(const BallastProfile *self, guint key);

/* Whether the largest partition is well above the mean. */
gboolean ballast_profile_is_skewed(const BallastProfile *self);

#define ballast_profile_part(self, i) ((const BallastPart *)g_ptr_array_index((self)->parts, i))
