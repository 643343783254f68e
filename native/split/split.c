#include "split.h"

#include <math.h>
#include <string.h>

#include "base/lines.h"
#include "base/text.h"
#include "change.h"
#include "condition.h"
#include "cost/predict.h"
#include "counters.h"
#include "pruning.h"
#include "statement.h"

#define NOT_ATOMIC                                                                                 \
    "The batches are not atomic together: readers see each as it ends, one may fail after others " \
    "have succeeded, and what they read must not change between them."

#define MOST_RANGES G_STRINGIFY(BALLAST_SPLIT_RANGES_FOR_LIMITS)

void ballast_split_free(BallastSplit *self)
{
    ballast_ranges_clear(&self->ranges);
    g_array_unref(self->keys);
    json_object_put(self->json);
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

static const gchar *read_key(BallastSplit *self, const BallastProfile *profile, json_object *json,
                             guint place)
{
    const BallastRequest *request = self->job->request;
    json_object *types = ballast_json_get(json, "types");
    g_auto(GStrv) made_from = types ? ballast_json_strv(types) : NULL;
    BallastKeySpec spec = {.default_partition = request->hive.default_partition,
                           .made_from = (const gchar *const *)made_from,
                           .prunes = ballast_json_flag(self->section, "prunes"),
                           .beyond_ascii = self->inserts && !is_ascii(profile, place)};
    if (self->inserts) {
        spec.name = ballast_request_key(request, place)->name;
        spec.type = ballast_request_key(request, place)->type;
        spec.column = ballast_statement_column(self->section, json);
    } else {
        spec.name = spec.column = ballast_json_text(json, "name", NULL);
        spec.type = ballast_json_text(json, "type", "");
    }
    if (!spec.column)
        return "the statement does not select every key";
    g_array_set_size(self->keys, place + 1);
    if (!ballast_split_key_init(&g_array_index(self->keys, BallastSplitKey, place), &spec))
        return "the default partition's name could be a value of a key, and no condition finds it";
    return NULL;
}

static const gchar *read_keys(BallastSplit *self, const BallastProfile *profile)
{
    json_object *keys = ballast_json_get(self->section, "keys");
    guint count = self->inserts ? self->job->request->keys->len : ballast_json_length(keys);
    const gchar *obstacle = count > BALLAST_MAX_KEYS ? "the table has too many keys" : NULL;
    for (guint i = 0; i < count && !obstacle; i++)
        obstacle = read_key(self, profile, ballast_json_at(keys, i), i);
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
    json_object *list = ballast_json_add_list(self->json, "ranges");
    gdouble largest = 0;
    for (guint i = 0; i < self->ranges.list->len; i++) {
        const BallastRange *range = ballast_ranges_at(&self->ranges, i);
        json_object *json = ballast_json_append_object(list);
        g_autofree gchar *first = name_part(self, range->parts->pdata[0]);
        g_autofree gchar *last = name_part(self, range->parts->pdata[range->parts->len - 1]);
        ballast_json_set_text(json, "first", first);
        ballast_json_set_text(json, "last", last);
        ballast_json_set_count(json, "partitions", range->parts->len);
        ballast_json_set_ratio(json, "share", range->share);
        largest = MAX(largest, range->share);
    }
    ballast_json_set_ratio(self->json, "largest_share", largest);
    json_object_object_add(self->json, "fits_limits", json_object_new_boolean(self->ranges.fit));
    ballast_json_set_text(self->json, "note", NOT_ATOMIC);
}

static BallastStatement statement_of(const BallastSplit *self)
{
    return (BallastStatement){self->section, self->keys, &self->ranges,
                              self->job->request->buckets > 0};
}

/* NULL, or why the batches must do. A plan that is applied has its limit on files raised. */
static const gchar *hinder_multi_insert(const BallastSplit *self)
{
    const BallastRequest *request = self->job->request;
    BallastStatement statement = statement_of(self);
    if (ballast_json_flag(self->section, "batches_only"))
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
    json_object *batches = ballast_json_add_list(self->json, "batches");
    gsize length = 0;
    for (guint i = 0; conditions[i]; i++) {
        g_autofree gchar *batch = ballast_statement_batch(&statement, conditions, i);
        if (!ballast_text_is_plain(batch))
            return "the statement or a name in it has control or invisible characters";
        length += strlen(batch);
        if (length > BALLAST_SPLIT_MAX_TEXT / 2)
            return "the plan would be too long to log";
        json_object_array_add(batches, json_object_new_string(batch));
    }
    if (!self->inserts)
        return NULL;
    const gchar *hindrance = hinder_multi_insert(self);
    if (hindrance) {
        ballast_json_set_text(self->json, "no_multi_insert", hindrance);
        return NULL;
    }
    g_autofree gchar *multi_insert = ballast_statement_multi_insert(&statement, conditions);
    ballast_json_set_text(self->json, "multi_insert", multi_insert);
    return NULL;
}

/* Returns NULL, or why there is no plan. */
static const gchar *make(BallastSplit *self, const BallastProfile *profile)
{
    const BallastRequest *request = self->job->request;
    if (request->private_values)
        return "its ranges would show values that must stay hidden";
    const gchar *obstacle = ballast_json_text(self->section, "obstacle", NULL);
    obstacle = obstacle ? obstacle : read_keys(self, profile);
    if (obstacle)
        return obstacle;
    if (!ballast_pruning_reconcile(self->job->facts, self->keys) &&
        ballast_json_flag(self->section, "reads_default"))
        return "Hive could prune a source's default partition from the batch that needs its rows";
    /* A plan that is applied has its limits raised, and each branch costs the mappers memory. */
    gdouble most = self->inserts && !self->to_run ? fit_limits(request) : INFINITY;
    BallastStatement statement = statement_of(self);
    if (!ballast_counters_allow_batch(&statement))
        return "a batch could pass the limit on a job's counters";
    gboolean branches = self->inserts && !ballast_json_flag(self->section, "batches_only");
    self->most_branches = branches ? ballast_counters_most_branches(&statement) : G_MAXUINT;
    ballast_ranges_init(&self->ranges, profile, self->keys, most, self->most_branches);
    if (self->ranges.list->len < 2)
        return "no condition tells its partitions apart";
    if (!self->ranges.fit)
        return "it would take over " MOST_RANGES " ranges to keep each within Hive's limits on "
               "partitions and files";
    self->json = json_object_new_object();
    describe_ranges(self);
    if (self->inserts && self->to_run) /* they were not cut to the limits */
        json_object_object_del(self->json, "fits_limits");
    return write_statements(self);
}

static BallastSplit *new_split(const BallastJob *job, const BallastProfile *profile,
                               gboolean to_run)
{
    BallastSplit *self = g_new(BallastSplit, 1);
    *self = (BallastSplit){.job = job,
                           .section = ballast_json_get(job->request->json, "split"),
                           .inserts = job->request->keys->len > 0,
                           .to_run = to_run,
                           .keys = g_array_new(FALSE, TRUE, sizeof(BallastSplitKey))};
    g_array_set_clear_func(self->keys, ballast_split_key_clear);
    self->obstacle = make(self, profile);
    BallastStatement statement = statement_of(self);
    self->shuffles = !self->obstacle && self->inserts && ballast_statement_shuffles(&statement);
    return self;
}

static gboolean is_wanted(const BallastRequest *request)
{
    return ballast_json_get(request->json, "split") &&
           request->settings.split != BALLAST_SPLIT_OFF && !ballast_request_is_small(request);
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

void ballast_split_log_obstacle(json_object *record, const gchar *obstacle)
{
    g_autofree gchar *visible = ballast_text_visible(obstacle, FALSE);
    ballast_json_set_text(record, "no_split", visible);
}

void ballast_split_suggest_batches(const BallastJob *job, json_object *record, json_object *lines)
{
    const BallastRequest *request = job->request;
    if (!is_wanted(request))
        return;
    g_autoptr(GError) error = NULL;
    g_autoptr(BallastProfile) profile =
        ballast_change_profile(job->facts, ballast_json_get(request->json, "split"), &error);
    g_autoptr(BallastSplit) self = has_ranges(profile) ? new_split(job, profile, FALSE) : NULL;
    if (error || (self && self->obstacle)) {
        ballast_split_log_obstacle(record, error ? error->message : self->obstacle);
        return;
    }
    if (!self)
        return;
    ballast_json_share(record, "split", self->json);
    ballast_json_set_text(record, "evidence", profile->evidence);
    ballast_json_set_count(record, "partitions", profile->parts->len);
    if (request->tabulates)
        ballast_say(lines,
                    "%s.%s: this statement reads %s partitions. The decision log has it as %u "
                    "batches, the largest with %s of the rows. They are not atomic together",
                    request->db, request->table, ballast_count(profile->parts->len).text,
                    self->ranges.list->len,
                    ballast_percent(ballast_json_number(self->json, "largest_share")).text);
}
