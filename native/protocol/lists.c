#include "lists.h"

gchar *ballast_lists_exclude(const BallastSettings *settings, const gchar *target, GStrv reads)
{
    if (ballast_tables_list(settings->denied, target))
        return g_strdup("it is in ballast.tables.deny");
    if (*settings->allowed && !ballast_tables_list(settings->allowed, target))
        return g_strdup("it is not in ballast.tables.allow");
    for (GStrv table = reads; table && *table; table++) {
        /* The table is not named, since it may be behind a view. */
        if (ballast_tables_list(settings->denied, *table))
            return g_strdup("it reads a table that is in ballast.tables.deny");
    }
    return NULL;
}
