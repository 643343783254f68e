package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The move that takes away a sorted shuffle which only costs. */
class UnsortTest extends HiveCase {
    private static final String ORC = PLAIN + " stored as orc";
    private static final String BUCKETED = PLAIN + " clustered by (id) into 2 buckets stored as orc";
    private static final String THRESHOLD = "hive.optimize.sort.dynamic.partition.threshold";
    private static final String COLUMNS = "id int, v string, k string";

    /** (id, v, k) with fresh statistics, and enough keys for Hive 4 to choose the sorted shuffle. */
    private static String many;
    /** The same rows, partitioned by k. */
    private static String daily;

    private static String row(int i) {
        String key = i % 3 == 0 ? "hot" : i % 50 == 1 ? "\\N" : "key" + i % 20;
        return (i % 1000 == 5 ? "\\N" : "" + (ROWS - i)) + "\t" + "v".repeat(40) + "\t" + key;
    }

    @BeforeEach
    void createSources() throws Exception {
        hive.sql("set ballast.reducers=");
        if (many == null) {
            many = source(COLUMNS, ROWS, UnsortTest::row);
            hive.sql("analyze table " + many + " compute statistics for columns");
            daily = create("create external table $t (id int, v string) partitioned by (k string)");
            runOff("insert into " + daily + " partition (k) select * from " + many);
        }
    }

    private static String insert(String source) {
        return "insert into $t partition (k) select id, k from " + source;
    }

    private void assertShuffle(boolean stays, String ddl, String insert) throws Exception {
        StringBuilder plan = new StringBuilder();
        Run run = hive.run("explain extended " + insert.replace("$t", create(ddl)), plan::append);
        assertEquals(stays, plan.indexOf("Dp Sort State") >= 0, run.decision()::toString);
        assertEquals(stays, !run.decision().get("cause").asText().equals("unsorted"));
    }

    private void assertStays(String ddl, String insert) throws Exception {
        assertShuffle(true, ddl, insert);
    }

    private void assertGoes(String ddl, String insert) throws Exception {
        assertShuffle(false, ddl, insert);
    }

    /** Hive 3 sorts only where it is told to, and then keeps its plan. */
    private static void assertUnsorted(Twins twins, String writer) {
        if (Sandbox.isHive3()) {
            assertNotEquals("unsorted", twins.text("cause"));
            return;
        }
        assertEquals("applied unsorted", twins.text("outcome") + " " + twins.text("cause"),
            twins.decision()::toString);
        assertFalse(twins.decision().has("reshaped"));
        assertTrue(twins.decision().get("predicted_gain").asDouble() > 1);
        assertTrue(twins.on().tasks().stream().filter(task -> !task.table().isEmpty())
            .allMatch(task -> task.vertex().startsWith(writer)));
        assertTrue(twins.on().lines().toString().contains("took away the sorted shuffle"));
        assertEquals(ROWS, twins.routed().allRows().size());
    }

    @Tag("twins")
    @ParameterizedTest(name = "buckets that fill the slots get one writer each: {0}")
    @ValueSource(strings = {BUCKETED,
        PLAIN + " clustered by (id) sorted by (id) into 2 buckets stored as orc",
        "create table $t (id int) partitioned by (k string) clustered by (id) into 2 buckets stored as orc "
        + "tblproperties ('transactional'='true')"})
    void bucketsFillTheSlots(String ddl) throws Exception {
        hive.sql(Sandbox.isHive3() ? "" : "set hive.default.nulls.last=false");
        List<String> setting = hive.sql("set " + THRESHOLD);
        Twins twins = twins(ddl, insert(many));
        assertUnsorted(twins, "Reducer");
        assertEquals(2, twins.on().writers(twins.table()).length);
        assertSameColumnStatistics(twins);
        assertEquals(setting, hive.sql("set " + THRESHOLD));
    }

    @Tag("twins")
    @Test
    void mappersWriteKeysThatFollowTheSourcesPartitions() throws Exception {
        Twins twins = twins(ORC, insert(daily));
        assertUnsorted(twins, "Map");
        assertSameColumnStatistics(twins);
    }

    @Test
    void theLimitForOneWriterIsRaised() throws Exception {
        String source = source("id int, k int", ROWS, i -> i + "\t" + i % 120 * 10);
        hive.sql("analyze table " + source + " compute statistics for columns; set ballast.slots=1");
        Run run = hive.run("insert into " + create(BUCKETED) + " select id, floor(k / 10) from " + source);
        assertEquals("unsorted", run.decision().get("cause").asText(), run.decision()::toString);
        assertEquals(120, run.records().get(1).at("/actual/partitions").asInt());
    }

    @ParameterizedTest(name = "the shuffle stays after: {0}")
    @ValueSource(strings = {"set ballast.slots=16; set hive.exec.reducers.bytes.per.reducer=20000",
        "set ballast.reducers=2", "set mapreduce.job.reduces=2",
        "set " + THRESHOLD + "=1", "set hive.tez.container.size=20",
        "set hive.tez.container.size=1024; set hive.tez.java.opts=-server -Xmx16m"})
    void theShuffleStays(String setting) throws Exception {
        assertGoes(BUCKETED, insert(many));
        hive.sql(setting);
        assertStays(BUCKETED, insert(many));
    }

    @Test
    void itStaysWhereFilesOrOrderWouldSuffer() throws Exception {
        assertGoes(ORC, insert(many));
        hive.sql("set ballast.file.cost.bytes=1");
        assertStays(ORC, insert(many));
        assertStays(PLAIN + " stored as parquet", insert(daily));
        assertStays(ORC, insert(daily) + " sort by id");
    }

    @Test
    void itStaysWhereHiveWouldThenCountEachRowTwice() throws Exception {
        String insert = "insert into $t partition (k) select e, k from " + daily
            + " lateral view explode(array(id)) x as e";
        Twins twins = twins(ORC, insert);
        assertTrue(candidate(twins.decision(), "unsort").path("refused").asText().contains("rows affected"),
            twins.decision()::toString);
        assertEquals(ROWS, twins.on().affected());
        hive.sql("set " + THRESHOLD + "=-1; set ballast.moves.off=sort,merge,batch");
        Run unsorted = hive.run(insert.replace("$t", create(ORC)));
        assertEquals(2 * ROWS, unsorted.affected());
        assertFalse(unsorted.records().get(1).get("actual").has("rows"), "the log does not repeat that");
    }

    @Test
    void itStaysWhenTheKeysStatisticsAreStale() throws Exception {
        String source = create("create external table $t (" + COLUMNS + ")");
        hive.sql("insert into " + source + " select * from " + many + "; analyze table " + source
            + " compute statistics for columns");
        assertGoes(BUCKETED, insert(source));
        hive.sql("set hive.stats.column.autogather=false; insert overwrite table " + source
            + " select id, v, id from " + many);
        assertStays(BUCKETED, insert(source));
    }

    @Test
    void itStaysWhenFilesCameInBehindHivesBack() throws Exception {
        String source = source(COLUMNS, ROWS, UnsortTest::row);
        hive.sql("analyze table " + source + " compute statistics for columns");
        assertGoes(BUCKETED, insert(source));
        String file = hive.sql("select input__file__name from " + source + " limit 1").get(0);
        Files.writeString(Path.of(URI.create(file)).resolveSibling("unseen"), "1\tv\tnew\n");
        assertStays(BUCKETED, insert(source));
    }

    @Test
    void itStaysWhenASourcePartitionMayHaveBeenFilledUnseen() throws Exception {
        hive.sql("alter table " + daily + " add partition (k='empty')");
        try {
            assertStays(ORC, insert(daily));
        } finally {
            hive.sql("alter table " + daily + " drop partition (k='empty')");
        }
        assertGoes(ORC, insert(daily));
    }

    @ParameterizedTest(name = "a table of {0} text columns: it stays is {1}")
    @CsvSource({"5, false", "200, true"})
    void aWideTablesOpenFilesWouldNotFit(int columns, boolean stays) throws Exception {
        String ddl = BUCKETED.replace("id int", "id int" + IntStream.range(0, columns)
            .mapToObj(i -> ", c" + i + " string").collect(Collectors.joining()));
        assertShuffle(stays, ddl, insert(many).replace("id", "id" + IntStream.range(0, columns)
            .mapToObj(i -> ", concat(v, " + i + ")").collect(Collectors.joining())));
    }

    @ParameterizedTest(name = "it stays for uneven buckets: {0}")
    @ValueSource(strings = {"id % 40", "if(id % 10 = 0, id, null)"})
    void itStaysForUnevenBuckets(String id) throws Exception {
        String source = create("create external table $t (" + COLUMNS + ")");
        hive.sql("insert into " + source + " select " + id + ", v, k from " + many);
        assertStays(BUCKETED, insert(source));
    }

    @Test
    void aStatementThatFailedWithoutItRunsAgainWithIt() throws Exception {
        hive.sql("set hive.query.reexecution.strategies=overlay,recompile_without_cbo;"
            + "set orc.compress=none_such; set reexec.overlay.orc.compress=ZLIB");
        Run run = hive.run(insert(many).replace("$t", create(BUCKETED)));
        assertEquals(List.of(true, false), run.decisions().stream()
            .map(decision -> decision.get("cause").asText().equals("unsorted")).toList());
    }

    @Test
    void aSmallStatementIsCountedFromThePlansOwnStatistics() throws Exception {
        String insert = "explain " + insert(many).replace("$t", create(ORC));
        hive.sql("set ballast.min.bytes=");
        sandbox.editSite(Map.of("ballast.request.dir", sandbox.home().resolve("log").toString()));
        try {
            JsonNode decision = hive.run(insert).decision();
            assertEquals("small 22", decision.get("cause").asText() + " " + decision.get("partitions"));
            JsonNode saved = new ObjectMapper().readTree(new File(decision.get("request_file").asText()));
            saved.at("/memo/evidence").forEach(answers -> assertEquals("{}", answers.toString()));
            assertEquals(1, saved.at("/memo/evidence").size());
        } finally {
            sandbox.editSite(Map.of());
        }
    }

    @Test
    void advisingKeepsTheShuffle() throws Exception {
        hive.sql("set ballast.mode=advise");
        Twins twins = twins(ORC, insert(daily));
        assertEquals("advised unsorted", twins.text("outcome") + " " + twins.text("cause"));
        assertTrue(twins.on().tasks().stream().filter(task -> !task.table().isEmpty())
            .allMatch(task -> task.vertex().startsWith("Reducer")));
    }

    @Test
    void theHooksSayTheirTimeBesideTezsSummary() throws Exception {
        String insert = insert(many).replace("$t", create(ORC));
        assertFalse(hive.run(insert).lines().toString().contains("hooks took"));
        hive.sql("set hive.tez.exec.print.summary=true");
        assertEquals(1, hive.run(insert).lines().stream()
            .filter(line -> line.matches("Ballast: its hooks took \\d+\\.\\d+ ms\\.")).count());
    }
}
