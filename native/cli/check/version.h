/* The versions of Ballast's two files, read from their bytes: nothing is loaded or run.
 * Free a result with g_free(). An error's message continues a sentence that names the file. */
#pragma once

#include <glib.h>

typedef struct {
    const gchar *path;
    const guint8 *bytes;
    gsize length;
} BallastFile;

gchar *ballast_jar_version(const BallastFile *file, GError **error);

/* Fails too if this machine could not load the library. */
gchar *ballast_library_version(const BallastFile *file, GError **error);
