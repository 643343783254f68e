/* Hive's three limits on a dynamic-partition insert. They are raised together, for one statement,
 * and only under the admin's ceiling, so that a key built by mistake still fails. */
#include <math.h>

#include "estimate/evidence.h"
#include "model/text.h"
#include "predict.h"
#include "steps.h"

gboolean ballast_guardrails_find_runaway(BallastDecision *self, GError **error)
{
    const BallastRequest *request = self->request;
    const BallastProfile *profile = self->estimate.profile;
    const BallastCount *count = &self->estimate.count;
    gdouble ceiling = (gdouble)request->settings.max_partitions;
    gdouble shown = profile && !profile->any_value ? MIN(profile->parts->len, count->likely) : 0;
    if (MAX(count->least, shown) <= ceiling)
        return TRUE;

    guint worst = 0;
    gdouble most_values = 0;
    for (guint key = 0; key < request->keys->len; key++) {
        BallastCount counted = {0};
        if (!profile && !ballast_count_key(self->facts, key, &counted, error))
            return FALSE;
        gdouble values = MAX(counted.likely, ballast_profile_count_values(profile, key));
        worst = values > most_values ? key : worst;
        most_values = MAX(values, most_values);
    }
    const gchar *hedge = isinf(count->most)           ? "at least "
                         : count->most > count->least ? "about "
                                                      : "";
    self->runaway =
        g_strdup_printf("the key %s has %s%s values, and the insert makes %s%s partitions, over "
                        "ballast.max.partitions (%s)",
                        ballast_request_key(request, worst)->name, hedge,
                        ballast_count(most_values > 0 ? most_values : count->likely).text, hedge,
                        ballast_count(count->likely).text, ballast_count(ceiling).text);
    return TRUE;
}

/* The most that one of `reducers` gets of `cells` that hash, with room for bad luck. */
static gdouble luckless_share(gdouble cells, gdouble reducers)
{
    gdouble mean = cells / reducers;
    return MIN(cells, ceil(mean + 5 * sqrt(mean)) + 5);
}

static gboolean changes_plan(const BallastDecision *self)
{
    return self->unsorts || self->request->reshaped || ballast_decision_routes(self) ||
           (self->worthwhile && self->request->compiling);
}

/* What the busiest writer of the changed plan meets, if there turn out to be `partitions`. In a
 * sorted shuffle Hive counts (partition, bucket) pairs against its limit, closed ones too. */
static gdouble need_when_changed(const BallastDecision *self, gdouble partitions)
{
    const BallastRouting *routing = self->routing;
    gdouble width = MAX(self->request->buckets, 1);
    if (self->unsorts)
        return partitions;
    if (!ballast_decision_routes(self))
        return luckless_share(partitions * width,
                              MAX(self->routed.writers, self->request->plan.reducers));
    if (self->estimate.profile->any_value) /* a listed cell stands for any number of days */
        return partitions * width;
    gdouble unlisted = MAX(partitions - self->estimate.profile->parts->len, 0) * width;
    return routing->most_cells +
           luckless_share(unlisted + routing->hashed_cells, routing->reducers);
}

/* The most partitions that Hive's own plan could write within the limits. */
static gdouble stock_capacity(const BallastDecision *self)
{
    const BallastRequest *request = self->request;
    const BallastHive *hive = &request->hive;
    gdouble each = hive->partitions_per_node.value + 1;
    /* Mappers are counted only once the job runs. */
    if (request->stock.shape == BALLAST_SHAPE_MAP_ONLY || self->unsorts)
        return hive->partitions.value;
    if (request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED)
        return MIN(hive->partitions.value, each);
    return MIN(hive->partitions.value,
               each * MAX(request->stock.reducers, 1) / MAX(request->buckets, 1));
}

static gdouble need_per_node(const BallastDecision *self, gdouble partitions)
{
    const BallastRequest *request = self->request;
    if (request->plan.shape != BALLAST_SHAPE_SORTED)
        return partitions;
    gdouble cells = partitions * MAX(request->buckets, 1);
    /* Tez may merge reducers while it runs, down to a quarter of those that Hive planned. */
    return luckless_share(cells, MAX(request->plan.reducers / 4, 1));
}

static gdouble need_files(const BallastDecision *self, gdouble partitions)
{
    const BallastRequest *request = self->request;
    gdouble writers = ballast_decision_routes(self)
                          ? self->routed.writers
                          : ballast_predict_writers(request, &request->plan);
    /* Column statistics are written to files too: beside a sorted shuffle, by every mapper. */
    gboolean sorted =
        request->plan.shape == BALLAST_SHAPE_SORTED || (request->compiling && changes_plan(self));
    gdouble mappers = sorted ? ceil(request->input_bytes / MAX(request->hive.split_bytes, 1)) : 0;
    if (request->buckets > 0 || sorted)
        return partitions * MAX(request->buckets, 1) + 2 * (writers + mappers);
    return (partitions + 1) * writers * 2; /* the count of mappers is a guess */
}

static gdouble raise_to(const BallastLimit *limit, gdouble need)
{
    return need > limit->value && !limit->users ? MIN(ceil(need), G_MAXINT32) : 0;
}

/* The partitions that the limits are to allow for, or 0. */
static gdouble expect_partitions(const BallastDecision *self)
{
    const BallastCount *count = &self->estimate.count;
    gboolean known = count->likely > 0 || count->most < self->request->hive.partitions.value;
    return known && !self->runaway
               ? MIN(self->estimate.reach, (gdouble)self->request->settings.max_partitions)
               : 0;
}

void ballast_guardrails_respect(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    const BallastHive *hive = &request->hive;
    const BallastProfile *profile = self->estimate.profile;
    if (!self->worthwhile || request->unsorted || !changes_plan(self))
        return;
    gdouble bound = profile && profile->complete ? self->estimate.count.most : self->estimate.bound;
    gdouble worst = MAX(MIN(bound, stock_capacity(self)), self->estimate.count.likely);
    const BallastLimit *limit = &hive->partitions_per_node;
    gdouble need = need_when_changed(self, worst);
    if (!limit->users || need <= limit->value) {
        limit = &hive->files;
        need = self->unsorts ? self->routed.files : need_files(self, self->estimate.count.likely);
    }
    if (!limit->users || need <= limit->value)
        return;
    self->unsorts = FALSE;
    self->gain = 0;
    g_clear_pointer(&self->routing, ballast_routing_free);
    /* A shuffle that has been added stays, and its keys hash. */
    ballast_decision_conclude(self, request->reshaped != NULL,
                              request->reshaped ? "reshaped" : "limit",
                              "the session sets %s=%.0f, and a faster plan might need %.0f",
                              limit->name, limit->value, ceil(need));
}

void ballast_guardrails_raise(BallastDecision *self)
{
    const BallastHive *hive = &self->request->hive;
    gdouble partitions = expect_partitions(self);
    self->raises = (BallastRaises){
        raise_to(&hive->partitions, partitions),
        raise_to(&hive->partitions_per_node, need_per_node(self, partitions)),
        partitions > 0 ? raise_to(&hive->files, need_files(self, partitions)) : 0,
    };
    if (!changes_plan(self))
        return;
    /* A changed plan must not fail where Hive's own would run, even if no key was foreseen. */
    self->writer_limit = raise_to(&hive->partitions_per_node,
                                  need_when_changed(self, MAX(partitions, stock_capacity(self))));
    gboolean expected = need_when_changed(self, partitions) > hive->partitions_per_node.value;
    self->raises.partitions_per_node = expected ? self->writer_limit : 0;
}
