/* Three views of a finished summary. `page` is where the HTML went, or NULL. */
#pragma once

#include "cli/report/summary.h"
#include "cli/text.h"

void ballast_view_terminal(const BallastSummary *summary, const gchar *page);
void ballast_view_json(const BallastSummary *summary, const gchar *page);

/* Free with g_free(). */
gchar *ballast_view_html(const BallastSummary *summary);
