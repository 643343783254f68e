/* For each column that an operator puts out, why it may differ when its task is run again. A reason
 * is text that the graph keeps, or NULL where the column is sure to repeat. */
#pragma once

#include "graph.h"

typedef struct {
    const BallastGraph *graph;
    GHashTable *named;
    const gchar *others; /* for the columns whose names are not known */
    const gchar *any;    /* the first reason of all */
    GHashTable *steady;  /* NULL, or the columns with one value in each of a window's partitions */
} BallastDoubts;

BallastDoubts *ballast_doubts_new(const BallastGraph *graph, const gchar *others);
void ballast_doubts_free(gpointer doubts);

void ballast_doubts_set(BallastDoubts *self, const gchar *name, const gchar *reason);
void ballast_doubts_set_steady(BallastDoubts *self, const gchar *name);

/* Adds `prefix` + each of `names`, computed by `expressions` from the columns of `input`. */
void ballast_doubts_compute(BallastDoubts *self, const gchar *prefix, json_object *names,
                            json_object *expressions, const BallastDoubts *input);

/* Adds the columns of a list of BallastDoubts. The sides of a join use the same names, and a name
 * then stands for all of its columns. */
void ballast_doubts_merge(BallastDoubts *self, const GPtrArray *all);

/* A name that is not known may be any column. */
const gchar *ballast_doubts_of_column(const BallastDoubts *self, const gchar *name);
const gchar *ballast_doubts_of(const BallastDoubts *self, json_object *expression);
const gchar *ballast_doubts_of_all(const BallastDoubts *self, json_object *expressions);
gboolean ballast_doubts_is_steady(const BallastDoubts *self, json_object *expression);

/* Of two reasons, either of which may be NULL. A window's ties are the mildest. */
const gchar *ballast_doubt_worse(const gchar *one, const gchar *other);
