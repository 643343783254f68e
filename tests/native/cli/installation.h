/* A right installation in conf/ and auxlib/ of the scratch folder, for tests to break. */
#pragma once

#include "spawn.h"

#define HOOK "ballast.hive.BallastHook"
#define PROPERTY(name, value) "<property><name>" name "</name><value>" value "</value></property>\n"
#define SITE(properties) "<configuration>\n" properties "</configuration>\n"
#define TEZ PROPERTY("hive.execution.engine", "tez")
#define PRE_HOOK PROPERTY("hive.exec.pre.hooks", HOOK)
#define OPTIONAL_HOOKS                                                                             \
    PROPERTY("hive.semantic.analyzer.hook", HOOK)                                                  \
    PROPERTY("hive.exec.post.hooks", HOOK) PROPERTY("hive.exec.failure.hooks", HOOK)

#define MANIFEST "Manifest-Version: 1.0\r\nImplementation-Version: 1.2.3\r\n\r\n"
#define USUAL_PLACES "--conf conf --aux auxlib"

void use_installation(TCase *tests);

/* A file of the project's conf/. Free with g_free(). */
gchar *read_snippet(const gchar *name);

GByteArray *jar_new(const gchar *manifest, gboolean deflated);
void write_jar(const gchar *path, const gchar *manifest, gboolean deflated);

/* Of version 1.2.3. */
GByteArray *library_new(void);

/* Runs the check. `expected` is "level:id" for all that is not ok, with spaces between. Each must
 * have a mend, and the exit status must agree. */
void assert_findings(const gchar *arguments, const gchar *expected);
