/*
 * Fits the factors by least squares on logarithms, with Gauss-Newton steps. Logarithms suit because
 * errors are proportional to a time, and factors must stay positive.
 *
 * One statement's bytes may cost more than another's in every kind of work, as compressed ORC's do.
 * So the phases of one job share an unknown offset, and a run mostly tells how its phases compare
 * with each other. The factors for the tasks' work share an offset too, which stands for a faster
 * or slower cluster.
 */
#include "fit.h"

#include <math.h>

#define ROUNDS 12
#define SWEEPS 60
#define MOST_STEP 1.0
/*
 * Hive polls a job for progress, so a stage's time is only known to within one poll. This is added
 * to both predicted and measured times, so that a short stage counts for little.
 */
#define BLUR_SECONDS 0.3
/*
 * How firmly each unknown is held to its prior: a factor, a statement's offset and the cluster's
 * offset. Each is the variance of a measurement divided by that of the unknown.
 */
#define PRIOR_WEIGHT 0.04
#define STATEMENT_WEIGHT 0.15
#define CLUSTER_WEIGHT 0.01
/* A run whose logarithmic error is larger than this gets less weight, the larger the error is. */
#define OUTLIER 0.4

typedef struct {
    gdouble slope[BALLAST_COSTS];
    gdouble error;
} Row;

/* The normal equations. */
typedef struct {
    gdouble left[BALLAST_COSTS][BALLAST_COSTS];
    gdouble right[BALLAST_COSTS];
} System;

static void add_row(System *self, const Row *row, gdouble weight)
{
    for (guint i = 0; i < BALLAST_COSTS; i++) {
        self->right[i] += weight * row->slope[i] * row->error;
        for (guint j = 0; j < BALLAST_COSTS; j++)
            self->left[i][j] += weight * row->slope[i] * row->slope[j];
    }
}

/*
 * Adds rows that share an unknown offset. Solving for the offset and substituting it comes to the
 * same as subtracting a weighted sum of the rows.
 */
static void add_group(System *self, const Row *rows, guint count, gdouble weight,
                      gdouble offset_weight)
{
    Row sum = {0};
    for (guint i = 0; i < count; i++) {
        add_row(self, &rows[i], weight);
        sum.error += rows[i].error;
        for (guint cost = 0; cost < BALLAST_COSTS; cost++)
            sum.slope[cost] += rows[i].slope[cost];
    }
    add_row(self, &sum, -weight / (count + offset_weight));
}

static void find_row(const BallastLesson *lesson, BallastPhase phase, const BallastFactors *factors,
                     Row *row)
{
    gdouble predicted = BLUR_SECONDS;
    for (guint cost = 0; cost < BALLAST_COSTS; cost++) {
        row->slope[cost] = factors->of[cost] * lesson->terms.of[phase][cost];
        predicted += row->slope[cost];
    }
    for (guint cost = 0; cost < BALLAST_COSTS; cost++)
        row->slope[cost] /= predicted;
    row->error = log((lesson->seconds[phase] + BLUR_SECONDS) / predicted);
}

static void add_run(System *self, const BallastLesson *lesson, const BallastFactors *factors)
{
    Row rows[BALLAST_PHASES];
    guint count = 0;
    gdouble worst = OUTLIER;
    for (guint phase = 0; phase < BALLAST_PHASES; phase++) {
        Row *row = &rows[count];
        if (!lesson->measured[phase])
            continue;
        find_row(lesson, phase, factors, row);
        if (phase == BALLAST_PHASE_REST) {
            add_row(self, row, OUTLIER / MAX(fabs(row->error), OUTLIER));
        } else {
            worst = MAX(worst, fabs(row->error - rows[0].error));
            count++;
        }
    }
    add_group(self, rows, count, OUTLIER / worst, STATEMENT_WEIGHT);
}

static void add_prior(System *self, const BallastFactors *factors, const BallastFactors *prior)
{
    Row rows[BALLAST_COSTS] = {0};
    for (guint cost = 0; cost < BALLAST_COSTS; cost++) {
        rows[cost].slope[cost] = 1;
        rows[cost].error = log(prior->of[cost] / factors->of[cost]);
        if (cost < BALLAST_COST_READ)
            add_row(self, &rows[cost], PRIOR_WEIGHT);
    }
    add_group(self, rows + BALLAST_COST_READ, BALLAST_COSTS - BALLAST_COST_READ, PRIOR_WEIGHT,
              CLUSTER_WEIGHT / PRIOR_WEIGHT);
}

/*
 * Solves the system by Gauss-Seidel, and moves the factors by the result. The prior makes the
 * system positive definite, so that converges.
 */
static void take_step(const System *system, BallastFactors *factors)
{
    gdouble step[BALLAST_COSTS] = {0};
    for (guint sweep = 0; sweep < SWEEPS; sweep++) {
        for (guint i = 0; i < BALLAST_COSTS; i++) {
            gdouble left = system->right[i];
            for (guint j = 0; j < BALLAST_COSTS; j++)
                left -= system->left[i][j] * step[j];
            step[i] += left / system->left[i][i];
        }
    }
    for (guint i = 0; i < BALLAST_COSTS; i++) {
        gdouble factor = factors->of[i] * exp(CLAMP(step[i], -MOST_STEP, MOST_STEP));
        factors->of[i] = CLAMP(factor, 1 / BALLAST_MOST_FACTOR, BALLAST_MOST_FACTOR);
    }
}

BallastFactors ballast_fit(const GArray *lessons, const gchar *without, const BallastFactors *prior)
{
    BallastFactors factors = *prior;
    for (guint round = 0; round < ROUNDS; round++) {
        System system = {0};
        add_prior(&system, &factors, prior);
        for (guint i = 0; i < lessons->len; i++) {
            const BallastLesson *lesson = &g_array_index(lessons, BallastLesson, i);
            if (!without || g_strcmp0(lesson->statement, without) != 0)
                add_run(&system, lesson, &factors);
        }
        take_step(&system, &factors);
    }
    return factors;
}
