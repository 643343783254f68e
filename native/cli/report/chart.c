#include "cli/report/chart.h"

#include "cli/report/markup.h"
#include "cli/report/phrases.h"
#include "cli/text.h"

#include <math.h>

#define HEIGHT 100.0
#define LEAST_HEIGHT 1.0 /* a reducer with few rows must not look like one with none */
#define LEAST_SLOTS 8    /* room for this many bars, or a lone one would fill the chart */

static const gchar *const band_labels[BALLAST_BANDS] = {"under half", "lower", "within 10%",
                                                        "higher", "over double"};

static gdouble tallest(const BallastSide *side)
{
    gfloat most = 0;
    for (guint i = 0; i < side->bars; i++)
        most = MAX(most, side->rows[i]);
    return most;
}

static void add_bar(GString *out, const gchar *style, guint place, gdouble rows, gdouble top)
{
    gdouble height = MAX(HEIGHT * rows / top, LEAST_HEIGHT);
    ballast_markup(out,
                   "<rect class='%s' x='%u.1' y='%.1f' width='.8' height='%.1f'>"
                   "<title>%s rows</title></rect>",
                   style, place, HEIGHT - height, height, ballast_count(rows).text);
}

static void add_series(GString *out, BallastSeries series, gdouble top)
{
    const BallastSide *side = series.side;
    if (side->bars == 0)
        return;
    BallastShort busiest = ballast_count(tallest(side));
    ballast_markup(out, "<figure><figcaption><b>%s</b> busiest %s rows, %s", series.title,
                   busiest.text, ballast_figure_of((guint64)side->reducers, "reducer").text);
    if (!isnan(side->measures[BALLAST_FILES]))
        ballast_markup(out, ", %s",
                       ballast_figure_of((guint64)side->measures[BALLAST_FILES], "file").text);
    guint lanes = side->lane_rows > 0;
    if (lanes)
        ballast_markup(
            out,
            ". The blue bar is %s rows that skip the reducers, and that many tasks write at once",
            ballast_count(side->lane_rows).text);
    ballast_markup(out,
                   "</figcaption><div class='plot'><span>%s</span><span>0</span>"
                   "<svg class='%s' viewBox='0 0 %u %g' preserveAspectRatio='none' role='img' "
                   "aria-label='%s: rows per reducer, at most %s'>",
                   ballast_count(top).text, series.style, MAX(side->bars + lanes, LEAST_SLOTS),
                   HEIGHT, series.title, busiest.text);
    if (lanes)
        add_bar(out, "advised", 0, side->lane_rows, top);
    for (guint i = 0; i < side->bars; i++) {
        if (side->rows[i] > 0)
            add_bar(out, series.style, i + lanes, side->rows[i], top);
    }
    ballast_markup(out, "</svg></div></figure>\n");
}

void ballast_chart_reducers(GString *out, BallastSeries first, BallastSeries second)
{
    if (first.side->bars == 0 && second.side->bars == 0)
        return;
    gdouble top = fmax(fmax(tallest(first.side), tallest(second.side)),
                       fmax(first.side->lane_rows, second.side->lane_rows));
    ballast_markup(out, "<div class='pair'>");
    add_series(out, first, top);
    add_series(out, second, top);
    ballast_markup(out, "</div>\n");
}

void ballast_chart_runs(GString *out, const GArray *points)
{
    gdouble top = G_MINFLOAT;
    for (guint i = 0; i < points->len; i++)
        top = fmax(top, g_array_index(points, BallastPoint, i).seconds);
    ballast_markup(out,
                   "<div class='plot'><span>%s</span><span>0</span><svg viewBox='0 0 %u %g' "
                   "preserveAspectRatio='none' role='img' aria-label='Time of each run'>",
                   ballast_phrase_seconds(top).text, MAX(points->len, LEAST_SLOTS), HEIGHT);
    for (guint i = 0; i < points->len; i++) {
        const BallastPoint *point = &g_array_index(points, BallastPoint, i);
        gdouble height = MAX(HEIGHT * point->seconds / top, LEAST_HEIGHT);
        g_autoptr(GDateTime) time = g_date_time_new_from_unix_utc(point->time);
        g_autofree gchar *day = g_date_time_format(time, "%F %R");
        ballast_markup(out,
                       "<rect class='%s' x='%u.1' y='%.1f' width='.8' height='%.1f'>"
                       "<title>%s: %s</title></rect>",
                       point->guarded   ? "advised"
                       : point->changed ? "applied"
                                        : "stock",
                       i, HEIGHT - height, height, day,
                       ballast_phrase_seconds(point->seconds).text);
    }
    ballast_markup(out, "</svg></div>");
}

void ballast_chart_bands(GString *out, const BallastAccuracy *accuracy)
{
    ballast_markup(out, "<svg class='strip' role='img' aria-label='Actual against predicted'>");
    gdouble x = 0;
    for (guint band = 0; band < BALLAST_BANDS; band++) {
        if (!accuracy->bands[band])
            continue;
        gdouble width = 100.0 * (gdouble)accuracy->bands[band] / (gdouble)accuracy->count;
        ballast_markup(out,
                       "<rect class='band%u' x='%.2f%%' width='%.2f%%' height='100%%'>"
                       "<title>%s: %s</title></rect>",
                       band, x, width, band_labels[band],
                       ballast_figure_of(accuracy->bands[band], "insert").text);
        x += width;
    }
    ballast_markup(out, "</svg>");
}

void ballast_chart_bands_key(GString *out)
{
    ballast_markup(out, "<p class='key'>Against its prediction, the actual figure was");
    for (guint band = 0; band < BALLAST_BANDS; band++)
        ballast_markup(out, " <span><i class='band%u'></i>%s</span>", band, band_labels[band]);
    ballast_markup(out, "</p>\n");
}

void ballast_chart_share(GString *out, gdouble share)
{
    ballast_markup(out,
                   "<svg class='strip' aria-hidden='true'>"
                   "<rect width='%.2f%%' height='100%%'></rect></svg>",
                   100 * fmax(share, 0));
}
