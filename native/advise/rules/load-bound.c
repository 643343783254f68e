/*
 * load-bound: loading the partitions will take longer than the job. After the job, Hive moves each
 * partition's files and registers it, and routing shortens only the job.
 */
#include "advise/advice.h"
#include "cost/predict.h"

#define LEAST_LOAD_MILLIS 10000
/* Slow for ORC, so that the job is not taken for shorter than it is. */
#define BYTES_PER_SLOT_MILLI 4096.0
#define JOB_START_MILLIS 5000
#define GOOD_THREADS 32
#define THREADS "hive.load.dynamic.partitions.thread"

void ballast_rule_load_bound(BallastAdvice *self)
{
    const BallastDecision *decision = self->decision;
    /* A key that makes too many partitions fails before the load, or is left to tiny-partitions. */
    if (!decision || decision->cause == BALLAST_CAUSE_RUNAWAY)
        return;
    const BallastRequest *request = decision->job.request;
    gdouble partitions = self->written.partitions;
    gdouble files = partitions * MAX(request->buckets, 1);
    gdouble load = ballast_predict_load_millis(&decision->job, partitions, files);
    gdouble job =
        JOB_START_MILLIS + request->input_bytes / BYTES_PER_SLOT_MILLI / MAX(self->hive.slots, 1);
    if (request->keys->len == 0 || load < MAX(job, LEAST_LOAD_MILLIS))
        return;

    gboolean few_threads =
        self->hive.load_threads < GOOD_THREADS &&
        !(decision->chosen->load.bulk_calls && ballast_predict_sizes_pools(request));
    gboolean gathers = self->statement->session.gathers;
    BallastRemark *piece = ballast_advice_give(
        self, self->written.label,
        "loading %s partitions will take about %s s and the job about %s s, so routing cannot "
        "help much. %s%sWrite fewer partitions, with a coarser key or only those that changed",
        ballast_count(partitions).text, ballast_count(load / 1000).text,
        ballast_count(job / 1000).text, few_threads ? "Load on more threads. " : "",
        gathers ? "Gather column statistics later, with ANALYZE. " : "");
    ballast_piece_count(piece, "partitions", partitions);
    ballast_piece_count(piece, "files", files);
    ballast_piece_count(piece, "load_millis", load);
    ballast_piece_count(piece, "job_millis", job);
    if (few_threads)
        ballast_piece_suggest(piece, "SET " THREADS "=%d", GOOD_THREADS);
    if (gathers)
        ballast_piece_suggest(piece, "SET " BALLAST_COLUMN_STATISTICS "=false");
}
