#include "result.h"

#include <math.h>

#define CONTRADICTING 2.0
/*
 * A figure is contradicted only if it is also off by more than this: a share of all rows, a count
 * of partitions or files, or seconds.
 */
#define TELLING_SHARE 0.1
#define TELLING_COUNT 10
#define TELLING_SECONDS 2.0

/* Whether the two are far enough apart to contradict each other. FALSE if either is NAN. */
static gboolean differ(gdouble predicted, gdouble actual, gdouble telling)
{
    return MAX(predicted, actual) > CONTRADICTING * MIN(predicted, actual) &&
           fabs(predicted - actual) > telling;
}

guint ballast_result_find_contradictions(const BallastResult *self)
{
    gdouble rows = fmax(self->predicted[BALLAST_FIGURE_ROWS], 0);
    gdouble real_rows =
        isnan(self->actual[BALLAST_FIGURE_ROWS]) ? rows : self->actual[BALLAST_FIGURE_ROWS];
    gdouble growth = rows > 0 ? real_rows / rows : 1; /* shares are judged apart from the total */
    const struct {
        gboolean guessed;
        gdouble scale, telling;
    } rules[BALLAST_FIGURES] = {
        [BALLAST_FIGURE_ROWS] = {self->rows_guessed, 1, 0},
        [BALLAST_FIGURE_BUSIEST_ROWS] = {self->shares_guessed, growth, TELLING_SHARE * real_rows},
        [BALLAST_FIGURE_LANE_ROWS] = {self->shares_guessed, growth, TELLING_SHARE * real_rows},
        [BALLAST_FIGURE_PARTITIONS] = {self->shares_guessed, 1, TELLING_COUNT},
        [BALLAST_FIGURE_FILES] = {self->shares_guessed, 1, TELLING_COUNT},
        [BALLAST_FIGURE_SECONDS] = {FALSE, 1, TELLING_SECONDS},
    };
    guint figures = 0;
    for (guint i = 0; i < BALLAST_FIGURES; i++) {
        if (!rules[i].guessed &&
            differ(self->predicted[i] * rules[i].scale, self->actual[i], rules[i].telling))
            figures |= 1U << i;
    }
    return figures;
}

gdouble ballast_result_bound_prediction(gdouble saving, gdouble seconds, gboolean contradicted)
{
    return MIN(saving, contradicted ? 0 : seconds);
}

/*
 * The time of Ballast's hooks is taken off a run of Hive's own plan, since stock Hive would not
 * have spent it. It is not taken off a run with moves.
 */
static BallastSavedTime measure_saving(const BallastEnding *ending, const BallastForecast *other)
{
    const BallastRun *run = &ending->run;
    gdouble seconds = ending->advised ? run->seconds - run->hook_seconds - other->seconds
                                      : other->seconds - other->hook_seconds - run->seconds;
    gdouble tasks = ending->advised ? run->task_seconds - other->task_seconds
                                    : other->task_seconds - run->task_seconds;
    return (BallastSavedTime){TRUE, TRUE, seconds,
                              run->task_seconds > 0 && other->task_seconds > 0 ? tasks : NAN};
}

static BallastSavedTime predict_saving(const BallastEnding *ending)
{
    const BallastRun *run = &ending->run;
    const BallastResult *result = &ballast_ending_insert(ending, 0)->result;
    gdouble expected = result->predicted[BALLAST_FIGURE_SECONDS];
    gdouble rival = ending->other_seconds;
    if (!(expected > 0) || rival <= 0 || ending->task_gain <= 0)
        return (BallastSavedTime){0};
    /* A run that was slower than predicted has used up a part of its gain. */
    gdouble pace = run->seconds / expected;
    gdouble saving = ending->advised ? (expected - rival) * MIN(pace, 1) - run->hook_seconds
                                     : MIN(rival - run->seconds, (rival - expected) * pace);
    gdouble share = ending->advised ? 1 - 1 / ending->task_gain : ending->task_gain - 1;
    gboolean contradicted = ballast_result_find_contradictions(result) != 0;
    gdouble tasks = ballast_result_bound_prediction(saving > 0 ? run->task_seconds * share : 0,
                                                    run->task_seconds, contradicted);
    return (BallastSavedTime){TRUE, FALSE,
                              ballast_result_bound_prediction(saving, run->seconds, contradicted),
                              run->task_seconds > 0 ? tasks : NAN};
}

BallastSavedTime ballast_result_find_saving(const BallastEnding *ending, const BallastPast *past)
{
    if (!ending->run.moves && !ending->advised)
        return (BallastSavedTime){0};
    BallastForecast other = ballast_past_forecast(past, ending->advised);
    return other.seconds > 0 ? measure_saving(ending, &other) : predict_saving(ending);
}

gdouble ballast_result_find_waste(const BallastEnding *ending, const BallastSavedTime *saving)
{
    if (ending->waste_share <= 0 ||
        ballast_result_find_contradictions(&ballast_ending_insert(ending, 0)->result))
        return NAN;
    /* What `apply` would save is the waste of a run in `advise` mode, so the two agree. */
    return ending->advised && saving->known ? MAX(saving->seconds, 0)
                                            : ending->waste_share * ending->run.seconds;
}
