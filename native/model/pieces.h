/* A statement as Hive's parser takes it apart, for a split plan to put together again. Texts are
 * never NULL unless a comment says so. */
#pragma once

#include <glib.h>

typedef struct {
    const gchar *column; /* of an insert: the query's that holds it, or NULL */
    const gchar *name;   /* these two are of a DELETE or an UPDATE */
    const gchar *type;
    GStrv made_from;     /* the types in its expression, or NULL if they are not known */
    gboolean makes_text; /* a task may compute a text on its way to the key */
} BallastKeyPiece;

/* A term of an ORDER, CLUSTER, DISTRIBUTE or SORT BY. */
typedef struct {
    const gchar *clause; /* those words before a clause's first term, or else NULL */
    const gchar *column; /* of the query; or NULL, and it is then the `text` */
    const gchar *text;
    const gchar *order; /* "DESC NULLS LAST", or "" */
} BallastTerm;

/* What tells how many counters a range's job needs: see split/counters.h. */
typedef struct {
    gdouble spare;       /* how many more the statement's own plan may have */
    gdouble copies;      /* how many vertices of a union repeat what follows it, or 1 */
    gdouble per_edge;    /* what each shuffle adds beyond its operators */
    gboolean statistics; /* each branch gathers column statistics */
} BallastCounters;

typedef struct {
    const gchar *obstacle;    /* NULL, or why no plan is safe */
    GArray *keys;             /* BallastKeyPiece: the dynamic ones, or all of a changed table */
    gboolean prunes;          /* a table that is read has partitions */
    gboolean numbers_buckets; /* Hive may put each row's bucket into a spare vector of texts */
    BallastCounters counters;

    /* Of an insert. */
    const gchar *with;     /* its CTEs */
    const gchar *insert;   /* up to its column list */
    const gchar *query;    /* the rest but for the `tail`, as a subquery */
    GStrv columns;         /* the names of the query's, all different */
    GArray *tail;          /* BallastTerm */
    gboolean needs_cbo;    /* the query may differ without the cost-based planner */
    gboolean always_sorts; /* Hive gives every insert the sorted shuffle */
    gboolean batches_only; /* this Hive cannot be trusted with a multi-insert */
    gboolean
        reads_default; /* a source has a partition key that is text, so its default may be read */

    /* Of a DELETE or an UPDATE. */
    const gchar *change; /* all before WHERE */
    const gchar *where;
    GPtrArray *partitions; /* the names of those that are left after pruning */

    GStringChunk *texts; /* private */
} BallastPieces;

BallastPieces *ballast_pieces_new(void);
void ballast_pieces_free(BallastPieces *self);

/* Takes `text`, and returns a copy that lasts as long as the pieces. */
const gchar *ballast_pieces_keep(BallastPieces *self, gchar *text);

#define ballast_pieces_key(self, i) (&g_array_index((self)->keys, BallastKeyPiece, i))
