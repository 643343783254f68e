/* The page's charts, as inline SVG. Labels are HTML, so they keep their size on a narrow screen. */
#pragma once

#include "cli/report/summary.h"

typedef struct {
    const gchar *title;
    const gchar *style; /* a class of page.css */
    const BallastSide *side;
} BallastSeries;

/* Rows per reducer for two sides, on one scale. A side with no bars is left out. */
void ballast_chart_reducers(GString *out, BallastSeries first, BallastSeries second);

/* A bar for each BallastPoint. */
void ballast_chart_runs(GString *out, const GArray *points);

/* One bar, divided among the bands; and the key to its colours. */
void ballast_chart_bands(GString *out, const BallastAccuracy *accuracy);
void ballast_chart_bands_key(GString *out);

/* One bar, filled to `share`. */
void ballast_chart_share(GString *out, gdouble share);
