/*
 * skewed-partition: one large file holds up the insert, and routing is not allowed to cut it. Only
 * another layout of the table can.
 */
#include <math.h>

#include "advise/division.h"
#include "advise/lookup.h"
#include "advise/rebuild.h"

#define HOT 1.5 /* times a writer's even share */
#define MAX_COLUMNS 16
#define MAX_PARTITIONS 64
#define VALUES_PER_BUCKET 8 /* fewer fill the buckets unevenly */
#define MAX_KEY_VALUES 64

typedef struct {
    const gchar *name;
    gdouble values;
} Choice;

static gchar *name_hottest(const BallastAdvice *self)
{
    if (self->decision)
        return ballast_job_name_part(&self->decision->job, 0);
    g_autoptr(GString) name = g_string_new(NULL);
    GStrv values = ballast_profile_part(self->written.profile, 0)->values;
    for (guint key = 0; key < self->written.keys->len; key++)
        g_string_append_printf(
            name, "%s%s=%s", key > 0 ? "/" : "", ballast_division_key(&self->written, key)->name,
            g_str_equal(values[key], self->hive.default_partition) ? "NULL" : values[key]);
    return ballast_text_printable(name->str);
}

/* The target may be empty, so an insert's columns are judged by their namesakes in its source. */
static BallastPlace find_statistics(BallastAdvice *self)
{
    if (self->stored) {
        g_autoptr(GPtrArray) names =
            ballast_lookup_names(self, self->written.db, self->written.table);
        return names ? (BallastPlace){self->written.db, self->written.table,
                                      ballast_lookup_pick(names, MAX_PARTITIONS)}
                     : (BallastPlace){0};
    }
    const BallastRequest *request = self->decision->job.request;
    if (request->sources->len == 0 || ballast_request_source(request, 0)->temporary)
        return (BallastPlace){0};
    const BallastSource *source = ballast_request_source(request, 0);
    return (BallastPlace){
        source->db, source->table,
        source->partitioned ? ballast_lookup_pick(source->partitions, MAX_PARTITIONS) : NULL};
}

static void choose_columns(BallastAdvice *self, const BallastPlace *place,
                           const BallastTable *table, gdouble buckets, Choice *to_bucket,
                           Choice *to_add)
{
    for (guint i = 0; table->columns[i] && i < MAX_COLUMNS; i++) {
        const gchar *type = table->column_types[i];
        if (g_str_equal(type, "double") || g_str_equal(type, "float"))
            continue;
        Choice choice = {table->columns[i],
                         ballast_lookup_distinct(self, place, table->columns[i])};
        if (choice.values >= buckets * VALUES_PER_BUCKET && choice.values > to_bucket->values)
            *to_bucket = choice;
        if (ballast_rebuild_keeps_key(type) && choice.values > 1 &&
            choice.values <= MAX_KEY_VALUES && choice.values > to_add->values)
            *to_add = choice;
    }
}

static gchar *choose_remedy(BallastAdvice *self, const BallastPlace *place,
                            const BallastTable *table, BallastRebuild *rebuild)
{
    if (self->written.buckets > 0)
        return g_strdup_printf("%s buckets would even the load",
                               ballast_count(rebuild->buckets).text);
    Choice to_bucket = {0};
    Choice to_add = {0};
    if (table)
        choose_columns(self, place, table, rebuild->buckets, &to_bucket, &to_add);
    if (to_bucket.name) {
        rebuild->bucket_by = to_bucket.name;
        return g_strdup_printf("Bucket by %s (%s values) into %s", to_bucket.name,
                               ballast_count(to_bucket.values).text,
                               ballast_count(rebuild->buckets).text);
    }
    *rebuild = (BallastRebuild){.suffix = "finer",
                                .promote = to_add.name,
                                .partitions = self->written.partitions * to_add.values};
    if (to_add.name)
        return g_strdup_printf("Add %s (%s values) as a partition key", to_add.name,
                               ballast_count(to_add.values).text);
    return g_strdup("Bucket by a column with many values; the statistics show none");
}

/* A stored partition may have several files already, as when Ballast has spread it. */
static gdouble count_files(const BallastAdvice *self)
{
    BallastCounts largest = {0};
    for (guint i = 0; self->stored && i < self->stored->partitions->len; i++) {
        const BallastPartition *partition = self->stored->partitions->pdata[i];
        if (partition->counts.bytes > largest.bytes)
            largest = partition->counts;
    }
    return MAX(MAX(self->written.buckets, 1), (gdouble)largest.files);
}

void ballast_rule_skewed_partition(BallastAdvice *self)
{
    const BallastDivision *written = &self->written;
    gdouble share = ballast_division_top_share(written);
    gdouble cell = share / count_files(self);
    if (!written->indivisible || !written->large || !written->profile ||
        written->profile->parts->len < 2 || written->profile->confidence < 0.5 ||
        written->profile->shares_doubt || !ballast_profile_is_skewed(written->profile) ||
        cell * written->writers <= HOT)
        return;
    /* tiny-partitions has offered a layout already, and rand-distribution has named the cause. */
    if (ballast_advice_has(self, "tiny-partitions") ||
        ballast_advice_has(self, "rand-distribution"))
        return;
    g_auto(BallastPlace) place = find_statistics(self);

    /* A power of two, so that joins with other bucketed tables find multiples. */
    gdouble splits = written->least_bytes / MAX(self->split_bytes, 1);
    gdouble buckets =
        MIN(exp2(ceil(log2(share * MAX(written->writers, splits)))), BALLAST_MAX_BUCKETS);
    if (buckets <= written->buckets)
        return;
    BallastRebuild rebuild = {.suffix = "bucketed", .buckets = buckets};
    g_autoptr(BallastTable) table = ballast_lookup_table(self, written->db, written->table);
    g_autofree gchar *remedy = choose_remedy(self, &place, table, &rebuild);
    g_autofree gchar *name = name_hottest(self);
    BallastRemark *piece = ballast_advice_give(
        self, written->label, "%s holds %s of the data and puts %s in one file, because %s. %s",
        name, ballast_percent(share).text, ballast_percent(cell).text, written->indivisible,
        remedy);
    ballast_piece_ratio(piece, "partition_share", share);
    ballast_piece_ratio(piece, "file_share", cell);
    ballast_piece_count(piece, "writers", written->writers);
    if (written->buckets > 0 || rebuild.bucket_by)
        ballast_piece_count(piece, "suggested_buckets", buckets);
    if (written->buckets > 0 || rebuild.bucket_by || rebuild.promote)
        ballast_rebuild_suggest(self, piece, written->db, written->table, table, &rebuild);
}
