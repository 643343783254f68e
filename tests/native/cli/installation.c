#include "installation.h"

#include <zlib.h>

gchar *read_snippet(const gchar *name)
{
    g_autofree gchar *path = g_build_filename(g_getenv("BALLAST_CONF"), name, NULL);
    return read_text(path);
}

static void put(GByteArray *out, guint64 value, guint bytes)
{
    guint64 little = GUINT64_TO_LE(value);
    g_byte_array_append(out, (const guint8 *)&little, bytes);
}

static void put_entry(GByteArray *jar, GByteArray *directory, const gchar *name, const gchar *text,
                      gboolean deflated)
{
    guint8 buffer[1024];
    uLongf size = sizeof buffer;
    ck_assert_int_eq(compress(buffer, &size, (const Bytef *)text, strlen(text)), Z_OK);
    /* A jar has the stream without zlib's header and checksum. */
    const guint8 *data = deflated ? buffer + 2 : (const guint8 *)text;
    size = deflated ? size - 6 : strlen(text);

    g_autoptr(GByteArray) shared = g_byte_array_new();
    put(shared, 20, 4);                        /* version needed, flags */
    put(shared, deflated ? Z_DEFLATED : 0, 6); /* method, time, date */
    put(shared, crc32(0, (const Bytef *)text, strlen(text)), 4);
    put(shared, size, 4);
    put(shared, strlen(text), 4);
    put(shared, strlen(name), 4); /* and no extra field */

    put(directory, 0x02014b50, 6); /* signature, made by */
    g_byte_array_append(directory, shared->data, shared->len);
    put(directory, 0, 2); /* comment */
    put(directory, 0, 8); /* disk, attributes */
    put(directory, jar->len, 4);
    g_byte_array_append(directory, (const guint8 *)name, strlen(name));

    put(jar, 0x04034b50, 4);
    g_byte_array_append(jar, shared->data, shared->len);
    g_byte_array_append(jar, (const guint8 *)name, strlen(name));
    g_byte_array_append(jar, data, size);
}

GByteArray *jar_new(const gchar *manifest, gboolean deflated)
{
    GByteArray *jar = g_byte_array_new();
    g_autoptr(GByteArray) directory = g_byte_array_new();
    put_entry(jar, directory, "META-INF/", "", FALSE);
    put_entry(jar, directory, "META-INF/MANIFEST.MF", manifest, deflated);
    guint offset = jar->len;
    g_byte_array_append(jar, directory->data, directory->len);
    put(jar, 0x06054b50, 8); /* signature, disks */
    put(jar, 0x00020002, 4); /* entries */
    put(jar, directory->len, 4);
    put(jar, offset, 6); /* and no comment */
    return jar;
}

void write_jar(const gchar *path, const gchar *manifest, gboolean deflated)
{
    g_autoptr(GByteArray) jar = jar_new(manifest, deflated);
    write_bytes(path, jar->data, jar->len);
}

GByteArray *library_new(void)
{
    gchar *bytes;
    gsize length;
    ck_assert(g_file_get_contents(g_getenv("BALLAST_STAND_IN"), &bytes, &length, NULL));
    return g_byte_array_new_take((guint8 *)bytes, length);
}

static void install(void)
{
    g_autofree gchar *logging = read_snippet("hive-log4j2.properties");
    g_autoptr(GByteArray) library = library_new();
    write_text("conf/hive-site.xml", SITE(TEZ PRE_HOOK OPTIONAL_HOOKS));
    write_text("conf/hive-log4j2.properties", logging);
    write_jar("auxlib/ballast.jar", MANIFEST, TRUE);
    write_bytes("auxlib/libballast.so", library->data, library->len);
}

void use_installation(TCase *tests)
{
    use_scratch_folder(tests);
    tcase_add_checked_fixture(tests, install, NULL);
}

void assert_findings(const gchar *arguments, const gchar *expected)
{
    g_autofree gchar *command = g_strconcat("check --json ", arguments, NULL);
    gint status = ballast(command);
    g_autoptr(GString) found = g_string_new(NULL);
    json_object *findings = ballast_json_get(last.json, "findings");
    for (guint i = 0; i < ballast_json_length(findings); i++) {
        json_object *finding = ballast_json_at(findings, i);
        const gchar *level = ballast_json_text(finding, "level", "");
        if (g_str_equal(level, "ok"))
            continue;
        ck_assert_str_ne(ballast_json_text(finding, "mend", ""), "");
        g_string_append_printf(found, "%s%s:%s", found->len ? " " : "", level,
                               ballast_json_text(finding, "id", ""));
    }
    ck_assert_str_eq(found->str, expected);
    gboolean faulty = strstr(expected, "fault:") != NULL;
    ck_assert_int_eq(status, faulty);
    assert_at("/ok", faulty ? "false" : "true");
}
