#include "dates.h"

#include <stdlib.h>

static gpointer compile(gpointer unused G_GNUC_UNUSED)
{
    return g_regex_new("(?<!\\d)((?:19|20)\\d\\d)([-/_]?)(0[1-9]|1[0-2])\\2([0-3]\\d)", G_REGEX_RAW,
                       0, NULL);
}

static const GRegex *get_pattern(void)
{
    static GOnce once = G_ONCE_INIT;
    return g_once(&once, compile, NULL);
}

static gint fetch_number(const GMatchInfo *match, gint group)
{
    g_autofree gchar *digits = g_match_info_fetch(match, group);
    return (gint)strtol(digits, NULL, 10);
}

static gboolean find(const gchar *text, GDate *date, GMatchInfo **match)
{
    if (!g_regex_match(get_pattern(), text, 0, match))
        return FALSE;
    GDateYear year = (GDateYear)fetch_number(*match, 1);
    GDateMonth month = (GDateMonth)fetch_number(*match, 3);
    GDateDay day = (GDateDay)fetch_number(*match, 4);
    if (!g_date_valid_dmy(day, month, year))
        return FALSE;
    g_date_clear(date, 1);
    g_date_set_dmy(date, day, month, year);
    return TRUE;
}

gint ballast_date_in(const gchar *text)
{
    g_autoptr(GMatchInfo) match = NULL;
    GDate date;
    return find(text, &date, &match) ? (gint)g_date_get_julian(&date) : 0;
}

gchar *ballast_date_shift(const gchar *text, gint days)
{
    g_autoptr(GMatchInfo) match = NULL;
    GDate date;
    if (days == 0 || days < -G_MAXINT16 || days > G_MAXINT16 || !find(text, &date, &match))
        return g_strdup(text);
    g_date_set_julian(&date, (guint32)((gint)g_date_get_julian(&date) + days));
    g_autofree gchar *mark = g_match_info_fetch(match, 2);
    gint start = 0;
    gint end = 0;
    g_match_info_fetch_pos(match, 0, &start, &end);
    return g_strdup_printf("%.*s%04d%s%02d%s%02d%s", start, text, g_date_get_year(&date), mark,
                           g_date_get_month(&date), mark, g_date_get_day(&date), text + end);
}

gchar *ballast_date_remove(const gchar *text)
{
    return g_regex_replace_literal(get_pattern(), text, -1, 0, "", 0, NULL);
}
