#include "decision.h"

#include "costs.h"
#include "model/text.h"

void ballast_decision_clear(BallastDecision *self)
{
    ballast_estimate_clear(&self->estimate);
    g_clear_pointer(&self->facts, ballast_facts_free);
    g_clear_pointer(&self->routing, ballast_routing_free);
    g_free(self->reason);
    g_free(self->stock.shares);
    g_free(self->routed.shares);
    g_free(self->runaway);
}

void ballast_decision_conclude(BallastDecision *self, gboolean worthwhile, const gchar *cause,
                               const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    gchar *reason = g_strdup_vprintf(format, arguments); /* they may include the old reason */
    va_end(arguments);
    g_free(self->reason);
    self->reason = reason;
    self->cause = cause;
    self->worthwhile = worthwhile;
}

gboolean ballast_decision_may_act(const BallastDecision *self)
{
    /* EXPLAIN shows the shape that would run. */
    return self->request->settings.mode == BALLAST_MODE_APPLY && !self->request->no_change &&
           (!self->request->explain || self->request->compiling);
}

gdouble ballast_decision_unmerged_files(const BallastDecision *self)
{
    /* A key that is new each time may take several values, and each has the same pieces. */
    if (!self->request->merges || !ballast_decision_routes(self) ||
        self->estimate.profile->any_value)
        return 0;
    gdouble removed = (gdouble)self->routing->files - self->estimate.profile->parts->len;
    return removed > 0 && removed <= BALLAST_LEAST_MERGED_SHARE * self->routed.files ? removed : 0;
}

json_object *ballast_decision_new_limits(const BallastDecision *self)
{
    const BallastHive *hive = &self->request->hive;
    const BallastLimit *limits[] = {&hive->partitions, &hive->partitions_per_node, &hive->files};
    const gdouble raised[] = {self->raises.partitions, self->raises.partitions_per_node,
                              self->raises.files};
    json_object *json = json_object_new_object();
    for (gsize i = 0; i < G_N_ELEMENTS(limits); i++) {
        if (raised[i] > 0)
            ballast_json_set_count(json, limits[i]->name, raised[i]);
    }
    return json;
}

gdouble ballast_decision_bytes(const BallastDecision *self)
{
    const BallastProfile *profile = self->estimate.profile;
    return MAX(profile && profile->bytes > 0 ? profile->bytes : self->request->input_bytes, 1);
}

gchar *ballast_decision_name_part(const BallastDecision *self, guint part)
{
    const BallastRequest *request = self->request;
    const BallastProfile *profile = self->estimate.profile;
    GString *name = g_string_new(NULL);
    for (guint key = 0; key < request->keys->len; key++) {
        const gchar *value = ballast_profile_part(profile, part)->values[key];
        if (profile->any_value >> key & 1)
            continue;
        if (request->private_values)
            value = "(hidden)";
        else if (g_str_equal(value, request->hive.default_partition))
            value = "NULL";
        g_autofree gchar *shown = ballast_text_printable(value);
        g_string_append_printf(name, "%s%s=%s", name->len ? "/" : "",
                               ballast_request_key(request, key)->name, shown);
    }
    return g_string_free(name, FALSE);
}
