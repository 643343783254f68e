#include "spawn.h"

#include <glib/gstdio.h>
#include <sys/wait.h>

Run last;
static gchar *scratch;

static void forget_run(void)
{
    g_free(last.out);
    g_free(last.err);
    json_object_put(last.json);
    last = (Run){0};
}

static void enter(void)
{
    umask(022);
    scratch = g_dir_make_tmp("ballast-cli-XXXXXX", NULL);
    ck_assert_int_eq(g_chdir(scratch), 0);
    g_unsetenv("HIVE_HOME");
    g_unsetenv("HIVE_CONF_DIR");
    g_unsetenv("HIVE_AUX_JARS_PATH");
}

static void remove_tree(const gchar *path)
{
    g_autoptr(GDir) folder =
        g_file_test(path, G_FILE_TEST_IS_SYMLINK) ? NULL : g_dir_open(path, 0, NULL);
    for (const gchar *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree gchar *child = g_build_filename(path, name, NULL);
        remove_tree(child);
    }
    ck_assert_int_eq(g_remove(path), 0);
}

static void leave(void)
{
    forget_run();
    ck_assert_int_eq(g_chdir("/"), 0);
    remove_tree(scratch);
    g_free(scratch);
}

void use_scratch_folder(TCase *tests)
{
    tcase_add_checked_fixture(tests, enter, leave);
}

gint ballast(const gchar *arguments)
{
    forget_run();
    g_autofree gchar *script = g_strconcat("exec \"$BALLAST_COMMAND\" ", arguments, NULL);
    gchar *argv[] = {"/bin/sh", "-c", script, NULL};
    gint status;
    ck_assert(g_spawn_sync(NULL, argv, NULL, 0, NULL, NULL, &last.out, &last.err, &status, NULL));
    /* A sanitizer exits with 1, as a fault does. */
    ck_assert_msg(WIFEXITED(status) && !strstr(last.err, "Sanitizer") &&
                      !strstr(last.err, "runtime error") && !strstr(last.err, "CRITICAL"),
                  "%.3000s", last.err);
    last.json = json_tokener_parse(last.out);
    return WEXITSTATUS(status);
}

void write_bytes(const gchar *path, gconstpointer bytes, gsize length)
{
    g_autofree gchar *folder = g_path_get_dirname(path);
    ck_assert_int_eq(g_mkdir_with_parents(folder, 0755), 0);
    ck_assert(g_file_set_contents(path, bytes, (gssize)length, NULL));
}

void write_text(const gchar *path, const gchar *text)
{
    write_bytes(path, text, strlen(text));
}

void write_utf16(const gchar *path, const gchar *text)
{
    gsize length;
    g_autofree gchar *bytes = g_convert(text, -1, "UTF-16", "UTF-8", NULL, &length, NULL);
    write_bytes(path, bytes, length);
}

gchar *read_text(const gchar *path)
{
    gchar *text;
    ck_assert_msg(g_file_get_contents(path, &text, NULL, NULL), "cannot read %s", path);
    return text;
}

const gchar *at(const gchar *pointer)
{
    json_object *value;
    ck_assert_msg(last.json, "not JSON: %.2000s", last.out);
    return json_pointer_get(last.json, pointer, &value) == 0 ? json_object_get_string(value) : NULL;
}
