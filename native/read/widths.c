/*
 * Estimates the width of the columns that a scan reads. Say that an ORC table of 30 MB has an id, a
 * short code and a long text. All of it is 90 MB as plain text, but a scan of only the id and the
 * code is 4 MB. A column's length comes from its statistics. Without those, it is an even share of
 * what the metastore's counts leave for columns of varying length. A sample may correct it.
 */
#include "widths.h"

#include "base/json.h"
#include "definition.h"

#define NUMBER_BYTES 8
/* These are assumed where the metastore has no counts. */
#define USUAL_TEXT_BYTES 24
#define USUAL_EXPANSION 3
#define USUAL_BLOCK_BYTES (128 << 20)
/*
 * If rawDataSize is less than this many times the size on disk, it is not the size of the
 * uncompressed rows, and is ignored.
 */
#define LEAST_EXPANSION 1.5
/* ORC's rawDataSize measures Java's objects, so it has this much extra for each string. */
#define JAVA_STRING_BYTES 84
/* Hive cuts ORC and Parquet files by this, and not by the file system's blocks. */
#define COLUMNAR_SPLIT_BYTES 256e6

typedef struct {
    gdouble numbers; /* all of a fixed length */
    gdouble texts;
} Kinds;

static gboolean is_text(json_object *column)
{
    static const gchar *const starts[] = {"string", "varchar", "char",   "binary",
                                          "array",  "map",     "struct", "uniontype"};
    for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
        if (g_str_has_prefix(ballast_field_type(column), starts[i]))
            return TRUE;
    }
    return FALSE;
}

static Kinds count_kinds(json_object *table)
{
    Kinds kinds = {0};
    BALLAST_EACH (column, ballast_json_get(table, "columns"))
        *(is_text(column) ? &kinds.texts : &kinds.numbers) += 1;
    return kinds;
}

static gboolean has_compressed_name(const BallastOperator *scan)
{
    static const gchar *const suffixes[] = {"gz",  "bz2", "deflate", "snappy",
                                            "lz4", "lzo", "zst",     NULL};
    return g_strv_contains(suffixes, ballast_json_text(scan->json, "suffix", ""));
}

/* The bytes of one row. */
typedef struct {
    gdouble disk;
    gdouble plain;
} Record;

static Record measure_record(const BallastOperator *scan, Kinds kinds)
{
    json_object *counted = ballast_operator_get(scan, "counted");
    gdouble rows = ballast_json_number(counted, "rows");
    gdouble disk = rows > 0 ? ballast_json_number(counted, "bytes") / rows : 0;
    gboolean columnar = ballast_definition_is_columnar(scan->table);
    gdouble expansion = columnar || has_compressed_name(scan) ? USUAL_EXPANSION : 1;
    gdouble numbers = kinds.numbers * NUMBER_BYTES;
    if (disk <= 0) {
        gdouble usual = MAX(numbers + kinds.texts * USUAL_TEXT_BYTES, 1);
        return (Record){usual / expansion, usual};
    }
    gdouble raw = ballast_json_number(counted, "raw_bytes") / rows;
    if (ballast_definition_is_stored_as(scan->table, "orc") && raw > 0)
        raw = MAX(raw - kinds.texts * JAVA_STRING_BYTES, numbers + kinds.texts);
    else if (columnar || raw < disk * LEAST_EXPANSION) /* Parquet's counts values, not bytes */
        raw = disk * expansion;
    return (Record){disk, raw};
}

/* A new set of the names of the columns that a scan reads; NULL if it reads all. */
static GHashTable *list_needed(const BallastOperator *scan)
{
    json_object *needed = ballast_operator_get(scan, "needed");
    if (!needed)
        return NULL;
    GHashTable *names = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < ballast_json_length(needed); i++)
        g_hash_table_add(names, (gpointer)ballast_json_text_at(needed, i));
    return names;
}

/* A whole row of a scan's table, and the part of it that the scan reads as texts. */
typedef struct {
    Record record;
    BallastTexts texts;
} Widths;

static Widths measure_scan(const BallastOperator *scan)
{
    Kinds kinds = count_kinds(scan->table);
    Widths widths = {.record = measure_record(scan, kinds)};
    gdouble even = MAX(widths.record.plain - kinds.numbers * NUMBER_BYTES, 0) / MAX(kinds.texts, 1);
    g_autoptr(GHashTable) needed = list_needed(scan);
    json_object *statistics = ballast_operator_get(scan, "statistics");
    BALLAST_EACH (column, ballast_json_get(scan->table, "columns")) {
        const gchar *name = ballast_field_name(column);
        if (!is_text(column) || (needed && !g_hash_table_contains(needed, name)))
            continue;
        json_object *length = ballast_json_at(ballast_json_get(statistics, name), 2);
        widths.texts.count++;
        widths.texts.bytes += length ? MAX(json_object_get_double(length), 0) : even;
    }
    return widths;
}

BallastTexts ballast_texts_read(const BallastOperator *scan)
{
    return measure_scan(scan).texts;
}

static gdouble find_split_bytes(const BallastOperator *scan)
{
    if (ballast_definition_is_columnar(scan->table))
        return COLUMNAR_SPLIT_BYTES;
    gdouble block = ballast_json_number(scan->json, "block_bytes");
    return has_compressed_name(scan) ? 0 : block > 0 ? block : USUAL_BLOCK_BYTES;
}

BallastBulk ballast_bulk_read(json_object *table, const GPtrArray *upstream)
{
    Kinds target = count_kinds(table);
    BallastBulk bulk = {.columns = target.numbers + target.texts,
                        .texts = target.texts,
                        .least_row_bytes = target.numbers * NUMBER_BYTES + target.texts + 1};
    BALLAST_EACH (key, ballast_json_get(table, "keys")) /* tasks carry the keys too */
        bulk.texts += is_text(key);
    gdouble all = 0;
    gdouble largest = 0;
    BALLAST_OPERATORS (scan, upstream) {
        gdouble bytes = ballast_json_number(scan->json, "bytes");
        /* A request that was saved without `files` has none of these figures. */
        if (!scan->table || bytes <= 0 || !ballast_operator_get(scan, "files"))
            continue;
        Widths widths = measure_scan(scan);
        gdouble written = ballast_bulk_row_bytes(&bulk, widths.texts.bytes);
        all += bytes;
        bulk.written += bytes * written / widths.record.disk;
        if (!ballast_definition_is_columnar(scan->table))
            bulk.parsed += bytes * widths.record.plain / widths.record.disk;
        bulk.files += ballast_json_number(scan->json, "files");
        if (bytes > largest) {
            largest = bytes;
            bulk.split_bytes = find_split_bytes(scan);
            bulk.columnar = ballast_definition_is_columnar(scan->table);
        }
    }
    bulk.written = all > 0 ? bulk.written / all : 1;
    bulk.parsed = all > 0 ? bulk.parsed / all : 1;
    return bulk;
}
