package ballast.suite;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.Sandbox;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.orc.OrcFile;
import org.apache.orc.Reader;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole batches into files of several stripes, row groups and pages, with each codec and encoding. */
@Tag("slow")
@Tag("twins")
@Tag("disk")
class BatchFilesTest extends BatchCase {
    private static final int MANY = 40_000;
    private static final List<TypedSource.Column> COLUMNS = Stream.of("few string", "many string",
        "own string", "vc varchar(5)", "ch char(5)", "de decimal(7,2)", "dl decimal(18,4)", "dt date",
        "ts timestamp", "d double", "bi bigint")
        .map(column -> new TypedSource.Column(column.split(" ")[1], column.split(" ")[0])).toList();
    /** A character stands for a byte. The last four are broken. */
    private static final List<String> TEXTS = List.of("", " ", "a  ", "longer than five", "\0",
        new String("é日\uD83D\uDE00".getBytes(UTF_8), ISO_8859_1), "\u00ff", "a\u00c3", "\u00ed\u00a0\u0080",
        "\u00c0\u0080z");
    private static String source;

    private static String row(int id, Random random) {
        Stream<String> values = Stream.of(TEXTS.get(random.nextInt(TEXTS.size())),
            "a common prefix/".repeat(random.nextInt(2000) == 0 ? 3000 : 2) + random.nextInt(3000),
            Long.toString(random.nextLong(), 36), TEXTS.get(random.nextInt(TEXTS.size())),
            TEXTS.get(random.nextInt(TEXTS.size())), (random.nextInt(300_000) - 150_000) + "." + id % 1000,
            (random.nextLong() >> 17 + random.nextInt(46)) + ".5",
            (1400 + random.nextInt(700)) + "-10-1" + id % 4,
            (1400 + random.nextInt(1000)) + "-03-01 02:30:00." + random.nextInt(1_000_000_000),
            id % 50 == 0 ? "NaN" : "" + random.nextGaussian(), "" + (random.nextLong() >> id % 64));
        return id + "\t" + (id % 10 > 0 ? -1 : id / 10 % 3)
            + values.map(value -> random.nextInt(12) == 0 ? "\t\\N" : "\t" + value)
                .reduce("", String::concat);
    }

    /** The source is ORC, which a task reads as vectors on every Hive. */
    @BeforeEach
    void createSource() throws Exception {
        if (source != null) {
            return;
        }
        Random random = new Random(1);
        Path folder = Files.createTempDirectory(sandbox.home(), "source");
        Files.write(folder.resolve("data"), IntStream.range(0, MANY).mapToObj(id -> row(id, random)).toList(),
            ISO_8859_1);
        String table = "create external table $t (id int, m int" + COLUMNS.stream()
            .map(column -> ", " + column.value() + " " + column.type()).reduce("", String::concat) + ") ";
        String text = create(table + "row format delimited fields terminated by '\\t' location 'file://"
            + folder + "'");
        source = create(table + "stored as orc");
        runOff("insert into " + source + " select * from " + text);
    }

    private org.apache.hadoop.fs.Path largest(String table) throws Exception {
        return new org.apache.hadoop.fs.Path(files(table).stream()
            .max(Comparator.comparing(file -> file.toFile().length())).orElseThrow().toUri());
    }

    private static String properties(String pairs) {
        return " tblproperties ('" + pairs.replace("=", "'='").replace(" ", "', '") + "')";
    }

    @ParameterizedTest(name = "ORC: {0}, {1}")
    @CsvSource({"UNPARTITIONED, orc.compress=ZLIB", "STATIC, orc.compress=NONE",
        "REDUCERS, orc.compress=SNAPPY orc.row.index.stride=1000", "BUCKETS, orc.compress=ZSTD",
        "LANES, orc.bloom.filter.columns=c1", "REDUCERS, orc.compress=LZ4 orc.create.index=false",
        "UNPARTITIONED, transactional=true transactional_properties=default",
        "REDUCERS, transactional=true transactional_properties=default",
        "LANES, transactional=true transactional_properties=default",
        "REDUCERS, transactional=true transactional_properties=insert_only"})
    void stripesEndAtTheSameRows(Way way, String options) throws Exception {
        assumeFalse(Sandbox.isHive3() && options.contains("ZSTD"));
        String table = assertSameBytes(way, "orc" + properties("orc.stripe.size=800000 " + options), source,
            COLUMNS);
        try (Reader file = OrcFile.createReader(largest(table), OrcFile.readerOptions(new Configuration()))) {
            assertTrue(file.getStripes().size() > 1);
        }
    }

    @ParameterizedTest(name = "Parquet: {0}, {1} {2}")
    @CsvSource({"UNPARTITIONED, parquet.compression=SNAPPY, parquet.page.size=9000",
        "STATIC, parquet.enable.dictionary=false, hive.parquet.date.proleptic.gregorian=true",
        "REDUCERS, parquet.compression=GZIP, parquet.writer.version=v2",
        "BUCKETS, parquet.compression=UNCOMPRESSED, parquet.dictionary.page.size=5000",
        "LANES, parquet.compression=SNAPPY, parquet.page.row.count.limit=777",
        "REDUCERS, transactional=true transactional_properties=insert_only, "
            + "hive.parquet.write.int64.timestamp=true; set hive.parquet.timestamp.time.unit=nanos"})
    void rowGroupsEndAtTheSameRows(Way way, String options, String setting) throws Exception {
        assumeFalse(Sandbox.isHive3() && setting.startsWith("hive."));
        hive.sql("set " + setting);
        String table = assertSameBytes(way, "parquet" + properties("parquet.block.size=400000 " + options),
            source, COLUMNS);
        try (ParquetFileReader file =
                 ParquetFileReader.open(HadoopInputFile.fromPath(largest(table), new Configuration()))) {
            assertTrue(file.getRowGroups().size() > 1);
        }
    }

    /** Each of these reads the rows' ids, or the index of them in a file's footer. */
    @Test
    void laterStatementsFindTheRowsOfAFullAcidTable() throws Exception {
        List<List<String>> digests = new ArrayList<>();
        for (String off : List.of("batch", "")) {
            hive.sql("set ballast.moves.off=route,lanes," + off);
            String table = create("create table $t (id int, v string) stored as orc"
                + properties("orc.stripe.size=800000 transactional=true"));
            int before = sandbox.hiveLog().length();
            hive.sql(("insert into $t select id, own from $s where id < 30000;"
                + "update $t set v = 'changed' where id % 7 = 0; delete from $t where id % 5 = 0;"
                + "merge into $t using $s s on $t.id = s.id "
                + "when not matched then insert values (s.id, s.many)")
                .replace("$t", table).replace("$s", source));
            assertEquals(List.of(MANY + "\t" + MANY),
                hive.sql("select count(*), count(distinct row__id) from " + table));
            assertEquals(off.isEmpty(), loggedAfter(before)[0] > MANY / 2);
            digests.add(digests(table));
        }
        assertEquals(digests.get(0), digests.get(1));
    }

    /** No two neighbours share a file, so each gets its dictionaries after ORC has taken some rows. */
    @Test
    void filesOfShortRunsGetTheDictionaryToo() throws Exception {
        hive.sql("set hive.optimize.sort.dynamic.partition"
            + (Sandbox.isHive3() ? "=false" : ".threshold=-1"));
        List<List<String>> digests = new ArrayList<>();
        for (String off : List.of("batch", "")) {
            hive.sql("set ballast.moves.off=sort,split,route,lanes," + off);
            String table = create("create external table $t (v string) partitioned by (k int) stored as orc"
                + properties("orc.stripe.size=100000"));
            int before = sandbox.hiveLog().length();
            hive.sql("insert into " + table + " select many, id % 3 from " + source);
            assertEquals(0, loggedAfter(before)[0]);
            assertEquals(off.isEmpty() ? 3 : 0, loggedAfter(before)[1]);
            digests.add(digests(table));
        }
        assertEquals(digests.get(0), digests.get(1));
    }
}
