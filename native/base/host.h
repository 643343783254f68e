/* The calls that the library makes to its host, which is the program that runs it: the Java hook,
 * or the `ballast` command. "Formats" in docs/architecture.md has each call's argument and
 * reply. */
#pragma once

#include <glib.h>

/* The Java class Host uses the same numbers, so keep the two in step. */
typedef enum {
    BALLAST_CALL_METASTORE, /* a binary Thrift call, and its reply */
    BALLAST_CALL_EVALUATE,  /* JSON: values of source columns, and the keys that they give */
    BALLAST_CALL_SAMPLE,    /* JSON: a source and a budget, and the keys that were seen */
    BALLAST_CALL_RECALL,    /* JSON: a name in the history, and the files that it has */
    BALLAST_CALL_REMEMBER,  /* JSON: a new file for that name, and those that it replaces */
    BALLAST_CALL_ROOM, /* JSON: a table's folder, and the quota and triggers that hold for it */
} BallastCall;

typedef struct {
    /* Makes one call, on the thread that asked for the decision. The caller owns the reply. */
    GBytes *(*call)(gpointer self, BallastCall kind, GBytes *argument, GError **error);
    gpointer self;
} BallastHost;
