/*
 * Fetches what the metastore knows of an insert's sources, and keeps it, so that one decision asks
 * for each thing only once. Results are borrowed from the BallastFacts.
 *
 * BALLAST_ERROR_NOT_FOUND means that there is nothing to know, and its message says why. Any other
 * error ends the decision.
 */
#pragma once

#include "allowance.h"
#include "base/host.h"
#include "metastore/metastore.h"
#include "model/request.h"
#include "wire/questions.h"

typedef struct {
    const BallastRequest *request;
    const BallastHost *host;
    gint64 deadline;
    BallastAllowance allowance;
    BallastMetastore *metastore;
    guint samples;             /* how many samples were read */
    BallastSampleSize sampled; /* their totals */
    gboolean wants_sample;     /* a sample was skipped, since the user is not yet authorized */
    gdouble most_partitions;   /* by column statistics, once they have been read; or INFINITY */
    /* How many rows may pass a filter that let almost none of a glance through: see sample.c. */
    gdouble rare_rows;
    gdouble sampled_bytes; /* on disk, of the sources whose samples showed their columns' lengths */
    gdouble sampled_work;  /* the bytes that all their rows would take as written */
    GHashTable *sources;   /* private */
    GArray *past;          /* private to target.c */
} BallastFacts;

BallastFacts *ballast_facts_new(const BallastRequest *request, const BallastHost *host);
void ballast_facts_free(BallastFacts *self);

typedef struct {
    gdouble rows;          /* the best estimate of what is read; 0 only for an empty source */
    gboolean counted;      /* it rests on numRows, not on a guess from the size */
    gboolean fresh;        /* and the statistics describe today's files */
    GPtrArray *partitions; /* the BallastPartition that are read; empty without partitions */
    gdouble row_bytes;     /* for turning the size of a partition without numRows into rows */
} BallastSourceSize;

const BallastSourceSize *ballast_facts_get_size(BallastFacts *self, const BallastSource *source,
                                                GError **error);

/* The BallastColumnStats of one of the source's `columns`, one for each partition that is read or
 * one for the table. Statistics that cover only some of the source are NOT_FOUND. */
const GPtrArray *ballast_facts_get_column(BallastFacts *self, const BallastSource *source,
                                          guint column, GError **error);

/* Sets a NOT_FOUND error and returns NULL. */
gpointer ballast_no_evidence(GError **error, const gchar *format, ...) G_GNUC_PRINTF(2, 3);

/* Clears a NOT_FOUND `cause`; passes any other to `error` and returns FALSE. */
gboolean ballast_tolerate_absence(GError **cause, GError **error);
