/* Just enough of the ZIP format to reach a jar's manifest. The offsets are those of PKWARE's
 * APPNOTE. ZIP64 is not read: Ballast's jar is far too small for it. */
#include "cli/check/version.h"

#include "model/error.h"

#include <string.h>
#define ZLIB_CONST
#include <zlib.h>

#define MANIFEST "META-INF/MANIFEST.MF"
#define MAX_MANIFEST_BYTES (1 << 20)

enum { END_DIRECTORY = 16, END_SIZE = 22 };
enum {
    ENTRY_METHOD = 10,
    ENTRY_PACKED = 20,
    ENTRY_UNPACKED = 24,
    ENTRY_NAME = 28,
    ENTRY_EXTRA = 30,
    ENTRY_COMMENT = 32,
    ENTRY_LOCAL = 42,
    ENTRY_SIZE = 46,
};
enum { LOCAL_NAME = 26, LOCAL_EXTRA = 28, LOCAL_SIZE = 30 };

typedef struct {
    const guint8 *bytes;
    gsize length;
} Zip;

static gsize u16(const guint8 *at)
{
    return at[0] | (gsize)at[1] << 8;
}

static gsize u32(const guint8 *at)
{
    return u16(at) | u16(at + 2) << 16;
}

/* NULL unless `size` bytes lie at `offset` and start with `signature`. */
static const guint8 *span(Zip zip, gsize offset, gsize size, const gchar *signature)
{
    if (offset > zip.length || size > zip.length - offset)
        return NULL;
    const guint8 *at = zip.bytes + offset;
    return memcmp(at, signature, strlen(signature)) == 0 ? at : NULL;
}

/* The end record is followed by a comment of any length. */
static const guint8 *find_end(Zip zip)
{
    const guint8 *end = NULL;
    for (gsize offset = zip.length; offset > 0 && !end; offset--)
        end = span(zip, offset - 1, END_SIZE, "PK\5\6");
    return end;
}

static const guint8 *find_manifest(Zip zip, const guint8 *end)
{
    gsize offset = u32(end + END_DIRECTORY);
    for (const guint8 *entry; (entry = span(zip, offset, ENTRY_SIZE, "PK\1\2"));) {
        gsize name = u16(entry + ENTRY_NAME);
        if (name == strlen(MANIFEST) && span(zip, offset + ENTRY_SIZE, name, MANIFEST))
            return entry;
        offset += ENTRY_SIZE + name + u16(entry + ENTRY_EXTRA) + u16(entry + ENTRY_COMMENT);
    }
    return NULL;
}

static gchar *unpack(Zip zip, const guint8 *entry)
{
    gsize offset = u32(entry + ENTRY_LOCAL);
    gsize packed = u32(entry + ENTRY_PACKED), unpacked = u32(entry + ENTRY_UNPACKED);
    const guint8 *local = span(zip, offset, LOCAL_SIZE, "PK\3\4");
    if (!local || unpacked > MAX_MANIFEST_BYTES)
        return NULL;
    offset += LOCAL_SIZE + u16(local + LOCAL_NAME) + u16(local + LOCAL_EXTRA);
    const guint8 *data = span(zip, offset, packed, "");
    if (!data)
        return NULL;
    if (u16(entry + ENTRY_METHOD) != Z_DEFLATED)
        return g_strndup((const gchar *)data, packed);

    g_autofree gchar *text = g_malloc0(unpacked + 1);
    z_stream stream = {
        .next_in = data, .avail_in = packed, .next_out = (Bytef *)text, .avail_out = unpacked};
    gboolean whole =
        inflateInit2(&stream, -MAX_WBITS) == Z_OK && inflate(&stream, Z_FINISH) == Z_STREAM_END;
    inflateEnd(&stream);
    return whole ? g_steal_pointer(&text) : NULL;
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

gchar *ballast_jar_version(const guint8 *bytes, gsize length, GError **error)
{
    Zip zip = {bytes, length};
    const guint8 *end = find_end(zip);
    const guint8 *entry = end ? find_manifest(zip, end) : NULL;
    g_autofree gchar *manifest = entry ? unpack(zip, entry) : NULL;
    gchar *version = manifest ? find_version(manifest) : NULL;
    if (!version)
        g_set_error_literal(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                            !end        ? "is not a jar, or is cut short"
                            : !manifest ? "has no readable manifest"
                                        : "has no Implementation-Version in its manifest");
    return version;
}
