#include "tested.h"

#include <string.h>

#include "base/text.h"
#include "read/sink.h"

#define IO "org.apache.hadoop.hive.ql.io."
#define SERDE "org.apache.hadoop.hive.serde2."
#define MAPRED "org.apache.hadoop.mapred."

#define COMPRESSES "hive.exec.compress.output"
#define HADOOP_COMPRESSES "mapreduce.output.fileoutputformat.compress"
#define CODEC HADOOP_COMPRESSES ".codec"
#define CODECS "org.apache.hadoop.io.compress."
#define EXTENSION "hive.output.file.extension*"
#define HADOOP_SETTINGS EXTENSION " " HADOOP_COMPRESSES "* zlib.compress.* bzip2.compress.*"

#define SHUFFLED (1U << BALLAST_USE_AS_HIVE)
#define LANED (SHUFFLED | 1U << BALLAST_USE_SEVERAL)
#define BATCHED (SHUFFLED | 1U << BALLAST_USE_INSIDES)
#define ALL (LANED | BATCHED)

const BallastFormat ballast_tested_formats[] = {
    {"ORC", IO "orc.OrcInputFormat", IO "orc.OrcOutputFormat", IO "orc.OrcSerde",
     EXTENSION " orc.* hive.exec.orc.* hive.orc.*", ALL},
    {"Parquet", IO "parquet.MapredParquetInputFormat", IO "parquet.MapredParquetOutputFormat",
     IO "parquet.serde.ParquetHiveSerDe",
     EXTENSION " " HADOOP_COMPRESSES "* parquet.* hive.parquet.*", ALL},
    {"Avro", IO "avro.AvroContainerInputFormat", IO "avro.AvroContainerOutputFormat",
     SERDE "avro.AvroSerDe", EXTENSION " avro.* hive.avro.*", LANED},
    {"text", MAPRED "TextInputFormat", IO "HiveIgnoreKeyTextOutputFormat",
     SERDE "lazy.LazySimpleSerDe " SERDE "JsonSerDe " SERDE "OpenCSVSerde " SERDE
           "MultiDelimitSerDe",
     HADOOP_SETTINGS " hive.lazysimple.*", LANED},
    {"SequenceFile", MAPRED "SequenceFileInputFormat", IO "HiveSequenceFileOutputFormat",
     SERDE "lazy.LazySimpleSerDe", HADOOP_SETTINGS " hive.lazysimple.* io.seqfile.*", SHUFFLED},
    {"RCFile", IO "RCFileInputFormat", IO "RCFileOutputFormat",
     SERDE "columnar.LazyBinaryColumnarSerDe " SERDE "columnar.ColumnarSerDe",
     HADOOP_SETTINGS " hive.lazysimple.* hive.io.rcfile.* hive.exec.rcfile.*", SHUFFLED},
    {0}};

/*
 * Hive itself sets these properties, to describe a table to its writer. No test case can choose
 * them, so they are always allowed.
 */
static const gchar DESCRIPTION[] =
    "name location columns columns.types columns.comments column.name.delimiter partition_columns "
    "partition_columns.types partition.columns partition.columns.types partition.columns.comments "
    "partition_columns.comments bucket_count bucket_field_name bucketing_version "
    "SORTBUCKETCOLSPREFIX file.inputformat file.outputformat serialization.lib serialization.ddl "
    "EXTERNAL transactional transactional_properties transient_lastDdlTime";

const BallastOption ballast_tested_options[] = {
    /* Notes, and what Hive and its metastore record or act on outside the job. */
    {NULL,
     "comment description owner creator created_at created_by last_modified_by last_modified_time "
     "numFiles numFilesErasureCoded numPartitions numRows rawDataSize totalSize "
     "COLUMN_STATS_ACCURATE DO_NOT_UPDATE_STATS STATS_GENERATED STATS_GENERATED_VIA_STATS_TASK "
     "external.table.purge auto.purge immutable TRANSLATED_TO_EXTERNAL OBJCAPABILITIES "
     "created_with_ctas created_with_ctlt create_table_as_external soft_delete discover.partitions "
     "partition.retention.period no_auto_compaction NO_AUTO_COMPACTION no_cleanup NO_CLEANUP "
     "compactor.* compactorthreshold.* hive.compactor.* repl.* hive.repl.*",
     NULL, ALL},
    /* What Spark, Impala, Trino, dbt, Glue and Athena add. */
    {NULL,
     "spark.sql.* path impala.* impala_* presto_* trino_* dbt_* classification "
     "typeOfData compressionType averageRecordSize recordCount objectCount sizeKey "
     "CrawlerSchema* UPDATED_BY_CRAWLER areColumnsQuoted columnsOrdered delimiter "
     "has_encrypted_data partition_filtering.enabled projection.* storage.location.template",
     NULL, ALL},
    /* Any number of lines but 0 is refused with a reason of its own: see read/reading.c. */
    {NULL, "skip.header.line.count skip.footer.line.count", NULL, ALL},

    {"ORC", "orc.compress hive.exec.orc.default.compress", "none zlib snappy lz4 zstd", ALL},
    {"ORC",
     "orc.compress.size orc.stripe.size orc.block.size orc.block.padding orc.row.index.stride "
     "orc.create.index orc.encoding.strategy orc.compression.strategy orc.dictionary.key.threshold "
     "orc.bloom.filter.columns orc.bloom.filter.fpp orc.proleptic.gregorian "
     "hive.exec.orc.default.buffer.size hive.exec.orc.default.stripe.size "
     "hive.exec.orc.default.block.size hive.exec.orc.default.block.padding "
     "hive.exec.orc.block.padding.tolerance hive.exec.orc.default.row.index.stride "
     "hive.exec.orc.encoding.strategy hive.exec.orc.compression.strategy "
     "hive.exec.orc.dictionary.key.size.threshold hive.orc.row.index.stride.dictionary.check "
     "hive.exec.orc.base.delta.ratio "
     /* The rest affect only ORC's readers. */
     "orc.proleptic.gregorian.default orc.force.positional.evolution "
     "orc.schema.evolution.case.sensitive hive.exec.orc.split.strategy hive.exec.orc.zerocopy "
     "hive.exec.orc.skip.corrupt.data hive.exec.orc.blob.storage.split.size hive.orc.splits.* "
     "hive.orc.cache.* hive.orc.compute.splits.num.threads",
     NULL, ALL},
    {"ORC", "orc.memory.pool hive.exec.orc.memory.pool", NULL, BATCHED},

    {"Parquet", "parquet.compression", "uncompressed snappy gzip zstd", ALL},
    {"Parquet", "parquet.writer.version", "v1 v2 parquet_1_0 parquet_2_0", ALL},
    {"Parquet",
     "parquet.block.size parquet.page.size parquet.dictionary.page.size parquet.enable.dictionary "
     "parquet.page.row.count.limit hive.parquet.date.proleptic.gregorian "
     "hive.parquet.write.int64.timestamp hive.parquet.timestamp.time.unit "
     "hive.parquet.timestamp.write.legacy.conversion.enabled "
     /*
      * parquet.compress is a common slip for parquet.compression, and nothing reads it. The rest
      * affect only readers.
      */
     "parquet.compress parquet.column.index.access hive.parquet.date.proleptic.gregorian.default "
     "hive.parquet.timestamp.skip.conversion hive.parquet.timestamp.legacy.conversion.enabled "
     "hive.parquet.infer.binary.as",
     NULL, ALL},
    /* Hadoop's own defaults are among the settings that the bridge sends. */
    {"Parquet", HADOOP_COMPRESSES " " HADOOP_COMPRESSES ".type", NULL, ALL},
    {"Parquet", CODEC, CODECS "DefaultCodec " CODECS "GzipCodec " CODECS "SnappyCodec", ALL},
    {"Parquet", "parquet.memory.pool.ratio parquet.bloom.filter.enabled", NULL, SHUFFLED},

    {"Avro", "avro.output.codec", "deflate snappy", LANED},
    {"Avro",
     "avro.schema.literal avro.schema.url avro.serde.schema avro.mapred.deflate.level "
     "hive.avro.proleptic.gregorian hive.avro.proleptic.gregorian.default "
     "hive.avro.timestamp.skip.conversion hive.avro.timestamp.legacy.conversion.enabled "
     "hive.avro.timestamp.write.legacy.conversion.enabled",
     NULL, LANED},

    {"text SequenceFile RCFile",
     "serialization.format field.delim line.delim collection.delim colelction.delim mapkey.delim "
     "escape.delim quote.delim serialization.null.format serialization.escape.crlf "
     "serialization.encoding serialization.last.column.takes.rest timestamp.formats "
     "hive.serialization.extend.nesting.levels hive.serialization.extend.additional.nesting.levels "
     "hive.lazysimple.extended_boolean_literal",
     NULL, LANED},
    {"text", "separatorChar quoteChar escapeChar json.binary.format", NULL, LANED},
    {"text SequenceFile RCFile", HADOOP_COMPRESSES " " HADOOP_COMPRESSES ".type", NULL, LANED},
    {"text SequenceFile RCFile", CODEC,
     CODECS "DefaultCodec " CODECS "GzipCodec " CODECS "SnappyCodec", LANED},
    {"text", CODEC, CODECS "BZip2Codec", SHUFFLED},
    {"SequenceFile", "io.seqfile.compress.blocksize io.seqfile.local.dir", NULL, SHUFFLED},
    {"RCFile", "hive.io.rcfile.record.buffer.size hive.io.rcfile.record.interval", NULL, SHUFFLED},
    {0}};

gboolean ballast_names_cover(const gchar *names, const gchar *name)
{
    for (const gchar *word = names; *word; word += *word == ' ') {
        gsize length = strcspn(word, " ");
        if (word[length - 1] == '*' ? strncmp(word, name, length - 1) == 0
                                    : strncmp(word, name, length) == 0 && !name[length])
            return TRUE;
        word += length;
    }
    return FALSE;
}

GStrv ballast_tested_list_settings(void)
{
    g_autoptr(GString) names = g_string_new(COMPRESSES " " HADOOP_COMPRESSES);
    for (const BallastFormat *format = ballast_tested_formats; format->name; format++)
        g_string_append_printf(names, " %s", format->settings);
    return g_strsplit(names->str, " ", -1);
}

/* What is being checked: one move, with the format of one file sink. */
typedef struct {
    const BallastReading *reading;
    BallastMoveId move;
    BallastUse use;
    const BallastFormat *format;
} Question;

static const gchar *refuse(const Question *question, const gchar *kind, const gchar *name,
                           const gchar *value)
{
    g_autofree gchar *whole = g_strconcat(name, value ? "=" : NULL, value, NULL);
    g_autofree gchar *shown = ballast_text_printable(whole);
    return ballast_graph_keep(question->reading->graph, "%s has not been tested with %s %s",
                              ballast_move_name(question->move), kind, shown);
}

static gboolean has_value(const BallastOption *option, const gchar *value)
{
    if (!option->values || !value)
        return !option->values;
    g_autofree gchar *word = g_ascii_strdown(value, -1);
    g_autofree gchar *words = g_ascii_strdown(option->values, -1);
    return !strchr(word, ' ') && ballast_text_is_among(word, words);
}

/* A listed name that only other formats read does no harm, whatever its value. */
static gboolean is_tested(const Question *question, const gchar *name, const gchar *value)
{
    gboolean listed = FALSE;
    gboolean read = FALSE;
    for (const BallastOption *option = ballast_tested_options; option->names; option++) {
        if (!ballast_names_cover(option->names, name))
            continue;
        listed = TRUE;
        if (!option->formats || !ballast_text_is_among(question->format->name, option->formats))
            continue;
        read = TRUE;
        if (ballast_uses_have(option->uses, question->use) && has_value(option, value))
            return TRUE;
    }
    return listed && !read;
}

/* Hadoop's codec is set on many sites, and is used only where output is to be compressed. */
static gboolean reads_setting(const Question *question, const gchar *name)
{
    const BallastReading *reading = question->reading;
    return ballast_names_cover(question->format->settings, name) &&
           (!g_str_equal(name, CODEC) || ballast_setting_is(reading->hive, COMPRESSES, "true") ||
            ballast_setting_is(reading->hive, HADOOP_COMPRESSES, "true"));
}

/* Checks a sink's properties, or the session's `settings`. Frees `taken`. */
static const gchar *check_options(const Question *question, GArray *taken, gboolean settings)
{
    g_autoptr(GArray) options = taken;
    for (guint i = 0; i < options->len; i++) {
        const BallastSinkOption *option = &g_array_index(options, BallastSinkOption, i);
        if ((settings ? reads_setting(question, option->name)
                      : !ballast_names_cover(DESCRIPTION, option->name)) &&
            !is_tested(question, option->name, option->value))
            return refuse(question, settings ? "the setting" : "the table's property", option->name,
                          option->value);
    }
    return NULL;
}

static const gchar *check_writer(Question *question, const BallastOperator *op)
{
    BallastSink sink = ballast_sink_read(op);
    const BallastFormat *format = ballast_tested_formats;
    if (!sink.output_format) /* an older saved request lacks it; replay that as it was decided */
        return NULL;
    while (format->name && !g_str_equal(format->output, sink.output_format))
        format++;
    if (!format->name)
        return refuse(question, "the output format", sink.output_format, NULL);
    if (!ballast_uses_have(format->uses, question->use))
        return refuse(question, "the format", format->name, NULL);
    if (!g_str_equal(format->input, sink.input_format))
        return refuse(question, "the input format", sink.input_format, NULL);
    if (!ballast_names_cover(format->serdes, sink.serde))
        return refuse(question, "the SerDe", sink.serde, NULL);
    question->format = format;
    return BALLAST_OR(
        check_options(question, ballast_sink_properties(op), FALSE),
        check_options(question, ballast_sink_settings(question->reading->hive), TRUE));
}

const gchar *ballast_tested_hinder(const BallastReading *reading, const GPtrArray *sinks,
                                   BallastMoveId move, BallastUse use)
{
    const BallastOperator *passed = NULL; /* each branch of a union has a sink, and all are alike */
    BALLAST_OPERATORS (sink, sinks) {
        if (ballast_sink_read(sink).storage_handler)
            return "a storage handler lays out the table";
        const gchar *obstacle = passed && ballast_sinks_write_alike(sink, passed)
                                    ? NULL
                                    : check_writer(&(Question){reading, move, use, NULL}, sink);
        if (obstacle)
            return obstacle;
        passed = sink;
    }
    return NULL;
}
