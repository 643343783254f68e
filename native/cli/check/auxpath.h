/* Where Ballast's files are on Hive's aux path. */
#pragma once

#include <glib.h>

#define BALLAST_LIBRARY_NAME "libballast.so"

/* Each array has paths. A file is listed once, however many links lead to it. */
typedef struct {
    GPtrArray *searched;  /* the entries, as they were written */
    GPtrArray *jars;      /* ballast*.jar, with links resolved as the JVM resolves them */
    GPtrArray *libraries; /* libballast.so, in a folder of the path or beside one of its files */
} BallastAuxPath;

/* `list` has folders and files, as paths or file: URIs, with commas or colons between. */
BallastAuxPath *ballast_aux_path_search(const gchar *list);

void ballast_aux_path_free(BallastAuxPath *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(BallastAuxPath, ballast_aux_path_free)
