/* Starts a class of ballast.jar in a JVM, with Hive's own jars and settings. */
#pragma once

#include <glib.h>

#define BALLAST_JAVA_HELP                                                                          \
    "It runs `java` on Hive's jars: those in $HIVE_HOME/lib, and on $CLASSPATH, which must have\n" \
    "Hadoop's too, as from `hadoop classpath`."

/* `command` is the class and its arguments. `conf` is a folder for the class path, or NULL. The
 * descriptor `channel` becomes the JVM's standard input and output, unless it is -1. */
gboolean ballast_java_start(const gchar *conf, const gchar *const *command, int channel, GPid *pid,
                            GError **error);

/* Waits for the JVM to end, and returns whether its status was 0. */
gboolean ballast_java_wait(GPid pid);
