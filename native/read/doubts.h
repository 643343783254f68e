/* A "doubt" is a reason why a column may have other values when its task is run again, such as
 * "rand() may give other values". A BallastDoubts has one for each column that an operator puts
 * out, or NULL where the column is sure to repeat. The graph owns the texts. */
#pragma once

#include "graph.h"

typedef struct {
    const BallastGraph *graph;
    GHashTable *named;
    const gchar *others; /* the doubt of any column that is not in `named` */
    const gchar *any;    /* the worst doubt of all the columns */
    /* NULL, or the "steady" columns: those that have one value within each partition of a
     * window. */
    GHashTable *steady;
} BallastDoubts;

BallastDoubts *ballast_doubts_new(const BallastGraph *graph, const gchar *others);
void ballast_doubts_free(gpointer doubts);

void ballast_doubts_set(BallastDoubts *self, const gchar *name, const gchar *reason);
void ballast_doubts_set_steady(BallastDoubts *self, const gchar *name);

/* Adds `prefix` + each of `names`, computed by `expressions` from the columns of `input`. */
void ballast_doubts_compute(BallastDoubts *self, const gchar *prefix, json_object *names,
                            json_object *expressions, const BallastDoubts *input);

/* Adds the columns of every BallastDoubts in `all`. The sides of a join use the same names for
 * their columns, so a name gets the worst of its doubts on any side. */
void ballast_doubts_merge(BallastDoubts *self, const GPtrArray *all);

/* A name that is not known may be any of the columns, so it gets the worst doubt of them all. */
const gchar *ballast_doubts_of_column(const BallastDoubts *self, const gchar *name);
const gchar *ballast_doubts_of(const BallastDoubts *self, json_object *expression);
const gchar *ballast_doubts_of_all(const BallastDoubts *self, json_object *expressions);
gboolean ballast_doubts_is_steady(const BallastDoubts *self, json_object *expression);

/* The worse of two doubts, either of which may be NULL. The doubt about a window's tied rows is the
 * mildest. Of any other two, it returns the first. */
const gchar *ballast_doubt_worse(const gchar *one, const gchar *other);
