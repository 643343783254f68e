#include "settings.h"

#include "base/text.h"

static gboolean read_settings(BallastSettings *settings, json_object *object,
                              const gchar *const *skipped, GError **error)
{
    if (!json_object_is_type(object, json_type_object))
        return TRUE;
    struct json_object_iter item;
    json_object_object_foreachC(object, item)
    {
        if (!g_strv_contains(skipped, item.key) &&
            !ballast_settings_set(settings, item.key,
                                  BALLAST_OR(json_object_get_string(item.val), ""), error))
            return FALSE;
    }
    return TRUE;
}

/*
 * A session may lower the admin's ballast.max.partitions, but not raise it, and turn the history
 * off, but not on. Its values of the admin's other settings are not even read: they may be a copy
 * of a typo that the admin has since mended.
 */
static gboolean merge_settings(BallastSettings *settings, json_object *json, GError **error)
{
    static const gchar *const none[] = {NULL};
    static const gchar *const admins[] = {
        "ballast.enabled",     "ballast.log.values",      "ballast.tables.allow",
        "ballast.tables.deny", "ballast.request.dir",     "ballast.llap.jar",
        "ballast.history.dir", "ballast.history.measure", NULL};
    if (!read_settings(settings, ballast_json_get(json, "server_settings"), none, error))
        return FALSE;
    g_strfreev(settings->admins_silenced);
    settings->admins_silenced = g_strdupv(settings->silenced);
    gint64 ceiling = settings->max_partitions;
    gboolean history = settings->history;
    if (!read_settings(settings, ballast_json_get(json, "settings"), admins, error))
        return FALSE;
    settings->max_partitions = MIN(settings->max_partitions, ceiling);
    settings->history &= history;
    return TRUE;
}

static gboolean is_sessions(json_object *request, const gchar *name)
{
    return !g_str_equal(ballast_json_text(ballast_json_get(request, "settings"), name, ""),
                        ballast_json_text(ballast_json_get(request, "server_settings"), name, ""));
}

gboolean ballast_settings_read(BallastSettings *self, json_object *request, GError **error)
{
    ballast_settings_init(self);
    self->own_prices =
        is_sessions(request, "ballast.slots") || is_sessions(request, "ballast.file.cost.bytes");
    return merge_settings(self, request, error);
}
