package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.SamplerProbe;
import ballast.server.SamplerProbe.Report;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sampler on real plans. Where all can be read, the sample must equal Hive's own SELECT. */
@Tag("slow")
class SamplerTest {
    private static final long MB = 1 << 20;
    private static final long AMPLE = 32 * MB;
    private static final int ROWS = 500_000;
    private static final String CSV = " row format delimited fields terminated by ',' ";
    private static final Map<String, Double> ZIPF = new TreeMap<>();

    private static Path home;
    private static Session hive;
    private static Session probed;

    /** Makes one set of rows, with 200 Zipf-sized keys, in both orders and in each format. */
    @BeforeAll
    static void start() throws Exception {
        home = Files.createDirectory(Sandbox.shared().home().resolve("sampler"));
        hive = Sandbox.shared().connect();
        hive.sql("set ballast.mode=off; set hive.stats.column.autogather=false");
        probed = Sandbox.shared().connect();
        probed.sql("set hive.exec.pre.hooks=" + SamplerProbe.class.getName()
            + "; set hive.fetch.task.conversion=none; set hive.query.reexecution.enabled=false"
            + "; set probe.millis=60000; set probe.report=" + home.resolve("report.json"));

        List<String> lines = new ArrayList<>();
        Random random = new Random(1);
        double sum = IntStream.rangeClosed(1, 200).mapToDouble(rank -> 1.0 / rank).sum();
        for (int key = 0; key < 200; key++) {
            long count = Math.round(ROWS / sum / (key * 37 % 200 + 1));
            ZIPF.put("" + key, (double) count);
            // Lines differ in length by key, which misleads a sample that counts bytes as rows.
            for (long i = 0; i < count; i++) {
                lines.add(key + "," + random.nextLong() + "," + "x".repeat(key % 5 * 10));
            }
        }
        write("smp_zipf/layout=sorted/data", String.join("\n", lines));
        Collections.shuffle(lines, random);
        write("smp_zipf/layout=shuffled/data", String.join("\n", lines));
        String columns = "(k int, noise bigint, pad string) partitioned by (layout string)";
        external("smp_zipf", columns + CSV);
        hive.sql("msck repair table smp_zipf; create external table smp_zipf_orc " + columns
            + " stored as orc tblproperties ('orc.row.index.stride'='1000',"
            + " 'orc.compress.size'='4096', 'orc.stripe.row.count'='100000');"
            + "create external table smp_zipf_parquet " + columns + " stored as parquet;"
            + "set parquet.page.row.count.limit=1000; set parquet.block.size=2000000;"
            + "set hive.optimize.sort.dynamic.partition.threshold=-1; from smp_zipf"
            + " insert into smp_zipf_orc select * insert into smp_zipf_parquet select *");
    }

    @AfterAll
    static void stop() throws SQLException {
        hive.close();
        probed.close();
    }

    @ParameterizedTest(name = "sampled shares balance reducers: {0}")
    @ValueSource(strings = {"smp_zipf", "smp_zipf_orc", "smp_zipf_parquet"})
    void sampledSharesBalanceReducers(String table) throws Exception {
        for (String layout : List.of("sorted", "shuffled")) {
            Report report = sample("k", table + " where layout='" + layout + "'", 8 * MB);
            assertFalse(report.whole);
            assertTrue(report.rows > 50_000 && report.rows <= 200_000, "rows: " + report.rows);
            assertTrue(report.bytes <= 8.1 * MB, "bytes: " + report.bytes);
            assertEquals(ROWS, Shares.total(report.weights), ROWS * 0.01);
            assertEquals(1, Shares.busiest(report.weights, ZIPF), 0.10, layout);
        }
    }

    @ParameterizedTest(name = "a small budget is kept, and spread over the source: {0}")
    @ValueSource(strings = {"smp_zipf", "smp_zipf_orc", "smp_zipf_parquet"})
    void smallBudgetIsSpread(String table) throws Exception {
        Report report = sample("k, noise", table + " where layout='sorted'", MB);
        assertTrue(report.bytes <= 1.1 * MB, "bytes: " + report.bytes);
        assertTrue(report.coverage < 0.3 && report.blocks > 25, "blocks: " + report.blocks);
        Map<String, Double> keys = new TreeMap<>();
        report.weights.forEach(
            (row, weight) -> keys.merge(row.split("\t")[0], weight, Double::sum));
        double sampled = 0;
        double real = 0;
        for (int key = 0; key < 200; key++) {
            sampled += keys.getOrDefault("" + key, 0.0);
            real += ZIPF.get("" + key);
            assertEquals(real, sampled, ROWS * 0.03, "rows up to key " + key);
        }
        assertEquals(report.weights,
            sample("k, noise", table + " where layout='sorted'", MB).weights);
    }

    @ParameterizedTest(name = "only the needed columns are read: {0}")
    @ValueSource(strings = {"smp_zipf_orc", "smp_zipf_parquet"})
    void onlyNeededColumnsAreRead(String table) throws Exception {
        Report report = sample("k", table, AMPLE);
        assertEquals(1, report.coverage);
        assertTrue(report.bytes < 2 * MB, "the noise alone takes 8 MB: " + report.bytes);
        report = sample("layout", table, AMPLE);
        assertEquals(ROWS, report.weights.get("sorted"), ROWS * 0.001);
        assertTrue(report.bytes < MB / 4, "bytes: " + report.bytes);
    }

    @Test
    void thinningDoesNotFollowAPeriod() throws Exception {
        write("smp_period/data", lines(900_000, i -> i % 8 + "\n"));
        external("smp_period", "(k int)");
        Report report = sample("k", "smp_period", AMPLE);
        for (int key = 0; key < 8; key++) {
            assertEquals(112_500, report.weights.get("" + key), 4000);
        }
    }

    @Test
    void textLosesAndRepeatsNoLine() throws Exception {
        IntFunction<String> line = i -> i + "," + "é".repeat(i % 1000 == 7 ? 3000 : i % 9);
        write("smp_text/crlf", "h\r\nh\r\n" + lines(5000, i -> line.apply(i) + "\r\n") + "f\r\n");
        write("smp_text/sub/folder/unended", "h\nh\n" + lines(900, i -> i + ",\\N\n") + "f");
        write("smp_text/small.gz", "h\nh\n" + lines(700, i -> i + ",zipped\n") + "f\n");
        write("smp_text/headed", "h\nh\nf\n");
        write("smp_text/empty", "");
        write("smp_text/_hidden", "h\nh\n1,hidden\nf\n");
        write("smp_text/.staging/data", "h\nh\n1,hidden\nf\n");
        external("smp_text", "(k int, v string)" + CSV,
            "'skip.header.line.count'='2'", "'skip.footer.line.count'='1'");
        Report report = sample("k, v", "smp_text", MB / 4);
        assertTrue(report.whole && report.blocks > 50);
        assertEquals(count((lines(5000, i -> line.apply(i) + "\n") + lines(900, i -> i + ",NULL\n")
            + lines(700, i -> i + ",zipped\n")).replace(',', '\t').lines().toList()),
            report.weights);
    }

    @Test
    void otherSerdesAndDelimitersAreHonoured() throws Exception {
        write("smp_quoted/data", "\uFEFFa,\"b,c\"\nd,e\n");
        external("smp_quoted", "(k string, v string)"
            + " row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'");
        assertEquals(2, assertEqualsSelect("v, k", "smp_quoted"));
        write("smp_delimited/data", lines(3000, i -> i + "<>"));
        external("smp_delimited", "(k int)", "'textinputformat.record.delimiter'='<>'");
        assertEquals(count(lines(3000, i -> i + "\n").lines().toList()),
            sample("k", "smp_delimited", MB / 16).weights);
    }

    @Test
    void compressedTextPastTheBudgetIsRefused() throws Exception {
        Random random = new Random(1);
        write("smp_zipped/data.gz", lines(20_000, i -> random.nextLong() + "\n"));
        external("smp_zipped", "(k bigint)");
        assertRefused("compressed text", "k", "smp_zipped", MB / 8);
        assertEquals(20_000, assertEqualsSelect("k", "smp_zipped"));
    }

    @Test
    void aLineThatUnpacksPastTheBudgetIsRefused() throws Exception {
        write("smp_line/data.gz", "a".repeat((int) MB));
        external("smp_line", "(k string)");
        assertRefused("a line is longer", "k", "smp_line", MB / 8);
    }

    @ParameterizedTest
    @ValueSource(strings = {"deflate", "snappy"})
    void aBlockOfAvroThatUnpacksPastTheBudgetIsRefused(String codec) throws Exception {
        String table = "smp_avro_" + codec;
        writeAvro(table, codec, "repeat('a', " + MB + ")");
        assertRefused("a block of Avro is larger", "k", table, MB / 4);
        assertEquals(1, assertEqualsSelect("k", table));
    }

    @Test
    void avroWhoseUnpackedSizeCannotBeBoundedIsRefused() throws Exception {
        writeAvro("smp_avro_bzip2", "bzip2", "'a'");
        assertRefused("compressed with bzip2", "k", "smp_avro_bzip2", AMPLE);
    }

    private static void writeAvro(String table, String codec, String value) throws SQLException {
        hive.sql("set hive.exec.compress.output=true; set avro.output.codec=" + codec
            + "; create external table " + table + " stored as avro as select 1 k, " + value + " v;"
            + "set hive.exec.compress.output=false");
    }

    @Test
    void typesAreReadAsHiveReadsThem() throws Exception {
        String flat = "b, i, f, n, s, c, v, d, t";
        String nested = "a, m, r, i";
        write("smp_types/data", "true,1,1.5,12.34,é,abc,de,1500-02-03,2020-06-07 08:09:10.123,"
            + "1:2,k=3,4:x\nfalse\n");
        external("smp_types", "(b boolean, i tinyint, f double, n decimal(9,2), s string,"
            + " c char(3), v varchar(5), d date, t timestamp, a array<int>, m map<string,int>,"
            + " r struct<x:int,y:string>)" + CSV
            + "collection items terminated by ':' map keys terminated by '='");
        for (String format : List.of("orc", "parquet")) {
            hive.sql("create table smp_types_" + format + " stored as " + format
                + " as select * from smp_types");
        }
        for (String table : List.of("smp_types", "smp_types_orc", "smp_types_parquet")) {
            assertEquals(2, assertEqualsSelect(flat, table));
            assertEquals(2, assertEqualsSelect(nested, table));
            hive.sql("alter table " + table + " change s renamed string");
            assertEquals(2, assertEqualsSelect("renamed, i", table));
        }
    }

    @Test
    void partitionsMayDifferFromTheirTable() throws Exception {
        hive.sql("""
            create external table smp_mixed (k int) partitioned by (p int);
            insert into smp_mixed values (1, 1), (2, null), (9, 9);
            alter table smp_mixed set fileformat parquet;
            insert into smp_mixed partition (p=2) values (3);
            alter table smp_mixed set fileformat orc;
            insert into smp_mixed partition (p=3) values (4);
            alter table smp_mixed change k k bigint;
            alter table smp_mixed add columns (v string);
            insert into smp_mixed partition (p=4) values (5, 'new');
            alter table smp_mixed add partition (p=5)""");
        assertEquals(count(List.of("1\tNULL\t1", "NULL\tNULL\t2", "2\tNULL\t3", "3\tNULL\t4",
            "4\tnew\t5")), sample("p, v, k", "smp_mixed where p < 9 or p is null", AMPLE).weights);
        assertEquals(Map.of("NULL", 5.0, "new", 1.0), sample("v", "smp_mixed", AMPLE).weights);
        assertEquals(0, assertEqualsSelect("k", "smp_mixed where p = 5"));
        assertEquals(0, assertEqualsSelect("k", "smp_mixed where p = 6"));
    }

    @Test
    void manyPartitionsAreWeighedRightWithWrongSizes() throws Exception {
        for (int p = 0; p < 40; p++) {
            write("smp_many/p=" + p + "/data", "12345678901234567890\n".repeat(500 * (p + 1)));
        }
        external("smp_many", "(k string) partitioned by (p int)");
        hive.sql("msck repair table smp_many");
        write("smp_many/p=0/late", "12345678901234567890\n".repeat(100_000));
        Report report = sample("p", "smp_many", MB);
        assertTrue(report.bytes <= 1.1 * MB, "bytes: " + report.bytes);
        assertEquals(510_000, Shares.total(report.weights), 510_000 * 0.15);
        assertEquals(20_000, report.weights.get("39"), 20_000 * 0.15);
    }

    @Test
    void listingStopsWhereFilesAreTooMany() throws Exception {
        for (int file = 0; file < 1500; file++) {
            write("smp_files/%04d".formatted(file), (file < 500 ? "a\n" : "b\n").repeat(3));
        }
        external("smp_files", "(k string)");
        Report report = sample("k", "smp_files", MB);
        assertTrue(report.blocks <= 512, "blocks: " + report.blocks);
        assertEquals(1500, report.weights.get("a"), 30);
        assertEquals(3000, report.weights.get("b"), 30);
    }

    @Test
    void insertOnlyTablesShowCommittedCurrentRows() throws Exception {
        hive.sql("""
            create table smp_mm (k int) tblproperties
                ('transactional'='true', 'transactional_properties'='insert_only');
            insert into smp_mm values (1);
            insert overwrite table smp_mm values (2);
            insert into smp_mm values (3)""");
        leaveUncommittedDeltas("smp_mm");
        assertEquals(Map.of("2", 1.0, "3", 1.0), sample("k", "smp_mm", AMPLE).weights);
    }

    @Test
    void acidTablesShowLiveRows() throws Exception {
        hive.sql("""
            create table smp_acid (k int, v string) stored as orc;
            insert into smp_acid values (1, 'plain'), (2, 'plain');
            insert into smp_acid values (3, 'plain'), (4, 'plain');
            alter table smp_acid set tblproperties ('EXTERNAL'='FALSE', 'transactional'='true');
            load data local inpath '%s/warehouse/smp_acid/000000_0' into table smp_acid;
            insert into smp_acid values (5, 'delta'), (6, 'delta'), (7, 'delta');
            update smp_acid set v = 'updated' where k in (1, 4, 6)"""
            .formatted(Sandbox.shared().home()));
        leaveUncommittedDeltas("smp_acid");
        assertEquals(count(List.of("1\tupdated", "2\tplain", "3\tplain", "4\tupdated", "5\tdelta",
            "6\tupdated", "7\tdelta", "1\tupdated", "2\tplain")),
            sample("k, v", "smp_acid", AMPLE).weights);
        hive.sql("insert overwrite table smp_acid values (9, 'base')");
        assertEquals(Map.of("base", 1.0), sample("v", "smp_acid", AMPLE).weights);
    }

    @Test
    void deletedRowsAreLeftOutOfRowGroups() throws Exception {
        hive.sql("""
            create table smp_deleted (k int, noise bigint) stored as orc tblproperties
                ('transactional'='true', 'orc.row.index.stride'='1000', 'orc.compress.size'='4096');
            insert into smp_deleted select k, noise from smp_zipf_orc
                where layout = 'sorted' and k < 20;
            delete from smp_deleted where k = 0""");
        Report report = sample("k, noise", "smp_deleted", MB / 2);
        assertTrue(report.coverage < 0.9);
        assertTrue(report.weights.keySet().stream().noneMatch(row -> row.startsWith("0\t")));
        double live = IntStream.range(1, 20).mapToDouble(key -> ZIPF.get("" + key)).sum();
        assertEquals(live, Shares.total(report.weights), live * 0.1);
    }

    @Test
    void whatCannotBeSampledIsNamed() throws Exception {
        hive.sql("create table smp_sequence (k int) stored as sequencefile;"
            + "create external table smp_handled (k int) stored by"
            + " 'org.apache.hadoop.hive.ql.metadata.DefaultStorageHandler'");
        assertRefused("SequenceFileInputFormat", "k", "smp_sequence", AMPLE);
        assertRefused("DefaultStorageHandler", "k", "smp_handled", AMPLE);
        assertRefused("too little was read", "k", "smp_zipf", 2000);
        write("smp_corrupt/data", "not a Parquet file");
        external("smp_corrupt", "(k int) stored as parquet");
        assertRefused("smp_corrupt/data", "k", "smp_corrupt", AMPLE);
    }

    @Test
    void timeAndInterruptsStopIt() throws Exception {
        try {
            probed.sql("set probe.millis=0");
            assertRefused("time budget", "k", "smp_zipf", AMPLE);
            probed.sql("set probe.millis=60000; set probe.interrupt=true");
            assertRefused("InterruptedIOException", "k", "smp_zipf", AMPLE);
        } finally {
            probed.sql("set probe.millis=60000; set probe.interrupt=false");
        }
    }

    /** Aborts a write, and copies the last delta to its folder and to that of a later write. */
    private static void leaveUncommittedDeltas(String table) throws Exception {
        assertThrows(SQLException.class,
            () -> probed.sql("insert into " + table + " select * from " + table));
        File folder = Sandbox.shared().home().resolve("warehouse/" + table).toFile();
        File last = Collections.max(
            List.of(folder.listFiles((parent, name) -> name.startsWith("delta_"))));
        long committed = Long.parseLong(last.getName().split("_")[1]);
        for (long id : List.of(committed + 1, committed + 5)) {
            FileUtils.copyDirectory(last, new File(folder, AcidUtils.deltaSubdir(id, id, 0)));
        }
    }

    private static Report probe(String columns, String from, long bytes) throws Exception {
        probed.sql("set probe.columns=" + columns + "; set probe.bytes=" + bytes);
        SQLException stop = assertThrows(SQLException.class,
            () -> probed.sql("select " + columns + " from " + from));
        assertTrue(stop.getMessage().contains(SamplerProbe.DONE), stop.getMessage());
        Report report =
            new ObjectMapper().readValue(home.resolve("report.json").toFile(), Report.class);
        assertTrue(report.leftUnchanged);
        assertEquals(List.of(), report.leftOpen);
        return report;
    }

    private static Report sample(String columns, String from, long bytes) throws Exception {
        Report report = probe(columns, from, bytes);
        assertNull(report.error);
        return report;
    }

    private static void assertRefused(String why, String columns, String from, long bytes)
        throws Exception {
        Report report = probe(columns, from, bytes);
        assertNotNull(report.error);
        assertTrue(report.error.contains(why), report.error);
        assertEquals(Map.of(), report.weights);
    }

    /** Returns the number of rows. */
    private static long assertEqualsSelect(String columns, String from) throws Exception {
        Report report = sample(columns, from, AMPLE);
        assertEquals(count(hive.sql("select " + columns + " from " + from)), report.weights, from);
        assertTrue(report.whole);
        return report.rows;
    }

    private static Map<String, Double> count(List<String> rows) {
        return rows.stream().collect(Collectors.toMap(row -> row, row -> 1.0, Double::sum));
    }

    private static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
    }

    private static void write(String name, String text) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream plain = Files.newOutputStream(file);
             OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    private static void external(String table, String shape, String... properties)
        throws SQLException {
        hive.sql("create external table " + table + " " + shape + " location '"
            + home.resolve(table) + "'" + (properties.length == 0 ? ""
            : " tblproperties (" + String.join(", ", properties) + ")"));
    }
}
