#include "price.h"

#include <math.h>

#include "costs.h"
#include "predict.h"
#include "stages/stage.h"

#define ENTRY(name) ballast_price_##name,
static void (*const STAGES[])(const BallastJob *, const BallastCandidate *,
                              BallastPrice *) = {BALLAST_STAGES(ENTRY)};

/* The part of a file's cost that comes after the job: for loading it, and for its readers. */
static gdouble price_later(gdouble file_cost)
{
    return file_cost * (1 - BALLAST_WRITERS_FILE_SHARE) / BALLAST_LATER_FILE_THREADS;
}

static gdouble price_phase(const BallastCandidate *candidate, BallastPhase phase,
                           const BallastFactors *factors)
{
    gdouble seconds = 0;
    for (guint cost = 0; cost < BALLAST_COSTS; cost++)
        seconds += candidate->price.terms.of[phase][cost] * factors->of[cost];
    return seconds;
}

gdouble ballast_price_with(const BallastCandidate *candidate, const BallastFactors *factors)
{
    gdouble seconds = 0;
    for (guint phase = 0; phase < BALLAST_PHASES; phase++)
        seconds += price_phase(candidate, phase, factors);
    return seconds;
}

void ballast_price(const BallastJob *job, BallastCandidate *candidate)
{
    BallastPrice *price = &candidate->price;
    *price =
        (BallastPrice){.terms.of[BALLAST_PHASE_REST][BALLAST_COST_START] = BALLAST_START_SECONDS};
    for (gsize i = 0; i < G_N_ELEMENTS(STAGES); i++)
        STAGES[i](job, candidate, price);

    gdouble writing = job->costs.of[BALLAST_COST_WRITE];
    gdouble later = price->files * price_later(job->load.file_cost) * BALLAST_SECONDS_PER_BYTE;
    price->write_seconds = price->terms.of[BALLAST_PHASE_FEED][BALLAST_COST_WRITE] * writing +
                           price_phase(candidate, BALLAST_PHASE_WRITE, &job->costs);
    /*
     * This is summed from its parts, not subtracted from the total. So two candidates with the same
     * work tie exactly, with no rounding error to part them.
     */
    price->work_seconds = later * writing;
    for (guint phase = 0; phase < BALLAST_PHASE_REST; phase++)
        price->work_seconds += price_phase(candidate, phase, &job->costs);
    price->seconds = price->work_seconds + price_phase(candidate, BALLAST_PHASE_REST, &job->costs);
}

static const BallastForecast *find_forecast(const BallastJob *job,
                                            const BallastCandidate *candidate)
{
    const GArray *forecasts = job->request->history.forecasts;
    for (guint i = 0; forecasts && i < forecasts->len; i++) {
        const BallastForecast *forecast = &g_array_index(forecasts, BallastForecast, i);
        if (forecast->moves == candidate->moves && forecast->job_seconds > 0)
            return forecast;
    }
    return NULL;
}

void ballast_price_recall(const BallastJob *job, const GPtrArray *candidates)
{
    const BallastCandidate *known = NULL;
    for (guint i = 0; i < candidates->len; i++) {
        const BallastCandidate *candidate = candidates->pdata[i];
        if (!candidate->refused && find_forecast(job, candidate) &&
            (!known || candidate->price.work_seconds < known->price.work_seconds))
            known = candidate;
    }
    if (!known || known->price.work_seconds <= 0)
        return;
    const BallastForecast *forecast = find_forecast(job, known);
    gdouble scale =
        MIN(forecast->job_seconds / known->price.work_seconds, BALLAST_MOST_STATEMENT_FACTOR);
    gdouble fixed = MAX(forecast->seconds - scale * known->price.work_seconds, 0);
    for (guint i = 0; i < candidates->len; i++) {
        BallastCandidate *candidate = candidates->pdata[i];
        candidate->price.work_seconds *= scale;
        candidate->price.write_seconds *= scale;
        candidate->doubt *= scale;
        candidate->price.seconds = fixed + candidate->price.work_seconds;
    }
}

gdouble ballast_price_straggling(const BallastJob *job, const BallastCandidate *candidate)
{
    gdouble slots = job->request->hive.slots;
    gdouble even = 1 / CLAMP(ballast_job_bytes(job) / BALLAST_LEAST_TASK_BYTES, 1,
                             slots > 0 ? slots : candidate->write.writers);
    gdouble busiest = candidate->write.writers > 0 ? candidate->write.shares[0] : 0;
    return ballast_plan_hashes_keys(&candidate->plan) && busiest > BALLAST_STRAGGLER * even
               ? candidate->price.write_seconds * (1 - even / busiest)
               : 0;
}

gdouble ballast_price_memory(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    gdouble open = ballast_predict_open_files(job, &candidate->plan);
    if (ballast_plan_hashes_keys(&candidate->plan) || job->estimate.count.likely <= 0 || open < 2 ||
        request->hive.task_memory <= 0)
        return 0;
    return ballast_predict_writer_memory(request, open,
                                         ballast_job_most_bytes(job) / candidate->write.writers) /
           request->hive.task_memory;
}
