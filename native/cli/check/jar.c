/* The version in a jar's manifest. */
#include "cli/check/version.h"

#include "base/error.h"

#include <minizip/unzip.h>
#include <stdio.h>
#include <string.h>

#define MANIFEST "META-INF/MANIFEST.MF"
#define MAX_MANIFEST_BYTES (1 << 20)

/* Counts a read past the end of the file as an error. Otherwise minizip would accept a jar that
 * lacks its last bytes, which Java does not. */
static int has_failed(voidpf opaque G_GNUC_UNUSED, voidpf stream)
{
    return ferror(stream) || feof(stream);
}

/* The manifest's text, or NULL unless it is there, whole and within the limit. */
static gchar *read_manifest(unzFile jar)
{
    if (unzLocateFile(jar, MANIFEST, TRUE) != UNZ_OK || unzOpenCurrentFile(jar) != UNZ_OK)
        return NULL;
    g_autofree gchar *text = g_malloc0(MAX_MANIFEST_BYTES + 1);
    gboolean whole = unzReadCurrentFile(jar, text, MAX_MANIFEST_BYTES) >= 0 && unzeof(jar) == 1;
    return unzCloseCurrentFile(jar) == UNZ_OK && whole ? g_steal_pointer(&text) : NULL;
}

static gchar *find_version(const gchar *manifest)
{
    g_autoptr(GString) text = g_string_new(manifest);
    g_string_replace(text, "\r", "", 0);
    g_string_replace(text, "\n ", "", 0); /* a long line continues after a space */
    g_auto(GStrv) lines = g_strsplit(text->str, "\n", -1);
    const gchar *header = "Implementation-Version:";
    for (gchar **line = lines; *line; line++)
        if (g_str_has_prefix(*line, header))
            return g_strstrip(g_strdup(*line + strlen(header)));
    return NULL;
}

gchar *ballast_jar_version(const BallastFile *file, GError **error)
{
    zlib_filefunc64_def reader;
    fill_fopen64_filefunc(&reader);
    reader.zerror_file = has_failed;
    unzFile jar = unzOpen2_64(file->path, &reader);
    g_autofree gchar *manifest = jar ? read_manifest(jar) : NULL;
    gchar *version = manifest ? find_version(manifest) : NULL;
    if (!version)
        g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                            !jar        ? "is not a jar, or is cut short"
                            : !manifest ? "has no readable manifest"
                                        : "has no Implementation-Version in its manifest");
    if (jar)
        unzClose(jar);
    return version;
}
