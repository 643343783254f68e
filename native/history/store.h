/*
 * Reads and writes the runs that are kept under one name: a statement's fingerprint, or the
 * cluster's name. docs/architecture.md has the format.
 *
 * Nothing is locked or overwritten. A writer merges the files that it finds, adds its run, writes a
 * new file, and only then removes those that it merged. So two writers at once leave two files,
 * which the next one merges. A writer that is killed leaves a file that does not parse, and loses
 * no earlier run.
 */
#pragma once

#include "base/host.h"
#include "base/json.h"

#define BALLAST_HISTORY_VERSION 1
#define BALLAST_CLUSTER_NAME "cluster"

typedef struct {
    const BallastHost *host;
    const gchar *name;
    json_object *runs;  /* the oldest first */
    json_object *spent; /* the names of the files that the next save replaces */
} BallastStore;

/*
 * Reads the runs under `name`, leaving out any file that cannot be read. Borrows `host` and `name`.
 */
void ballast_store_open(BallastStore *self, const BallastHost *host, const gchar *name);
void ballast_store_clear(BallastStore *self);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(BallastStore, ballast_store_clear)

/* Gives the run its `time` and `number`, and adds a reference to it. It replaces one with the same
 * `id`. Runs that are no longer needed are forgotten. */
void ballast_store_add(BallastStore *self, json_object *run);

gboolean ballast_store_save(const BallastStore *self, GError **error);
