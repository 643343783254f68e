/* Reads every table of some databases, on a few connections at once, and shows its progress. */
#pragma once

#include "cli/connection.h"
#include "cli/survey/prospect.h"

/* Of a table's partitions, only the last so many by name are read. */
#define BALLAST_SURVEYED_PARTITIONS 100

typedef struct {
    GPtrArray *prospects; /* BallastProspect, the largest saving first */
    GPtrArray *problems;  /* a sentence for each table that could not be read */
    guint tables;         /* all that were listed, including the next two kinds */
    guint unsized;        /* tables with no recorded size */
    guint others;         /* views, and the tables of storage handlers */
} BallastWalk;

/* An empty `databases` stands for all. `self` must be cleared even if this fails. */
gboolean ballast_walk(BallastWalk *self, const BallastAddress *address, GStrv databases,
                      guint slots, GError **error);
void ballast_walk_clear(BallastWalk *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastWalk, ballast_walk_clear)
