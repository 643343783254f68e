#include "cli/check/auxpath.h"

#include <stdlib.h>
#include <string.h>

static void add_once(GPtrArray *paths, const gchar *path)
{
    if (!g_ptr_array_find_with_equal_func(paths, path, g_str_equal, NULL))
        g_ptr_array_add(paths, g_strdup(path));
}

/* A broken link is kept, so that it is reported as unreadable and not as missing. */
static void add_if_there(GPtrArray *paths, const gchar *folder, const gchar *name)
{
    g_autofree gchar *path = g_build_filename(folder, name, NULL);
    char *real = realpath(path, NULL);
    if (real || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        add_once(paths, real ? real : path);
    free(real);
}

static void consider_jar(BallastAuxPath *self, const gchar *folder, const gchar *name)
{
    if (g_pattern_match_simple("ballast*.jar", name))
        add_if_there(self->jars, folder, name);
}

static void search_folder(BallastAuxPath *self, const gchar *folder)
{
    g_autoptr(GDir) listing = g_dir_open(folder, 0, NULL);
    for (const gchar *name; listing && (name = g_dir_read_name(listing));)
        consider_jar(self, folder, name);
    add_if_there(self->libraries, folder, BALLAST_LIBRARY_NAME);
}

static void search_entry(BallastAuxPath *self, const gchar *path)
{
    g_autofree gchar *folder = g_path_get_dirname(path);
    g_autofree gchar *name = g_path_get_basename(path);
    if (g_file_test(path, G_FILE_TEST_IS_DIR)) {
        search_folder(self, path);
    } else if (g_str_equal(name, "*")) {
        search_folder(self, folder);
    } else {
        consider_jar(self, folder, name);
        add_if_there(self->libraries, folder, BALLAST_LIBRARY_NAME);
    }
}

static gint compare_paths(gconstpointer a, gconstpointer b)
{
    return strcmp(*(gchar *const *)a, *(gchar *const *)b);
}

BallastAuxPath *ballast_aux_path_search(const gchar *list)
{
    BallastAuxPath *self = g_new(BallastAuxPath, 1);
    self->searched = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->jars = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    self->libraries = g_ptr_array_new_null_terminated(1, g_free, TRUE);

    g_auto(GStrv) items = g_strsplit(list, ",", -1);
    for (gchar **item = items; *item; item++) {
        if (!*g_strstrip(*item))
            continue;
        add_once(self->searched, *item);
        if (strstr(*item, "://") && !g_str_has_prefix(*item, "file:"))
            continue; /* the JVM loads no library from HDFS */
        /* Splitting at colons also parts "file:" from its path. The path's extra slashes do no
         * harm. */
        g_auto(GStrv) paths = g_strsplit(*item, ":", -1);
        for (gchar **path = paths; *path; path++)
            if (**path && !(path[1] && g_str_equal(*path, "file")))
                search_entry(self, *path);
    }
    g_ptr_array_sort(self->jars, compare_paths);
    return self;
}

void ballast_aux_path_free(BallastAuxPath *self)
{
    g_ptr_array_unref(self->searched);
    g_ptr_array_unref(self->jars);
    g_ptr_array_unref(self->libraries);
    g_free(self);
}
