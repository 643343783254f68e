#include "split.h"

#include <math.h>
#include <string.h>

#include "base/text.h"
#include "change.h"
#include "condition.h"
#include "cost/predict.h"
#include "counters.h"
#include "pruning.h"
#include "statement.h"

#define MOST_RANGES G_STRINGIFY(BALLAST_SPLIT_RANGES_FOR_LIMITS)

void ballast_split_free(BallastSplit *self)
{
    ballast_ranges_clear(&self->ranges);
    g_array_unref(self->keys);
    ballast_split_plan_unref(self->plan);
    g_free(self);
}

static gboolean is_ascii(const BallastProfile *profile, guint key)
{
    for (guint i = 0; i < profile->parts->len; i++) {
        GStrv values = ballast_profile_part(profile, i)->values;
        if (key < g_strv_length(values) && !g_str_is_ascii(values[key]))
            return FALSE;
    }
    return TRUE;
}

static const gchar *read_key(BallastSplit *self, const BallastProfile *profile, guint place)
{
    const BallastRequest *request = self->job->request;
    BallastKeyPiece piece = place < self->pieces->keys->len
                                ? *ballast_pieces_key(self->pieces, place)
                                : (BallastKeyPiece){0};
    BallastKeySpec spec = {.default_partition = request->hive.default_partition,
                           .made_from = (const gchar *const *)piece.made_from,
                           .prunes = self->pieces->prunes,
                           .beyond_ascii = self->inserts && !is_ascii(profile, place)};
    if (self->inserts) {
        spec.name = ballast_request_key(request, place)->name;
        spec.type = ballast_request_key(request, place)->type;
        spec.column = piece.column;
    } else {
        spec.name = spec.column = piece.name;
        spec.type = piece.type;
    }
    if (!spec.column)
        return "the statement does not select every key";
    g_array_set_size(self->keys, place + 1);
    BallastSplitKey *key = &g_array_index(self->keys, BallastSplitKey, place);
    if (!ballast_split_key_init(key, &spec))
        return "the default partition's name could be a value of a key, and no condition finds it";
    self->plan->needs_fresh_vectors |=
        self->pieces->bucketed && (self->pieces->makes_text || key->sql_makes_text);
    return NULL;
}

static const gchar *read_keys(BallastSplit *self, const BallastProfile *profile)
{
    guint count = self->inserts ? self->job->request->keys->len : self->pieces->keys->len;
    const gchar *obstacle = count > BALLAST_MAX_KEYS ? "the table has too many keys" : NULL;
    for (guint i = 0; i < count && !obstacle; i++)
        obstacle = read_key(self, profile, i);
    return obstacle;
}

/* The partitions that one batch may write, should Hive give it a single writer. */
static gdouble fit_limits(const BallastRequest *request)
{
    const BallastHive *hive = &request->hive;
    gdouble width = MAX(request->buckets, 1);
    gboolean sorted = request->stock.shape == BALLAST_SHAPE_SORTED;
    gdouble files_each =
        sorted || request->buckets > 0 ? width : ballast_predict_writers(request, &request->stock);
    gdouble per_node = hive->partitions_per_node.value / (sorted ? width : 1);
    return MIN(MIN(hive->partitions.value, per_node), hive->files.value / files_each);
}

static gchar *name_part(const BallastSplit *self, const BallastPart *part)
{
    GString *name = g_string_new(NULL);
    for (guint i = 0; i < self->keys->len; i++) {
        const BallastSplitKey *key = &g_array_index(self->keys, BallastSplitKey, i);
        gboolean null = g_str_equal(part->values[i], key->default_partition);
        g_autofree gchar *value = ballast_text_printable(null ? "NULL" : part->values[i]);
        if (*value)
            g_string_append_printf(name, "%s%s=%s", name->len > 0 ? "/" : "", key->name, value);
    }
    return g_string_free(name, FALSE);
}

static void describe_ranges(BallastSplit *self)
{
    BallastSplitPlan *plan = self->plan;
    for (guint i = 0; i < self->ranges.list->len; i++) {
        const BallastRange *range = ballast_ranges_at(&self->ranges, i);
        g_autofree gchar *first = name_part(self, range->parts->pdata[0]);
        g_autofree gchar *last = name_part(self, range->parts->pdata[range->parts->len - 1]);
        BallastSplitRange told = {ballast_split_plan_keep(plan, first),
                                  ballast_split_plan_keep(plan, last), range->parts->len,
                                  range->share};
        g_array_append_val(plan->ranges, told);
        plan->largest_share = MAX(plan->largest_share, range->share);
    }
}

static BallastStatement statement_of(const BallastSplit *self)
{
    return (BallastStatement){self->pieces, self->keys, &self->ranges,
                              self->job->request->buckets > 0};
}

/* NULL, or why the batches must do. A plan that is applied has its limit on files raised. */
static const gchar *hinder_multi_insert(const BallastSplit *self)
{
    const BallastRequest *request = self->job->request;
    BallastStatement statement = statement_of(self);
    if (self->pieces->batches_only)
        return "on this Hive, branches that write one table can spoil its rows and statistics";
    if (self->ranges.list->len > self->most_branches)
        return "its branches would pass the limit on a job's counters (tez.counters.max, or else "
               "mapreduce.job.counters.max)";
    gdouble files_each = request->buckets > 0 || ballast_statement_shuffles(&statement)
                             ? MAX(request->buckets, 1)
                             : ballast_predict_writers(request, &request->stock);
    if (!self->to_run && self->job->estimate.count.likely * files_each > request->hive.files.value)
        return "its branches together would pass the limit on files";
    return NULL;
}

/* The multi-insert repeats less than the batches do, so they are given half of the room. */
static const gchar *write_statements(BallastSplit *self)
{
    BallastStatement statement = statement_of(self);
    g_auto(GStrv) conditions = ballast_conditions_new(&self->ranges);
    BallastSplitPlan *plan = self->plan;
    gsize length = 0;
    for (guint i = 0; conditions[i]; i++) {
        g_autofree gchar *batch = ballast_statement_batch(&statement, conditions, i);
        if (!ballast_text_is_plain(batch))
            return "the statement or a name in it has control or invisible characters";
        length += strlen(batch);
        if (length > BALLAST_SPLIT_MAX_TEXT / 2)
            return "the plan would be too long to log";
        g_ptr_array_add(plan->batches, (gpointer)ballast_split_plan_keep(plan, batch));
    }
    if (!self->inserts)
        return NULL;
    plan->no_multi_insert = hinder_multi_insert(self);
    if (plan->no_multi_insert)
        return NULL;
    g_autofree gchar *multi_insert = ballast_statement_multi_insert(&statement, conditions);
    plan->multi_insert = ballast_split_plan_keep(plan, multi_insert);
    return NULL;
}

/* Returns NULL, or why there is no plan. */
static const gchar *make(BallastSplit *self, const BallastProfile *profile)
{
    const BallastRequest *request = self->job->request;
    if (request->private_values)
        return "its ranges would show values that must stay hidden";
    const gchar *obstacle = BALLAST_OR(self->pieces->obstacle, read_keys(self, profile));
    if (obstacle)
        return obstacle;
    if (!ballast_pruning_reconcile(self->job->facts, self->keys) && self->pieces->reads_default)
        return "Hive could prune a source's default partition from the batch that needs its rows";
    /* A plan that is applied has its limits raised, and each branch costs the mappers memory. */
    gdouble most = self->inserts && !self->to_run ? fit_limits(request) : INFINITY;
    BallastStatement statement = statement_of(self);
    if (!ballast_counters_allow_batch(&statement))
        return "a batch could pass the limit on a job's counters";
    gboolean branches = self->inserts && !self->pieces->batches_only;
    self->most_branches = branches ? ballast_counters_most_branches(&statement) : G_MAXUINT;
    ballast_ranges_init(&self->ranges, profile, self->keys, most, self->most_branches);
    if (self->ranges.list->len < 2)
        return "no condition tells its partitions apart";
    if (!self->ranges.fit)
        return "it would take over " MOST_RANGES " ranges to keep each within Hive's limits on "
               "partitions and files";
    describe_ranges(self);
    self->plan->fits_limits = !(self->inserts && self->to_run); /* those were not cut to them */
    return write_statements(self);
}

static BallastSplit *new_split(const BallastJob *job, const BallastProfile *profile,
                               gboolean to_run)
{
    BallastSplit *self = g_new(BallastSplit, 1);
    *self = (BallastSplit){.job = job,
                           .plan = ballast_split_plan_new(),
                           .pieces = job->request->pieces,
                           .inserts = job->request->keys->len > 0,
                           .to_run = to_run,
                           .keys = g_array_new(FALSE, TRUE, sizeof(BallastSplitKey))};
    g_array_set_clear_func(self->keys, ballast_split_key_clear);
    self->plan->obstacle = make(self, profile);
    BallastStatement statement = statement_of(self);
    self->shuffles =
        !self->plan->obstacle && self->inserts && ballast_statement_shuffles(&statement);
    return self;
}

static gboolean is_wanted(const BallastRequest *request)
{
    return request->pieces && request->settings.split != BALLAST_SPLIT_OFF &&
           !ballast_request_is_small(request);
}

static gboolean has_ranges(const BallastProfile *profile)
{
    return profile && profile->parts->len > 1 && profile->rows > 0;
}

BallastSplit *ballast_split_new(const BallastJob *job, gboolean to_run)
{
    return is_wanted(job->request) && has_ranges(job->estimate.profile)
               ? new_split(job, job->estimate.profile, to_run)
               : NULL;
}

BallastSplitPlan *ballast_split_find_batches(const BallastJob *job, guint *partitions)
{
    if (!is_wanted(job->request))
        return NULL;
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastProfile) profile = ballast_change_profile(job->facts, &error);
    if (error) {
        BallastSplitPlan *none = ballast_split_plan_new();
        none->obstacle = ballast_split_plan_keep(none, error->message);
        return none;
    }
    if (!has_ranges(profile))
        return NULL;
    g_autoptr(BallastSplit) self = new_split(job, profile, FALSE);
    *partitions = profile->parts->len;
    return ballast_split_plan_ref(self->plan);
}
