#include "guardrails.h"

#include <math.h>

#include "predict.h"

/*
 * The most cells that one reducer gets when `cells` are hashed over `reducers`, allowing for bad
 * luck.
 */
static gdouble luckless_share(gdouble cells, gdouble reducers)
{
    gdouble mean = cells / reducers;
    return MIN(cells, ceil(mean + 5 * sqrt(mean)) + 5);
}

/*
 * The per-node limit that the busiest writer of a changed plan needs, if the insert turns out to
 * write `partitions`. In a sorted shuffle Hive counts (partition, bucket) pairs against that limit,
 * even those whose files are closed.
 */
static gdouble need_when_changed(const BallastJob *job, const BallastCandidate *candidate,
                                 gdouble partitions)
{
    const BallastRouting *routing = candidate->exchange.routing;
    gdouble width = MAX(job->request->buckets, 1);
    if (!ballast_plan_hashes_keys(&candidate->plan))
        return partitions;
    if (ballast_candidate_may_regroup(candidate))
        return partitions * width;
    if (!routing || job->request->compiling) /* keys hash until the routing is installed */
        return luckless_share(partitions * width, candidate->write.writers);
    if (job->estimate.profile->any_value) /* a listed cell stands for any number of days */
        return partitions * width;
    gdouble unlisted =
        MAX(partitions - job->estimate.profile->parts->len, 0) * width + candidate->feed.lanes;
    return routing->most_cells +
           luckless_share(unlisted + routing->hashed_cells, routing->reducers);
}

/* The most partitions that Hive's own plan could write within the limits. */
static gdouble stock_capacity(const BallastRequest *request, const BallastCandidate *candidate)
{
    const BallastHive *hive = &request->hive;
    gdouble each = hive->partitions_per_node.value + 1;
    /* Mappers are counted only once the job runs. */
    if (request->stock.shape == BALLAST_SHAPE_MAP_ONLY ||
        !ballast_plan_hashes_keys(&candidate->plan))
        return hive->partitions.value;
    if (request->stock.shape == BALLAST_SHAPE_BUCKET_LOCKED)
        return MIN(hive->partitions.value, each);
    gdouble reducers = MAX(MAX(request->stock.reducers, request->stock.most_reducers), 1);
    return MIN(hive->partitions.value, each * reducers / MAX(request->buckets, 1));
}

static gdouble need_per_node(const BallastRequest *request, const BallastPlan *plan,
                             gdouble partitions)
{
    if (plan->shape != BALLAST_SHAPE_SORTED)
        return partitions;
    gdouble cells = partitions * MAX(request->buckets, 1);
    /* Tez may merge reducers while it runs, down to a quarter of those that Hive planned. */
    return luckless_share(cells, MAX(plan->reducers / 4, 1));
}

static gdouble need_files(const BallastRequest *request, const BallastCandidate *candidate,
                          gdouble partitions)
{
    /* Column statistics are written to files too: beside a sorted shuffle, by every mapper. */
    gboolean sorted = candidate->plan.shape == BALLAST_SHAPE_SORTED;
    gdouble mappers = sorted ? ballast_predict_mappers(request, 0) : 0;
    if (request->buckets > 0 || sorted)
        return partitions * MAX(request->buckets, 1) + 2 * (candidate->write.writers + mappers);
    return (partitions + 1) * candidate->write.writers * 2; /* the count of mappers is a guess */
}

static gdouble raise_to(const BallastLimit *limit, gdouble need)
{
    return need > limit->value && !limit->users ? MIN(ceil(need), G_MAXINT32) : 0;
}

/*
 * How many partitions the limits should allow for, or 0 if the estimate is no reason to raise them.
 */
static gdouble expect_partitions(const BallastJob *job)
{
    const BallastCount *count = &job->estimate.count;
    if (job->request->history.outgrew && !job->runaway)
        return (gdouble)job->request->settings.max_partitions;
    gboolean known = count->likely > 0 || count->most < job->request->hive.partitions.value;
    return known && !job->runaway
               ? MIN(job->estimate.reach, (gdouble)job->request->settings.max_partitions)
               : 0;
}

void ballast_limits_respect(const BallastJob *job, BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    const BallastEstimate *estimate = &job->estimate;
    if (!candidate->exchange.reshuffled)
        return;
    gdouble bound =
        estimate->profile && estimate->profile->complete ? estimate->count.most : estimate->bound;
    gdouble worst = MAX(MIN(bound, stock_capacity(request, candidate)), estimate->count.likely);
    const BallastLimit *limit = &request->hive.partitions_per_node;
    gdouble need = need_when_changed(job, candidate, worst);
    if (!limit->users || need <= limit->value) {
        limit = &request->hive.files;
        need = ballast_plan_hashes_keys(&candidate->plan)
                   ? need_files(request, candidate, estimate->count.likely)
                   : candidate->write.files;
    }
    if (limit->users && need > limit->value)
        ballast_candidate_refuse(candidate, BALLAST_CAUSE_LIMIT,
                                 "the session sets %s=%.0f, and this plan might need %.0f",
                                 limit->name, limit->value, ceil(need));
}

gboolean ballast_limits_may_stop(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    const BallastLimit *per_node = &request->hive.partitions_per_node;
    const BallastLimit *files = &request->hive.files;
    return (per_node->users &&
            need_per_node(request, &candidate->plan, job->partitions) > per_node->value) ||
           (files->users && need_files(request, candidate, job->partitions) > files->value);
}

BallastRaises ballast_limits_raise(const BallastJob *job, const BallastCandidate *candidate)
{
    const BallastRequest *request = job->request;
    const BallastHive *hive = &request->hive;
    gdouble partitions = expect_partitions(job);
    gdouble files = partitions > 0 ? need_files(request, candidate, partitions) : 0;
    BallastRaises raises = {
        .partitions = raise_to(&hive->partitions, partitions),
        .per_node = raise_to(&hive->partitions_per_node,
                             need_per_node(request, &candidate->plan, partitions)),
        .files = raise_to(&hive->files, MAX(files, candidate->write.file_limit)),
    };
    if (!candidate->exchange.reshuffled && !ballast_candidate_may_regroup(candidate))
        return raises;
    /* A changed plan must not fail where Hive's own would run, even if no key was foreseen. */
    gdouble most = MAX(partitions, stock_capacity(request, candidate));
    raises.per_writer =
        raise_to(&hive->partitions_per_node, need_when_changed(job, candidate, most));
    gboolean expected =
        need_when_changed(job, candidate, partitions) > hive->partitions_per_node.value;
    raises.per_node = expected ? raises.per_writer : 0;
    return raises;
}

GArray *ballast_raises_list(const BallastRaises *self, const BallastHive *hive)
{
    const BallastLimit limits[] = {{hive->partitions.name, self->partitions, FALSE},
                                   {hive->partitions_per_node.name, self->per_node, FALSE},
                                   {hive->files.name, self->files, FALSE}};
    GArray *list = g_array_new(FALSE, FALSE, sizeof(BallastLimit));
    for (gsize i = 0; i < G_N_ELEMENTS(limits); i++) {
        if (limits[i].value > 0)
            g_array_append_val(list, limits[i]);
    }
    return list;
}
