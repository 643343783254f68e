package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.server.SamplerProbe.Report;
import java.io.File;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.hive.ql.io.AcidUtils;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The sampler's shares of large and of transactional sources, and its budget. */
@Tag("slow")
class SamplerTest extends SamplerCase {
    private static final int ROWS = 500_000;
    private static final Map<String, Double> ZIPF = new TreeMap<>();

    /** Makes one set of rows, with 200 Zipf-sized keys, in both orders and in each format. */
    @BeforeAll
    static void createSources() throws Exception {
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
}
