/* A request's statement and plan, read for what may be done with them.
 *
 *   syntax.c                 the parse tree
 *   graph.c                  the operators
 *   branch.c, sink.c         an insert, and a file sink, as the moves see them
 *   variation.c, trace.c     what may differ in a second attempt; where the keys come from
 *   describe.c               all of it as the facts in model/request.h
 *
 * Reasons are NULL where the thing may be done, and last as long as the reading.
 */
#pragma once

#include "branch.h"
#include "hive.h"
#include "syntax.h"

typedef struct {
    json_object *request;
    json_object *hive;
    BallastSyntax *syntax; /* NULL if it could not be read, and `no_syntax` then says why */
    const gchar *no_syntax;
    const gchar *no_text; /* NULL, or why its tokens are missing, with or without its tree */
    BallastGraph *graph;
    gboolean compiled;  /* there is a plan; without, the graph is empty */
    gboolean optimized; /* the cost-based planner made the plan: see planners.h */
    GPtrArray *branches;

    gboolean masks;         /* a mask or a row filter applies */
    gboolean redacted;      /* a hook redacts the statement's text */
    gboolean again;         /* Hive is running the statement a second time, after a failure */
    gboolean on_llap;       /* some vertex runs on LLAP */
    gboolean kernel_failed; /* a worker could not load the kernel within the last hour */
} BallastReading;

/* Borrows both arguments. `compiled` is the object that has the `plan`: the request itself, or its
 * `trial`. */
BallastReading *ballast_reading_new(json_object *request, json_object *compiled);
void ballast_reading_free(BallastReading *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastReading, ballast_reading_free)

gboolean ballast_reading_explains(const BallastReading *self);

/* The branch at index `place`, or NULL past the last. */
const BallastBranch *ballast_reading_branch(const BallastReading *self, guint place);

/* A new list of the tables and views that the statement reads, as JSON objects. */
json_object *ballast_reading_inputs(const BallastReading *self);

/* For a statement with no dynamic-partition insert: a new list of the file sinks that write to a
 * table which exists already. */
GPtrArray *ballast_reading_static_sinks(const BallastReading *self);

/* NULL, or why the statement's tasks cannot run `part` of Ballast's code. Parts have the names that
 * the request's `lacks` uses. */
const gchar *ballast_reading_lacks(const BallastReading *self, const gchar *part);

/* The first file sink that deletes or updates rows, or NULL. */
const BallastOperator *ballast_reading_find_change(const BallastReading *self);

/* How many jobs Hive has planned to merge the written files if they turn out small. With `dynamic`,
 * only those for dynamic partitions count. */
guint ballast_reading_count_merges(const BallastReading *self, gboolean dynamic);
