#include "division.h"

#include "cost/predict.h"

/* Text takes about this many times the room of ORC or Parquet. */
#define TEXT_INFLATION 3
/*
 * The writers assumed for a stored table, where no statement says. A low count makes the rules
 * slower to call a partition hot.
 */
#define STORED_WRITERS 8

/*
 * The partitions that the insert is known to write. Estimates from the target's earlier loads, or
 * from a product of distinct counts, are guesses and are left out.
 */
static gdouble count_partitions(const BallastDecision *decision)
{
    const BallastProfile *profile = decision->job.estimate.profile;
    const BallastCount *count = &decision->job.estimate.count;
    gdouble seen = profile && profile->complete && !profile->rows_doubt
                       ? MIN(profile->parts->len, count->likely)
                       : 0;
    return MAX(count->least, seen);
}

/*
 * A lower bound on the bytes written for each byte read. It is 0 unless the insert is a plain copy.
 */
static gdouble least_yield(const BallastAdvice *advice)
{
    const BallastAdviceFacts *statement = advice->statement;
    gdouble yield = statement->target.copies ? 1 : 0;
    for (guint i = 0; i < statement->scans->len; i++) {
        const BallastScan *scan = statement->scans->pdata[i];
        gboolean shrinks = statement->target.columnar && !scan->columnar;
        yield = MIN(yield, scan->column_share / (shrinks ? TEXT_INFLATION : 1));
    }
    return yield;
}

static void describe_writers(BallastDivision *self, const BallastDecision *decision)
{
    const BallastRequest *request = decision->job.request;
    const BallastPlan *plan = &decision->chosen->plan;
    const BallastCandidate *routed = decision->routed;
    /* In the other shapes, every writer takes its part of a hot partition. */
    if (plan->shape != BALLAST_SHAPE_SORTED && plan->shape != BALLAST_SHAPE_DISTRIBUTED)
        return;
    gboolean fixed = ballast_request_fixed_reducers(request) > 0;
    self->writers =
        MAX(routed ? routed->write.writers : ballast_predict_reducers(&decision->job, plan, TRUE),
            plan->reducers);
    if (!fixed && request->hive.slots > 0)
        self->writers = MIN(self->writers, request->hive.slots);
    gboolean one_piece = plan->no_cut && ballast_predict_feeders(request, plan) == 1;
    self->indivisible = request->buckets > 0 ? "a bucket must have one writer"
                        : plan->no_spread    ? plan->no_spread
                        : plan->no_route     ? plan->no_route
                        : one_piece          ? plan->no_cut
                        : plan->shape == BALLAST_SHAPE_DISTRIBUTED
                            ? "the statement distributes by the key"
                            : NULL;
}

void ballast_division_init_written(BallastAdvice *advice)
{
    const BallastDecision *decision = advice->decision;
    const BallastRequest *request = decision->job.request;
    gboolean dynamic = request->keys->len > 0;
    BallastDivision *self = &advice->written;
    *self = (BallastDivision){
        .db = request->db,
        .table = request->table,
        .label = g_strconcat(request->db, ".", request->table, NULL),
        .keys = g_array_ref(request->keys),
    };
    if (!dynamic && !advice->statement->target.present)
        return;
    self->buckets = request->buckets;
    self->profile = decision->job.estimate.profile;
    self->partitions = dynamic ? count_partitions(decision) : 1;
    self->bytes = ballast_job_bytes(&decision->job);
    self->least_bytes = self->bytes * least_yield(advice);
    self->large = !ballast_request_is_small(request);
    if (dynamic)
        describe_writers(self, decision);
}

void ballast_division_init_stored(BallastAdvice *advice)
{
    const BallastStored *stored = advice->stored;
    const BallastTable *table = stored->table;
    gdouble bytes = stored->profile ? stored->profile->bytes : (gdouble)MAX(table->counts.bytes, 0);
    gdouble partitions = *table->partition_keys ? stored->partitions->len : 1;
    advice->written = (BallastDivision){
        .db = stored->db,
        .table = stored->name,
        .label = g_strconcat(stored->db, ".", stored->name, NULL),
        .buckets = (guint)table->buckets,
        .keys = g_array_new(FALSE, FALSE, sizeof(BallastKey)),
        .profile = stored->profile,
        .partitions = partitions,
        .bytes = bytes,
        .least_bytes = bytes,
        .large = bytes >= (gdouble)MAX(advice->settings->min_bytes, 1),
        .writers = MIN(partitions * MAX(table->buckets, 1), STORED_WRITERS),
        .indivisible = table->buckets > 0 ? "a bucket must have one writer"
                                          : "Hive's own shuffle gives a partition one writer",
    };
    for (guint i = 0; table->partition_keys[i]; i++) {
        BallastKey key = {table->partition_keys[i], table->key_types[i], NULL};
        g_array_append_val(advice->written.keys, key);
    }
}

void ballast_division_clear(BallastDivision *self)
{
    g_free(self->label);
    g_array_unref(self->keys);
}

gdouble ballast_division_top_share(const BallastDivision *self)
{
    const BallastProfile *profile = self->profile;
    if (self->keys->len == 0)
        return 1;
    return profile && profile->parts->len > 0 && profile->rows > 0
               ? ballast_profile_part(profile, 0)->rows / profile->rows
               : 0;
}
