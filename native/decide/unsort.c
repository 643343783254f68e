/* Hive sorts by partition once there are more than a handful, to spare the writers' memory. Where
 * the plan without that shuffle fills the slots too, and makes few files, the shuffle is only cost.
 *
 * A writer that runs out of memory fails the statement, so this takes a bound on the partitions
 * from statistics that Hive vouches for, and never an estimate. */
#include "costs.h"
#include "model/text.h"
#include "predict.h"
#include "steps.h"

static BallastPlan unsorted_plan(const BallastRequest *request)
{
    return (BallastPlan){request->buckets > 0 ? BALLAST_SHAPE_BUCKET_LOCKED
                                              : BALLAST_SHAPE_MAP_ONLY,
                         request->buckets};
}

gboolean ballast_unsort_may_gain(const BallastRequest *request)
{
    const BallastHive *hive = &request->hive;
    BallastPlan plan = unsorted_plan(request);
    return request->may_unsort && request->orc_columns > 0 && hive->slots > 0 &&
           ballast_request_fixed_reducers(request) == 0 &&
           ballast_predict_writers(request, &plan) >= hive->slots &&
           (request->buckets > 0
                ? request->bucket_values >= BALLAST_VALUES_PER_BUCKET * request->buckets
                : ballast_predict_follows_source(request));
}

/* The files of the source partitions, or -1 unless the statistics of every source are exact. */
static gdouble count_source_files(const BallastDecision *self)
{
    gdouble files = 0;
    for (guint i = 0; i < self->request->sources->len; i++) {
        const BallastSourceSize *size =
            ballast_facts_get_size(self->facts, ballast_request_source(self->request, i), NULL);
        if (!size || !size->exact)
            return -1;
        for (guint p = 0; p < size->partitions->len; p++)
            files +=
                (gdouble)MAX(((BallastPartition *)size->partitions->pdata[p])->counts.files, 1);
    }
    return files;
}

static gboolean fits_in_memory(const BallastDecision *self, gdouble bytes)
{
    const BallastRequest *request = self->request;
    gdouble open = self->estimate.bound;
    return open <= BALLAST_MOST_OPEN_FILES && open <= (gdouble)request->settings.max_partitions &&
           ballast_predict_writer_memory(request, open, bytes) <=
               (request->hive.task_memory - request->hash_tables) * BALLAST_WRITER_MEMORY_SHARE;
}

void ballast_unsort(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    const BallastProfile *profile = self->estimate.profile;
    BallastPlan plan = unsorted_plan(request);
    guint writers = ballast_predict_writers(request, &plan);
    g_auto(BallastLoad) load;
    ballast_load_init(&load, self);
    /* Ballast promises to leave a load that is known to be even as Hive planned it. */
    gboolean even = profile && profile->complete && !ballast_profile_is_skewed(profile);
    /* The NULLs of the bucket column all go to the first writer. */
    gdouble nulls = request->buckets > 0 ? request->bucket_nulls : 0;
    gdouble share = (1 - nulls) / writers;
    /* No statistic shows another hot value, so memory must allow for one writer getting all. */
    if (even || !fits_in_memory(self, request->buckets > 0 ? load.total : load.total * share))
        return;
    gdouble read = count_source_files(self);
    if (read < 0)
        return;

    g_autofree gdouble *shares = g_new(gdouble, writers);
    for (guint i = 0; i < writers; i++)
        shares[i] = share + (i == 0 ? nulls : 0);
    /* Tez may give a source file to any mapper, so each may become a file of its own. */
    gdouble files = writers * load.partitions;
    BallastPrediction unsorted = {writers, shares,
                                  request->buckets > 0 ? files : MIN(files, writers + read)};
    gdouble time = ballast_predict_job(request, plan.shape, &unsorted, &load);
    gdouble stock = ballast_predict_job(request, BALLAST_SHAPE_SORTED, &self->stock, &load);
    gdouble routed = ballast_predict_job(request, BALLAST_SHAPE_SORTED, &self->routed, &load);
    if (MIN(stock, routed) < time * BALLAST_LEAST_GAIN_UNSORTED)
        return;
    self->unsorts = TRUE;
    self->gain = stock / time;
    g_clear_pointer(&self->routing, ballast_routing_free);
    self->routed.writers = 0;
    self->routed.files = unsorted.files;
    ballast_decision_conclude(
        self, TRUE, "unsorted",
        "the %s plan fills the %s slot%s too, and each of its writers holds "
        "at most %s files open",
        ballast_shape_name(plan.shape), ballast_count(request->hive.slots).text,
        request->hive.slots == 1 ? "" : "s", ballast_count(self->estimate.bound).text);
}
