/* A sample is taken in two steps: some blocks of the source are read, and some of their rows are
 * kept. Each step hides groups, so the count is scaled up once for each. One step would not do:
 * the rows of a group often lie together, and a group that is seen ten times in one block shows no
 * more of the unread blocks than one that is seen once. */
#include "groups.h"

#define CLOSE 2

/*
 * The factor from groups seen to groups likely, by the estimator of Haas and Stokes. Of `looks`
 * observations, `lone` met a group that no other met; the more did, the more groups were missed.
 * The observations are the share `taken` of all that there could be.
 */
static gdouble scale_likely(gdouble looks, gdouble lone, gdouble taken)
{
    lone = CLAMP(lone, 0, looks);
    return looks > 0 ? looks / (looks - lone + lone * taken) : 1;
}

/* The largest such factor: as if every group that was met once has only that one occurrence. */
static gdouble scale_most(gdouble groups, gdouble lone, gdouble taken)
{
    return groups > 0 ? 1 + CLAMP(lone / groups, 0, 1) * (1 / taken - 1) : 1;
}

gdouble ballast_groups_add(BallastGroups *self, const BallastSampleKey *key, gdouble coverage)
{
    gdouble seen = MAX(key->seen, 1);
    gdouble rows = MAX(key->rows, seen);
    gdouble groups = CLAMP(key->groups, 0, seen);
    gdouble lone = key->lone_groups;
    gdouble one_block = key->one_block_groups;
    gdouble read = CLAMP(coverage, seen / rows, 1);
    gdouble kept = seen / rows / read;

    gdouble least = groups * scale_likely(key->block_groups, one_block, read);
    /* Neighbouring rows are seldom both kept, so this step may count a group many times. */
    gdouble likely = least * scale_likely(seen, lone, kept);
    self->least += least;
    self->likely += likely;
    self->most += groups * scale_most(groups, one_block, read) * scale_most(groups, lone, kept);
    return likely;
}

gboolean ballast_groups_are_close(const BallastGroups *self)
{
    return self->most <= CLOSE * self->likely && self->likely <= CLOSE * self->least;
}
