#include "lists.h"

static gboolean is_listed(GStrv patterns, const gchar *table)
{
    g_autofree gchar *valid = g_utf8_make_valid(table, -1);
    g_autofree gchar *name = g_utf8_strdown(valid, -1);
    for (GStrv pattern = patterns; *pattern; pattern++) {
        if (g_pattern_match_simple(*pattern, name))
            return TRUE;
    }
    return FALSE;
}

gchar *ballast_lists_exclude(const BallastRequest *request, const gchar *target)
{
    const BallastSettings *settings = &request->settings;
    if (is_listed(settings->denied, target))
        return g_strdup("it is in ballast.tables.deny");
    if (*settings->allowed && !is_listed(settings->allowed, target))
        return g_strdup("it is not in ballast.tables.allow");
    g_auto(GStrv) read = ballast_json_strv(ballast_json_get(request->json, "reads"));
    for (GStrv table = read; *table; table++) {
        /* Unnamed, since it may be behind a view. */
        if (is_listed(settings->denied, *table))
            return g_strdup("it reads a table that is in ballast.tables.deny");
    }
    return NULL;
}
