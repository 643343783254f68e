/* What a command gives the dispatcher in main.c. */
#pragma once

#include <glib.h>

typedef struct {
    const gchar *name;
    const gchar *operands;       /* as in the usage line: NULL for none, and [...] if optional */
    const gchar *summary;        /* one line */
    const gchar *details;        /* ends the command's --help */
    const GOptionEntry *options; /* the dispatcher adds --help and --json */

    /* Runs the command. `operands` ends with NULL, and is empty only if the command needs none.
     * Returning FALSE gives exit status 1, or 2 if the error's domain is G_OPTION_ERROR. A command
     * that has already printed what is wrong leaves `error` unset. */
    gboolean (*run)(gchar **operands, gboolean json, GError **error);
} BallastCommand;

/* Sets an error of wrong usage, and returns FALSE. */
gboolean ballast_misuse(GError **error, const gchar *format, ...) G_GNUC_PRINTF(2, 3);
