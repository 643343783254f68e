#include "lines.h"

#include "model/text.h"

void ballast_say(json_object *lines, const gchar *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree gchar *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    /* Reasons may quote an exception or an expression, and a line must stay one line. */
    g_autofree gchar *visible = ballast_text_visible(g_strdelimit(text, "\r\n", ' '), FALSE);
    g_autofree gchar *line = g_strconcat("Ballast: ", visible, ".", NULL);
    json_object_array_add(lines, json_object_new_string(line));
}

static void say_profile(json_object *lines, const BallastDecision *self, const gchar *table)
{
    const BallastProfile *profile = self->estimate.profile;
    if (ballast_profile_is_skewed(profile)) {
        g_autofree gchar *name = ballast_decision_name_part(self, 0);
        ballast_say(lines, "%s: %s holds %s of ~%s rows (%s)", table, name,
                    ballast_percent(ballast_profile_part(profile, 0)->rows / profile->rows).text,
                    ballast_count(profile->rows).text, profile->origin);
    } else {
        ballast_say(lines, "%s: ~%s rows in %s partitions, none far above the mean (%s)", table,
                    ballast_count(profile->rows).text,
                    ballast_count(self->estimate.count.likely).text, profile->origin);
    }
}

static void say_routing(json_object *lines, const BallastDecision *self, gboolean acts)
{
    const BallastRouting *routing = self->routing;
    guint pieces = self->spread && self->estimate.profile->parts->len > 0 ? routing->first[1] : 0;
    g_autofree gchar *what =
        pieces > 1 ? g_strdup_printf(
                         "%s %s over %u of %u reducers", acts ? "spread" : "would spread",
                         ballast_profile_is_skewed(self->estimate.profile) ? "it" : "the largest",
                         pieces, routing->reducers)
                   : g_strdup_printf("%s whole %s onto %u reducers", acts ? "packed" : "would pack",
                                     self->request->buckets > 0 ? "buckets" : "partitions",
                                     routing->reducers);
    ballast_say(lines, "%s. Busiest reducer: %s of the rows -> %s. Files: %s -> %s", what,
                ballast_percent(self->stock.shares[0]).text,
                ballast_percent(self->routed.shares[0]).text, ballast_count(self->stock.files).text,
                ballast_count(self->routed.files).text);
}

static void say_limits(json_object *lines, const BallastDecision *self, gboolean acts)
{
    g_autoptr(json_object) limits = ballast_decision_new_limits(self);
    g_autoptr(GString) list = g_string_new(NULL);
    json_object_object_foreach(limits, name, value) g_string_append_printf(
        list, "%s%s to %d", list->len ? ", " : "", name, json_object_get_int(value));
    if (list->len > 0)
        ballast_say(lines, "%s %s for this statement", acts ? "raised" : "would raise", list->str);
}

json_object *ballast_lines_new(const BallastDecision *self)
{
    const BallastRequest *request = self->request;
    const BallastProfile *profile = self->estimate.profile;
    gboolean acts = ballast_decision_may_act(self);
    g_autofree gchar *table = g_strconcat(request->db, ".", request->table, NULL);
    json_object *lines = json_object_new_array();

    gboolean profiled = profile && profile->rows > 0 && self->routing;
    if (profiled)
        say_profile(lines, self, table);
    g_autofree gchar *subject = profiled ? g_strdup("") : g_strconcat(table, ": ", NULL);
    if (!self->worthwhile)
        ballast_say(lines, "%sleft the plan as it is: %s", subject, self->reason);
    else if (self->unsorts)
        ballast_say(lines, "%s%s the sorted shuffle: %s", subject,
                    acts ? "took away" : "would take away", self->reason);
    else if (request->reshaped || !ballast_decision_routes(self))
        ballast_say(lines, "%s%s this %s plan a sorted shuffle: %s", subject,
                    acts ? "gave" : "would give", ballast_shape_name(request->stock.shape),
                    request->reshaped ? request->reshaped : self->reason);
    if (self->worthwhile && profiled)
        say_routing(lines, self, acts);
    gdouble unmerged = ballast_decision_unmerged_files(self);
    if (unmerged > 0)
        ballast_say(lines, "%s the job that merges files: it would remove only %s of %s",
                    acts ? "skipped" : "would skip", ballast_count(unmerged).text,
                    ballast_count(self->routed.files).text);
    if (self->worthwhile && request->no_change)
        ballast_say(lines, "changed nothing, because %s", request->no_change);
    if (self->runaway && !g_str_equal(self->cause, "runaway"))
        ballast_say(lines, "%s", self->runaway);
    say_limits(lines, self, acts);
    return lines;
}
