#include "cli/report/filter.h"

#include "base/text.h"
#include "cli/command.h"
#include "cli/report/record.h"
#include "model/settings.h"

/*
 * The forms in which a time may be given. `rest` completes one to ISO 8601, and `unit` is the
 * length of its last part: a day, a minute or a second.
 */
static const struct {
    const gchar *pattern, *rest;
    GTimeSpan unit;
} FORMS[] = {
    {"\\d{4}-\\d\\d-\\d\\d", "T00:00:00", G_TIME_SPAN_DAY},
    {".*T\\d\\d:\\d\\d", ":00", G_TIME_SPAN_MINUTE},
    {".*", "", G_TIME_SPAN_SECOND},
};

/* With `whole`, it gives the end of the day, minute or second that `text` names. */
static gboolean read_time(const gchar *option, const gchar *text, gboolean whole, GDateTime **time,
                          GError **error)
{
    if (!text)
        return TRUE;
    g_autofree gchar *word = g_strdelimit(g_strstrip(g_ascii_strup(text, -1)), " ", 'T');
    gsize form = 0;
    while (form + 1 < G_N_ELEMENTS(FORMS) && !ballast_text_matches(word, FORMS[form].pattern))
        form++;
    g_autofree gchar *full = g_strconcat(word, FORMS[form].rest, NULL);
    g_autoptr(GDateTime) start = ballast_time_parse(full);
    *time = start ? g_date_time_add(start, whole ? FORMS[form].unit : 0) : NULL;
    return start ||
           ballast_misuse(
               error, "%s=%s: use a day or a time in UTC, such as 2025-01-08 or '2025-01-08 14:30'",
               option, text);
}

gboolean ballast_filter_init(BallastFilter *self, const gchar *since, const gchar *until,
                             GStrv tables, GError **error)
{
    *self = (BallastFilter){0};
    if (!read_time("--since", since, FALSE, &self->since, error) ||
        !read_time("--until", until, TRUE, &self->until, error))
        return FALSE;
    if (self->since && self->until && g_date_time_compare(self->since, self->until) >= 0)
        return ballast_misuse(error, "--until is before --since");
    g_autofree gchar *list = tables ? g_strjoinv(",", tables) : NULL;
    g_autoptr(GError) cause = NULL;
    return !list || ballast_tables_parse(&self->tables, "--table", list, &cause) ||
           ballast_misuse(error, "%s", cause->message);
}

void ballast_filter_clear(BallastFilter *self)
{
    g_clear_pointer(&self->since, g_date_time_unref);
    g_clear_pointer(&self->until, g_date_time_unref);
    g_clear_pointer(&self->tables, g_strfreev);
}

gboolean ballast_filter_takes(const BallastFilter *self, json_object *record)
{
    if (self->tables && !ballast_tables_list(self->tables, ballast_json_text(record, "table", "")))
        return FALSE;
    if (!self->since && !self->until)
        return TRUE;
    g_autoptr(GDateTime) time = ballast_time_parse(ballast_json_text(record, "time", ""));
    return time && (!self->since || g_date_time_compare(time, self->since) >= 0) &&
           (!self->until || g_date_time_compare(time, self->until) < 0);
}
