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
           request->settings.reducers == 0 && hive->user_reducers == 0 &&
           ballast_predict_writers(request, &plan) >= hive->slots &&
           (request->buckets > 0 || ballast_predict_follows_source(request));
}

/* Tez may give a source partition to any mapper, so each may become a file of its own. */
static gdouble count_files(const BallastDecision *self, const BallastLoad *load, guint writers)
{
    const BallastRequest *request = self->request;
    if (request->buckets > 0)
        return load->partitions * request->buckets;
    gdouble files = writers;
    for (guint i = 0; i < request->sources->len; i++)
        files += ballast_request_source(request, i)->partitions->len;
    return MIN(files, writers * load->partitions);
}

static gboolean fits_in_memory(const BallastDecision *self, const BallastLoad *load, guint writers)
{
    const BallastHive *hive = &self->request->hive;
    gdouble open = self->estimate.bound;
    return open <= BALLAST_MOST_OPEN_FILES &&
           open <= (gdouble)self->request->settings.max_partitions &&
           ballast_predict_writer_memory(self->request, open, load->total / writers) <=
               hive->task_memory * BALLAST_WRITER_MEMORY_SHARE;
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
    if (even || !fits_in_memory(self, &load, writers))
        return;

    g_autofree gdouble *shares = g_new(gdouble, writers);
    for (guint i = 0; i < writers; i++)
        shares[i] = 1.0 / writers;
    BallastPrediction unsorted = {writers, shares, count_files(self, &load, writers)};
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
