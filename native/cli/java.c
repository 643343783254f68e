#include "cli/java.h"

#include "cli/command.h"

#include <sys/wait.h>

#include "base/error.h"
#include "base/text.h"
#include "cli/check/auxpath.h"

static const gchar *variable(const gchar *name)
{
    return BALLAST_OR(g_getenv(name), "");
}

/* Looks for the jar where the release archive, `meson install` and the build put it in relation to
 * this command, and on Hive's aux path. The first is taken, so that during an upgrade the command
 * runs the jar of its own release. */
static gchar *find_jar(GError **error)
{
    g_autofree gchar *self = g_file_read_link("/proc/self/exe", error);
    if (!self)
        return NULL;
    g_autofree gchar *bin = g_path_get_dirname(self);
    g_autofree gchar *own =
        g_strdup_printf("%s/../auxlib,%s/../lib/ballast,%s/../..", bin, bin, bin);
    g_autofree gchar *hives =
        g_strdup_printf("%s/auxlib,%s", variable("HIVE_HOME"), variable("HIVE_AUX_JARS_PATH"));
    const gchar *const places[] = {own, hives};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autoptr(BallastAuxPath) found = ballast_aux_path_search(places[i]);
        if (found->jars->len > 0)
            return g_strdup(found->jars->pdata[0]);
    }
    g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_NOT_FOUND,
                "ballast.jar is not beside this command, in $HIVE_HOME/auxlib or on "
                "$HIVE_AUX_JARS_PATH");
    return NULL;
}

gboolean ballast_java_start(const gchar *conf, const gchar *const *command, int channel, GPid *pid,
                            GError **error)
{
    if (!*variable("HIVE_HOME") && !*variable("CLASSPATH"))
        return ballast_misuse(error, "set HIVE_HOME or CLASSPATH, so that Hive's jars are found");
    g_autofree gchar *jar = find_jar(error);
    if (!jar)
        return FALSE;
    g_autoptr(GString) path = g_string_new(jar);
    if (conf)
        g_string_append_printf(path, ":%s", conf);
    if (*variable("HIVE_HOME"))
        g_string_append_printf(path, ":%s/lib/*", variable("HIVE_HOME"));
    if (*variable("CLASSPATH"))
        g_string_append_printf(path, ":%s", variable("CLASSPATH"));
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, "java", "-XX:+IgnoreUnrecognizedVMOptions",
                            "--add-opens=java.base/java.net=ALL-UNNAMED", "-cp", path->str, NULL);
    g_strv_builder_addv(builder, (const char **)command);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return g_spawn_async_with_fds(NULL, argv, NULL, G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD,
                                  NULL, NULL, pid, channel, channel, -1, error);
}

gboolean ballast_java_wait(GPid pid)
{
    int status = 0;
    return waitpid(pid, &status, 0) == pid && g_spawn_check_wait_status(status, NULL);
}
