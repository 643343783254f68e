/* A plan that has a shuffle already gets the sorted one when balance gains by it. A plan without
 * gets one only when its files, or the memory of its open writers, cost more than the shuffle.
 * A plan that is predicted to be slower is given only to a statement that would otherwise fail. */
#include "costs.h"
#include "model/text.h"
#include "predict.h"
#include "steps.h"

static gboolean weigh_open_files(BallastDecision *self, const BallastLoad *load)
{
    const BallastRequest *request = self->request;
    gdouble open = ballast_predict_open_files(self, load->partitions);
    gdouble memory =
        ballast_predict_writer_memory(request, open, load->total / self->stock.writers);
    gdouble share = self->gain >= 1 ? BALLAST_WRITER_MEMORY_SHARE : BALLAST_FATAL_MEMORY_SHARE;
    gdouble room = request->hive.task_memory * share;
    if (room <= 0 || open < 2 || memory <= room)
        return FALSE;
    self->gain = self->gain >= 1 ? self->gain : 0; /* a job that fails has no time to compare */
    ballast_decision_conclude(self, TRUE, "open-files",
                              "each writer would hold %s files open, in about %s of its %s",
                              ballast_count(open).text, ballast_size(memory).text,
                              ballast_size(request->hive.task_memory).text);
    return TRUE;
}

static void weigh_files(BallastDecision *self, const BallastLoad *load)
{
    gdouble saved = (self->stock.files - self->routed.files) * load->input.file_cost;
    gboolean pays = saved > load->total * BALLAST_SHUFFLE_COST && self->gain >= BALLAST_ANY_GAIN;
    ballast_decision_conclude(self, pays, pays ? "files" : "shuffle-cost",
                              "%u writers make about %s files without a shuffle and %s with one, "
                              "which is %s its cost",
                              self->stock.writers, ballast_count(self->stock.files).text,
                              ballast_count(self->routed.files).text, pays ? "worth" : "not worth");
}

/* Without a sample, no statistic shows a hot string. The statement pays
 * for a shuffle either way, so the one that can be routed is put in its place on suspicion. */
static gboolean may_hide_skew(const BallastDecision *self)
{
    const BallastProfile *profile = self->estimate.profile;
    return self->request->compiling && self->gain >= 1 && self->routed.writers > 1 &&
           self->request->hive.slots != 1 && !(profile && profile->complete) &&
           (self->spread || self->request->buckets > 0);
}

void ballast_reshape(BallastDecision *self)
{
    const BallastRequest *request = self->request;
    BallastShape shape = request->stock.shape;
    ballast_balance(self, !request->no_spread);
    if (shape == BALLAST_SHAPE_DISTRIBUTED) {
        if (!self->worthwhile && may_hide_skew(self))
            ballast_decision_conclude(self, TRUE, "balanced", "DISTRIBUTE BY may hide a hot key");
        return;
    }
    gboolean counted = self->estimate.count.likely > 0;
    g_auto(BallastLoad) load;
    ballast_load_init(&load, self);
    if (shape == BALLAST_SHAPE_BUCKET_LOCKED) {
        if (!self->worthwhile && counted)
            weigh_open_files(self, &load);
    } else if (!counted) {
        ballast_decision_conclude(self, FALSE, "no-evidence", "%s",
                                  self->estimate.lacking ? self->estimate.lacking
                                                         : "it is expected to write no partition");
    } else if (!weigh_open_files(self, &load)) {
        weigh_files(self, &load);
    }
}
