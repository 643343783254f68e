#include "job.h"

#include <math.h>

#include "base/text.h"
#include "costs.h"
#include "estimate/evidence.h"

#define UNKNOWN_PARTITIONS 100
#define MAX_EQUAL_PARTS 10000

void ballast_job_init(BallastJob *self, const BallastRequest *request, const BallastHost *host)
{
    *self = (BallastJob){
        .request = request, .facts = ballast_facts_new(request, host), .costs = request->costs};
}

void ballast_job_clear(BallastJob *self)
{
    ballast_estimate_clear(&self->estimate);
    g_clear_pointer(&self->facts, ballast_facts_free);
    g_free(self->runaway);
    g_free((gdouble *)self->load.bytes);
}

static gboolean find_runaway(BallastJob *self, GError **error)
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

/*
 * The cost of one file, as the bytes of rows that take as long to write. An object store adds the
 * time of its calls, which is scaled by the factor for loading. That is left out with
 * ballast.file.cost.bytes=0, since whoever sets that does not want files counted at all.
 */
static gdouble find_file_cost(const BallastJob *self)
{
    const BallastRequest *request = self->request;
    gdouble calls = BALLAST_OBJECT_FILE_SECONDS * self->costs.of[BALLAST_COST_LOAD] *
                    (request->in_place ? 1 - BALLAST_OBJECT_RENAMED_SHARE : 1);
    gdouble byte = BALLAST_SECONDS_PER_BYTE * self->costs.of[BALLAST_COST_WRITE];
    gdouble cost = (gdouble)request->settings.file_cost;
    return cost + (request->remote && cost > 0 ? calls / byte : 0);
}

static gdouble find_least_piece(const BallastRequest *request, gdouble row_bytes)
{
    gdouble unmerged =
        request->hive.merge_under * MAX(BALLAST_MERGE_MARGIN / BALLAST_YIELD, row_bytes);
    return MAX(ballast_request_least_file_bytes(request), request->may_merge ? unmerged : 0);
}

static void find_load(BallastJob *self)
{
    const BallastProfile *profile = self->estimate.profile;
    const BallastCount *count = &self->estimate.count;
    gdouble total = ballast_job_bytes(self);
    gdouble partitions = count->likely > 0 ? count->likely : MIN(count->most, UNKNOWN_PARTITIONS);
    guint listed = profile ? profile->parts->len : (guint)CLAMP(partitions, 1, MAX_EQUAL_PARTS);
    gdouble per_row = profile && profile->rows > 0 ? total / profile->rows : 0;
    gdouble *bytes = g_new(gdouble, listed + 1);
    for (guint i = 0; i < listed; i++)
        bytes[i] = profile ? ballast_profile_part(profile, i)->rows * per_row : total / listed;

    self->partitions = MAX(partitions, profile && profile->any_value ? 1 : listed);
    self->load = (BallastRouteInput){
        .bytes = bytes,
        .partitions = listed,
        .unforeseen_bytes = profile ? profile->unforeseen_rows * per_row : 0,
        .buckets = self->request->buckets,
        .file_cost = find_file_cost(self),
        .least_piece = find_least_piece(self->request, per_row),
        .max_cells = BALLAST_MAX_LISTED_CELLS,
    };
}

gboolean ballast_job_estimate(BallastJob *self, gboolean count_only, GError **error)
{
    if (self->request->keys->len == 0) /* a static insert */
        self->estimate.count = (BallastCount){1, 1, 1};
    else if (!ballast_estimate(self->facts, count_only, &self->estimate, error) ||
             !find_runaway(self, error))
        return FALSE;
    find_load(self);
    return TRUE;
}

BallastJob ballast_job_tail(const BallastJob *self, guint parts, gdouble share)
{
    BallastJob tail = *self;
    tail.load.bytes += parts;
    tail.load.partitions -= parts;
    tail.partitions = MAX(self->partitions - parts, 0);
    tail.left_out = share;
    return tail;
}

gdouble ballast_job_largest_cell(const BallastJob *self)
{
    return self->load.partitions > 0 ? self->load.bytes[0] / MAX(self->load.buckets, 1) : 0;
}

/* The bytes of plain text that are written for each byte of input on disk. */
static gdouble find_expansion(const BallastJob *self)
{
    const BallastFacts *facts = self->facts;
    return facts->sampled_bytes > 0 && facts->sampled_work > 0
               ? facts->sampled_work / facts->sampled_bytes
               : self->request->bulk.written;
}

gdouble ballast_job_read_bytes(const BallastJob *self)
{
    return self->request->input_bytes * MAX(find_expansion(self), self->request->bulk.parsed);
}

static gdouble find_bytes(const BallastJob *self, gdouble expansion)
{
    const BallastProfile *profile = self->estimate.profile;
    gdouble all = profile && profile->bytes > 0 ? profile->bytes : self->request->input_bytes;
    if (self->estimate.most_bytes > 0)
        all = MIN(all, self->estimate.most_bytes);
    all *= expansion;
    if (profile && !profile->rows_doubt)
        all = MAX(all, profile->rows * self->request->bulk.least_row_bytes);
    if (self->request->written_bytes > 0)
        all = MIN(all, self->request->written_bytes);
    return MAX(all * (1 - self->left_out), 1);
}

gdouble ballast_job_bytes(const BallastJob *self)
{
    return find_bytes(self, find_expansion(self));
}

gdouble ballast_job_most_bytes(const BallastJob *self)
{
    gdouble expansion = MAX(find_expansion(self), 1);
    return MAX(find_bytes(self, expansion),
               self->estimate.recalled ? self->request->input_bytes * expansion : 0);
}

gchar *ballast_job_name_part(const BallastJob *self, guint part)
{
    const BallastRequest *request = self->request;
    const BallastProfile *profile = self->estimate.profile;
    GString *name = g_string_new(NULL);
    for (guint key = 0; key < request->keys->len; key++) {
        const gchar *value = ballast_profile_part(profile, part)->values[key];
        if (profile->any_value >> key & 1)
            continue;
        if (request->private_values)
            value = "(hidden)";
        else if (g_str_equal(value, request->hive.default_partition))
            value = "NULL";
        g_autofree gchar *shown = ballast_text_printable(value);
        g_string_append_printf(name, "%s%s=%s", name->len ? "/" : "",
                               ballast_request_key(request, key)->name, shown);
    }
    return g_string_free(name, FALSE);
}
