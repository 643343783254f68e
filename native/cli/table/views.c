#include "cli/table/views.h"

#include "base/text.h"
#include "cli/text.h"
#include "protocol/remarks.h"

#include <stdio.h>

#define LARGEST 5

/* By BallastTableKind. */
static const gchar *const KINDS[] = {"other", "external", "managed", "insert-only", "acid"};

static guint count_largest(const BallastSizes *self)
{
    return self->profile ? MIN(self->partitions->len - self->unsized, LARGEST) : 0;
}

static void add_layout(GString *out, const BallastSizes *self)
{
    const BallastTable *table = self->table;
    g_autofree gchar *keys = g_strjoinv(", ", table->partition_keys);
    g_autofree gchar *columns = g_strjoinv(", ", table->bucket_columns);
    ballast_text_line(out, "%s (%s)", self->label,
                      table->kind == BALLAST_TABLE_OTHER
                          ? "a view, or a storage handler's table: Hive does not lay it out"
                          : KINDS[table->kind]);
    if (*keys)
        ballast_text_line(out, "  partitions   %s, by %s",
                          ballast_figure(self->partitions->len).text, keys);
    if (table->buckets > 0)
        ballast_text_line(out, "  buckets      %d, by %s", table->buckets, columns);
}

static void add_sizes(GString *out, const BallastSizes *self)
{
    ballast_text_line(out, "  size         %s",
                      self->bytes < 0 ? "not recorded" : ballast_size(self->bytes).text);
    ballast_text_line(out, "  rows         %s",
                      self->rows < 0 ? "not recorded" : ballast_count(self->rows).text);
    if (self->files > 0 && self->bytes >= 0)
        ballast_text_line(out, "  files        %s, of %s on average",
                          ballast_count(self->files).text,
                          ballast_size(self->bytes / self->files).text);
    if (self->partitions->len > 0 && self->stale + self->unsized > 0)
        ballast_text_line(out, "  statistics   stale or missing in %s; no size in %s",
                          ballast_figure_of(self->stale, "partition").text,
                          ballast_figure(self->unsized).text);
    if (!self->profile)
        return;
    const BallastSizeRange *ranges[] = {&self->partition_bytes, &self->file_bytes};
    const gchar *const names[] = {"a partition", "its files"};
    for (gsize i = 0; i < G_N_ELEMENTS(ranges) && ranges[i]->most > 0; i++)
        ballast_text_line(out, "  %-12s %s to %s, median %s", names[i],
                          ballast_size(ranges[i]->least).text, ballast_size(ranges[i]->most).text,
                          ballast_size(ranges[i]->median).text);
    ballast_text_line(out, "  skew         the largest partition is %.1f times the mean",
                      ballast_sizes_skew(self));
}

static void add_largest(GString *out, const BallastSizes *self)
{
    if (count_largest(self) > 0)
        g_string_append_printf(out, "\n  %6s %9s %8s %7s  %s\n", "share", "size", "rows", "files",
                               "largest partitions");
    for (guint i = 0; i < count_largest(self); i++) {
        const BallastPartition *partition = self->partitions->pdata[i];
        const BallastCounts *counts = &partition->counts;
        g_autofree gchar *name = ballast_sizes_name(self, partition);
        ballast_text_line(out, "  %6s %9s %8s %7s  %s",
                          ballast_percent((gdouble)counts->bytes / self->bytes).text,
                          ballast_size((gdouble)counts->bytes).text,
                          counts->rows < 0 ? "?" : ballast_count((gdouble)counts->rows).text,
                          counts->files < 0 ? "?" : ballast_count((gdouble)counts->files).text,
                          name);
    }
}

void ballast_sizes_print(const BallastSizes *self, const GPtrArray *advice, gdouble min_bytes)
{
    g_autoptr(GString) out = g_string_new(NULL);
    add_layout(out, self);
    add_sizes(out, self);
    add_largest(out, self);
    for (guint i = 0; i < advice->len; i++) {
        const BallastRemark *piece = ballast_remark_at(advice, i);
        g_string_append_c(out, '\n');
        ballast_text_line(out, "%s: %s.", piece->rule, piece->message);
        for (guint j = 0; j < piece->statements->len; j++)
            ballast_text_line(out, "  %s;", (const gchar *)piece->statements->pdata[j]);
    }
    if (advice->len == 0)
        g_string_append(out, "\nNo advice.\n");
    if (self->bytes > 0 && self->bytes < min_bytes)
        ballast_text_line(out, "Under %s, skew and buckets get no advice: see --min-bytes.",
                          ballast_size(min_bytes).text);
    (void)fputs(out->str, stdout);
}

static void set_known(json_object *json, const gchar *key, gdouble count)
{
    if (count >= 0)
        ballast_json_set_count(json, key, count);
}

static void set_range(json_object *root, const gchar *key, const BallastSizeRange *range)
{
    if (range->most <= 0)
        return;
    json_object *json = ballast_json_add_object(root, key);
    ballast_json_set_count(json, "least", range->least);
    ballast_json_set_count(json, "median", range->median);
    ballast_json_set_count(json, "most", range->most);
}

static void set_names(json_object *root, const gchar *key, GStrv names)
{
    json_object *list = ballast_json_add_list(root, key);
    for (; *names; names++) {
        g_autofree gchar *name = g_utf8_make_valid(*names, -1);
        json_object_array_add(list, json_object_new_string(name));
    }
}

void ballast_sizes_print_json(const BallastSizes *self, const GPtrArray *advice)
{
    g_autoptr(json_object) root = json_object_new_object();
    ballast_json_set_text(root, "table", self->label);
    ballast_json_set_text(root, "kind", KINDS[self->table->kind]);
    set_names(root, "partition_keys", self->table->partition_keys);
    ballast_json_set_count(root, "partitions", self->partitions->len);
    ballast_json_set_count(root, "buckets", self->table->buckets);
    set_names(root, "bucket_columns", self->table->bucket_columns);
    set_known(root, "rows", self->rows);
    set_known(root, "bytes", self->bytes);
    set_known(root, "files", self->files);
    ballast_json_set_count(root, "stale", self->stale);
    ballast_json_set_count(root, "unsized", self->unsized);
    set_range(root, "partition_bytes", &self->partition_bytes);
    set_range(root, "file_bytes", &self->file_bytes);
    if (self->profile)
        ballast_json_set_ratio(root, "skew", ballast_sizes_skew(self));
    json_object *largest = ballast_json_add_list(root, "largest");
    for (guint i = 0; i < count_largest(self); i++) {
        const BallastPartition *partition = self->partitions->pdata[i];
        g_autofree gchar *name = ballast_sizes_name(self, partition);
        json_object *item = ballast_json_append_object(largest);
        ballast_json_set_text(item, "partition", name);
        ballast_json_set_ratio(item, "share", (gdouble)partition->counts.bytes / self->bytes);
        set_known(item, "rows", (gdouble)partition->counts.rows);
        set_known(item, "bytes", (gdouble)partition->counts.bytes);
        set_known(item, "files", (gdouble)partition->counts.files);
    }
    json_object_object_add(root, "advice", ballast_remarks_write(advice));
    ballast_text_print_json(root);
}
