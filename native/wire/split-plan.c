#include "split-plan.h"

#define NOT_ATOMIC                                                                                 \
    "The batches are not atomic together: readers see each as it ends, one may fail after others " \
    "have succeeded, and what they read must not change between them."

/* By BallastBetter. */
static const gchar *const BETTER[] = {NULL, "split", "routing", "neither"};

/* Whoever runs the logged statements as they stand must get the right table. So a SET that they
 * need is the first of the batches, and a multi-insert that needs one is not shown. */
static void write_statements(json_object *json, const BallastSplitPlan *self)
{
    json_object *batches = ballast_json_add_list(json, "batches");
    if (self->needs_fresh_vectors)
        ballast_json_append_text(batches, BALLAST_FRESH_VECTORS);
    for (guint i = 0; i < self->batches->len; i++)
        ballast_json_append_text(batches, self->batches->pdata[i]);
    gboolean withheld = self->needs_fresh_vectors && self->multi_insert;
    ballast_json_set_reason(json, "no_multi_insert",
                            withheld ? "it is safe only after " BALLAST_FRESH_VECTORS
                                       ", so it is left to ballast.split=apply"
                                     : self->no_multi_insert);
    ballast_json_set_reason(json, "multi_insert", withheld ? NULL : self->multi_insert);
}

json_object *ballast_split_plan_write(const BallastSplitPlan *self)
{
    json_object *json = json_object_new_object();
    json_object *ranges = ballast_json_add_list(json, "ranges");
    for (guint i = 0; i < self->ranges->len; i++) {
        const BallastSplitRange *range = &g_array_index(self->ranges, BallastSplitRange, i);
        json_object *item = ballast_json_append_object(ranges);
        ballast_json_set_text(item, "first", range->first);
        ballast_json_set_text(item, "last", range->last);
        ballast_json_set_count(item, "partitions", range->partitions);
        ballast_json_set_ratio(item, "share", range->share);
    }
    ballast_json_set_ratio(json, "largest_share", self->largest_share);
    if (self->fits_limits)
        ballast_json_set_flag(json, "fits_limits", TRUE);
    ballast_json_set_text(json, "note", NOT_ATOMIC);
    write_statements(json, self);
    if (self->predicted.reducers > 0) {
        json_object *predicted = ballast_json_add_object(json, "predicted");
        ballast_json_set_count(predicted, "reducers", self->predicted.reducers);
        ballast_json_set_ratio(predicted, "busiest_share", self->predicted.busiest_share);
        ballast_json_set_ratio(predicted, "gain", self->predicted.gain);
        if (self->predicted.routing_gain > 0)
            ballast_json_set_ratio(predicted, "routing_gain", self->predicted.routing_gain);
    }
    ballast_json_set_reason(json, "better", BETTER[self->better]);
    if (self->chosen)
        ballast_json_set_flag(json, "applied", self->applied);
    ballast_json_set_reason(json, "not_applied", self->not_applied);
    return json;
}

json_object *ballast_split_note_write(const BallastSplitPlan *self)
{
    json_object *note = json_object_new_object();
    json_object_object_add(note, "plan", ballast_split_plan_write(self));
    ballast_json_set_count(note, "per_node", self->limits.per_node);
    ballast_json_set_count(note, "partitions", self->limits.partitions);
    ballast_json_set_count(note, "files", self->limits.files);
    return note;
}

static const gchar *keep(BallastSplitPlan *self, json_object *json, const gchar *key,
                         const gchar *fallback)
{
    return ballast_split_plan_keep(self, ballast_json_text(json, key, fallback));
}

BallastSplitPlan *ballast_split_note_read(json_object *note)
{
    BallastSplitPlan *self = ballast_split_plan_new();
    json_object *json = ballast_json_get(note, "plan");
    BALLAST_EACH (item, ballast_json_get(json, "ranges")) {
        BallastSplitRange range = {keep(self, item, "first", ""), keep(self, item, "last", ""),
                                   ballast_json_number(item, "partitions"),
                                   ballast_json_number(item, "share")};
        g_array_append_val(self->ranges, range);
    }
    self->largest_share = ballast_json_number(json, "largest_share");
    self->fits_limits = ballast_json_flag(json, "fits_limits");
    json_object *batches = ballast_json_get(json, "batches");
    for (guint i = 0; i < ballast_json_length(batches); i++)
        g_ptr_array_add(self->batches,
                        (gpointer)ballast_split_plan_keep(self, ballast_json_text_at(batches, i)));
    self->multi_insert = keep(self, json, "multi_insert", NULL);
    self->no_multi_insert = keep(self, json, "no_multi_insert", NULL);
    self->limits.per_node = ballast_json_number(note, "per_node");
    self->limits.partitions = ballast_json_number(note, "partitions");
    self->limits.files = ballast_json_number(note, "files");
    json_object *predicted = ballast_json_get(json, "predicted");
    self->predicted.reducers = ballast_json_number(predicted, "reducers");
    self->predicted.busiest_share = ballast_json_number(predicted, "busiest_share");
    self->predicted.gain = ballast_json_number(predicted, "gain");
    self->predicted.routing_gain = ballast_json_number(predicted, "routing_gain");
    for (BallastBetter better = BALLAST_BETTER_SPLIT; better < G_N_ELEMENTS(BETTER); better++)
        self->better = ballast_json_is(json, "better", BETTER[better]) ? better : self->better;
    self->not_applied = keep(self, json, "not_applied", NULL);
    return self;
}
