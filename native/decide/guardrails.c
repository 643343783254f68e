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
    return MIN(cells, ceil(1.5 * cells / reducers) + 20);
}

/* Hive counts (partition, bucket) pairs against this limit, closed ones too. A routing must never
 * fail a statement that stock Hive would run, even when every key is one that was not foreseen. */
static gdouble need_for_routing(const BallastDecision *self, gdouble partitions)
{
    const BallastRequest *request = self->request;
    const BallastRouting *routing = self->routing;
    gdouble width = MAX(request->buckets, 1);
    if (self->estimate.profile->any_value) /* a listed cell stands for any number of days */
        return MAX(partitions, request->hive.partitions.value) * width;
    gdouble unlisted = MAX(partitions - self->estimate.profile->parts->len, 0) * width;
    gdouble stock = request->hive.partitions_per_node.value * self->stock.writers;
    return routing->most_cells +
           luckless_share(MAX(unlisted + routing->hashed_cells, stock), routing->reducers);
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
    /* Column statistics are written to files too. */
    if (request->buckets > 0 || request->plan.shape == BALLAST_SHAPE_SORTED)
        return partitions * MAX(request->buckets, 1) + 2 * writers;
    return (partitions + 1) * writers * 2; /* the count of mappers is a guess */
}

static gdouble raise_to(const BallastLimit *limit, gdouble need)
{
    return need > limit->value && !limit->tightened ? MIN(ceil(need), G_MAXINT32) : 0;
}

void ballast_guardrails_raise(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    const BallastHive *hive = &request->hive;
    const BallastCount *count = &self->estimate.count;
    gboolean known = !self->runaway && (count->likely > 0 || count->most < hive->partitions.value);
    gdouble partitions = known ? MIN(count->most, (gdouble)request->settings.max_partitions) : 0;
    self->raises = (BallastRaises){
        raise_to(&hive->partitions, partitions),
        raise_to(&hive->partitions_per_node, need_per_node(self, partitions)),
        known ? raise_to(&hive->files, need_files(self, partitions)) : 0,
    };
    /* Where Ballast moves the cells, it answers for this limit, whoever set it. */
    BallastLimit per_node = {.value = hive->partitions_per_node.value};
    if (ballast_decision_routes(self))
        self->raises.partitions_per_node = raise_to(&per_node, need_for_routing(self, partitions));
    if (self->unsorts) /* each writer may meet every partition */
        self->raises.partitions_per_node =
            raise_to(&per_node, MAX(partitions, hive->partitions.value));
    else if (request->reshaped || (request->compiling && self->worthwhile))
        self->raises.partitions_per_node =
            MAX(self->raises.partitions_per_node,
                raise_to(&per_node, MAX(partitions, request->buckets > 0 ? per_node.value
                                                                         : hive->partitions.value) *
                                        MAX(request->buckets, 1)));
}
