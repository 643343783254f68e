#include "result.h"

#include <math.h>

#define NAME(constant, name) name,
const gchar *const ballast_figure_names[] = {BALLAST_FIGURE_LIST(NAME)};

static void read_figures(gdouble *figures, json_object *json)
{
    for (guint i = 0; i < BALLAST_FIGURES; i++) {
        const gchar *name = ballast_figure_names[i];
        figures[i] = ballast_json_get(json, name) ? ballast_json_number(json, name) : NAN;
    }
}

BallastResult ballast_result_read(json_object *record)
{
    json_object *predicted = ballast_json_get(record, "predicted");
    json_object *guessed = ballast_json_get(predicted, "guessed");
    BallastResult self = {.rows_guessed = ballast_json_get(guessed, "rows") != NULL,
                          .shares_guessed = ballast_json_get(guessed, "shares") != NULL};
    read_figures(self.predicted, predicted);
    read_figures(self.actual, ballast_json_get(record, "actual"));
    return self;
}
