#include "lessons.h"

static const gchar *const PHASE_NAMES[BALLAST_PHASES] = {"feed", "write", "merge", "rest"};

GArray *ballast_lessons_read(json_object *runs)
{
    GArray *lessons = g_array_new(FALSE, FALSE, sizeof(BallastLesson));
    BALLAST_EACH (run, runs) {
        BallastLesson lesson = {.statement = ballast_json_text(run, "statement", NULL)};
        for (guint phase = 0; phase < BALLAST_PHASES; phase++) {
            json_object *json =
                ballast_json_get(ballast_json_get(run, "phases"), PHASE_NAMES[phase]);
            lesson.measured[phase] = ballast_json_get(json, "seconds") != NULL;
            lesson.seconds[phase] = ballast_json_number(json, "seconds");
            for (guint cost = 0; cost < BALLAST_COSTS; cost++)
                lesson.terms.of[phase][cost] = ballast_json_number(json, ballast_cost_names[cost]);
        }
        g_array_append_val(lessons, lesson);
    }
    return lessons;
}

json_object *ballast_phases_write(const BallastTerms *terms)
{
    json_object *phases = json_object_new_object();
    for (guint phase = 0; phase < BALLAST_PHASES; phase++) {
        json_object *json = NULL;
        for (guint cost = 0; cost < BALLAST_COSTS; cost++) {
            if (terms->of[phase][cost] <= 0)
                continue;
            json = json ? json : ballast_json_add_object(phases, PHASE_NAMES[phase]);
            ballast_json_set_ratio(json, ballast_cost_names[cost], terms->of[phase][cost]);
        }
    }
    return phases;
}

void ballast_phases_measure(json_object *phases, const BallastLesson *lesson)
{
    for (guint phase = 0; phase < BALLAST_PHASES; phase++) {
        json_object *json = ballast_json_get(phases, PHASE_NAMES[phase]);
        if (lesson->measured[phase] && json_object_is_type(json, json_type_object))
            ballast_json_set_ratio(json, "seconds", lesson->seconds[phase]);
    }
}
