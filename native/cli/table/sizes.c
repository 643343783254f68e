#include "cli/table/sizes.h"

#include "advise/lookup.h"
#include "base/error.h"
#include "cli/text.h"
#include "metastore/limits.h"

#define STEP BALLAST_METASTORE_BATCH

static gboolean read_partitions(BallastSizes *self, BallastMetastore *metastore, const gchar *db,
                                const gchar *name, GError **error)
{
    g_autoptr(GPtrArray) names = ballast_metastore_get_partition_names(metastore, db, name, error);
    if (!names)
        return FALSE;
    for (guint first = 0; first < names->len; first += STEP) {
        g_autoptr(GPtrArray) some = g_ptr_array_new();
        for (guint i = first; i < MIN(first + STEP, names->len); i++)
            g_ptr_array_add(some, names->pdata[i]);
        GPtrArray *batch = ballast_metastore_get_partitions(metastore, db, name, some, error);
        if (!batch)
            return FALSE;
        /* The first batch's array knows how to free a partition. */
        if (self->partitions)
            g_ptr_array_extend_and_steal(self->partitions, batch);
        else
            self->partitions = batch;
        if (names->len > STEP)
            ballast_text_progress(first, first + some->len, names->len, "partitions");
    }
    for (guint i = 0; self->partitions && i < self->partitions->len; i++) {
        const BallastPartition *partition = self->partitions->pdata[i];
        if (g_strv_length(partition->values) != g_strv_length(self->table->partition_keys)) {
            g_set_error(error, BALLAST_ERROR, BALLAST_ERROR_INVALID,
                        "the metastore sent a partition whose values do not match the keys");
            return FALSE;
        }
    }
    return TRUE;
}

static gint larger_first(gconstpointer left, gconstpointer right)
{
    const BallastPartition *a = *(BallastPartition *const *)left;
    const BallastPartition *b = *(BallastPartition *const *)right;
    return (a->counts.bytes < b->counts.bytes) - (a->counts.bytes > b->counts.bytes);
}

static gint ascending(gconstpointer left, gconstpointer right)
{
    gdouble a = *(const gdouble *)left;
    gdouble b = *(const gdouble *)right;
    return (a > b) - (a < b);
}

static BallastSizeRange range_of(GArray *numbers)
{
    if (numbers->len == 0)
        return (BallastSizeRange){0};
    g_array_sort(numbers, ascending);
    return (BallastSizeRange){g_array_index(numbers, gdouble, 0),
                              g_array_index(numbers, gdouble, (numbers->len - 1) / 2),
                              g_array_index(numbers, gdouble, numbers->len - 1)};
}

static void add_known(gdouble *total, gint64 count)
{
    if (count >= 0)
        *total = MAX(*total, 0) + (gdouble)count;
}

static void tally(BallastSizes *self, const BallastCounts *counts, GArray *sizes, GArray *files)
{
    add_known(&self->rows, counts->rows);
    add_known(&self->bytes, counts->bytes);
    add_known(&self->files, counts->files);
    self->stale += ballast_counts_are_stale(counts);
    self->unsized += counts->bytes < 0;
    gdouble bytes = (gdouble)counts->bytes;
    gdouble each = bytes / (gdouble)MAX(counts->files, 1);
    if (bytes >= 0)
        g_array_append_val(sizes, bytes);
    if (bytes >= 0 && counts->files > 0)
        g_array_append_val(files, each);
}

/*
 * The profile counts bytes in place of rows, because Hive records bytes even where it has counted
 * no rows.
 */
static BallastProfile *profile_new(const BallastSizes *self)
{
    gdouble count = self->partitions->len - self->unsized;
    BallastProfile *profile = ballast_profile_new("metastore", count / self->partitions->len);
    for (guint i = 0; i < self->partitions->len; i++) {
        const BallastPartition *partition = self->partitions->pdata[i];
        ballast_profile_add(profile, g_strdupv(partition->values),
                            (gdouble)MAX(partition->counts.bytes, 0), 1);
    }
    profile->bytes = self->bytes;
    profile->count = (BallastCount){count, count, count};
    ballast_profile_finish(profile, profile->rows);
    return profile;
}

static void sum_up(BallastSizes *self)
{
    g_autoptr(GArray) sizes = g_array_new(FALSE, FALSE, sizeof(gdouble));
    g_autoptr(GArray) files = g_array_new(FALSE, FALSE, sizeof(gdouble));
    self->rows = self->bytes = self->files = -1;
    g_ptr_array_sort(self->partitions, larger_first);
    if (!*self->table->partition_keys)
        tally(self, &self->table->counts, sizes, files);
    for (guint i = 0; i < self->partitions->len; i++)
        tally(self, &((BallastPartition *)self->partitions->pdata[i])->counts, sizes, files);
    self->partition_bytes = range_of(sizes);
    self->file_bytes = range_of(files);
    if (self->partitions->len > 0 && self->bytes > 0)
        self->profile = profile_new(self);
}

BallastSizes *ballast_sizes_new(BallastMetastore *metastore, const gchar *db, const gchar *name,
                                GError **error)
{
    g_autoptr(BallastSizes) self = g_new0(BallastSizes, 1);
    self->label = g_strconcat(db, ".", name, NULL);
    self->table = ballast_metastore_get_table(metastore, db, name, error);
    if (!self->table ||
        (*self->table->partition_keys && !read_partitions(self, metastore, db, name, error)))
        return NULL;
    if (!self->partitions)
        self->partitions = g_ptr_array_new();
    sum_up(self);
    return g_steal_pointer(&self);
}

void ballast_sizes_free(BallastSizes *self)
{
    g_clear_pointer(&self->profile, ballast_profile_free);
    g_clear_pointer(&self->partitions, g_ptr_array_unref);
    ballast_table_free(self->table);
    g_free(self->label);
    g_free(self);
}

gdouble ballast_sizes_skew(const BallastSizes *self)
{
    return self->profile
               ? self->partition_bytes.most * (self->partitions->len - self->unsized) / self->bytes
               : 0;
}

gchar *ballast_sizes_name(const BallastSizes *self, const BallastPartition *partition)
{
    g_autoptr(GString) name = g_string_new(NULL);
    for (guint i = 0; partition->values[i]; i++)
        g_string_append_printf(name, "%s%s=%s", i > 0 ? "/" : "", self->table->partition_keys[i],
                               partition->values[i]);
    return g_utf8_make_valid(name->str, -1);
}
