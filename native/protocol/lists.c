#include "lists.h"

gchar *ballast_lists_exclude(const BallastRequest *request, const gchar *target)
{
    const BallastSettings *settings = &request->settings;
    if (ballast_tables_list(settings->denied, target))
        return g_strdup("it is in ballast.tables.deny");
    if (*settings->allowed && !ballast_tables_list(settings->allowed, target))
        return g_strdup("it is not in ballast.tables.allow");
    g_auto(GStrv) read = ballast_json_strv(ballast_json_get(request->json, "reads"));
    for (GStrv table = read; *table; table++) {
        /* Unnamed, since it may be behind a view. */
        if (ballast_tables_list(settings->denied, *table))
            return g_strdup("it reads a table that is in ballast.tables.deny");
    }
    return NULL;
}
