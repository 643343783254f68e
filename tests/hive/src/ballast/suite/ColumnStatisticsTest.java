package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Column statistics from the kernel, which must be Hive's own in every field, and in every sketch. */
class ColumnStatisticsTest extends OwnServerCase {
    private static final String GATHERED = "Ballast gathered the statistics of (\\d+) rows";
    /** Hive gathers no statistics at all for a table with a nested column, nor Hive 3 with a date. */
    private static final List<TypedSource.Column> COLUMNS = TypedSource.VECTORIZED.stream()
        .filter(column -> !column.type().contains("<"))
        .filter(column -> !Sandbox.isHive3() || !column.type().equals("date")).toList();
    /** Around the sizes at which a sketch takes a page, and turns dense. */
    private static final int[] DISTINCT = {1, 11, 12, 13, 14, 152, 153, 154, 155, 400, 3000};

    @BeforeAll
    static void startWithSketches() throws Exception {
        server = new Sandbox(Map.of("metastore.stats.fetch.bitvector", "true")).start(Sandbox.QUICK);
    }

    @BeforeEach
    void readInOneTask() throws Exception {
        // The least of some doubles depends on whether a NaN comes first, so the rows must have one order.
        hive.sql("set tez.grouping.min-size=90000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=90000000");
        if (Sandbox.isHive3()) { // its sorted shuffle gathers none, so a mapper must hold every file open
            hive.sql("set ballast.moves.off=sort; set hive.tez.container.size=8192");
        }
    }

    /** {@code ddl} may be empty. Returns the statistics. */
    private Map<String, String> compare(String ddl, String statement) throws Exception {
        String stock = create(ddl);
        String table = create(ddl);
        runOff(statement.replace("$t", stock));
        long before = logged(GATHERED);
        Run run = hive.run(statement.replace("$t", table));
        assertTrue(moves(run.decision()).contains("statistics"), run.decision()::toString);
        Snapshot written = snapshot(table);
        assertEquals(written.allRows().size(), logged(GATHERED) - before);
        Map<String, String> expected = snapshot(stock).wholeStatistics();
        assertFalse(expected.isEmpty());
        RandomTable.checkEqual(expected, written.wholeStatistics(), "column statistics");
        return expected;
    }

    private void compareEveryType(String layout, String spec, String ending) throws Exception {
        TypedSource typed = TypedSource.shared(sandbox);
        String source = create("create external table $t like " + typed.text() + ";"
            + "load data local inpath '" + typed.files().get(0) + "' into table $t");
        compare("create external table $t (id int" + TypedSource.declare(COLUMNS) + ") " + layout
            + " stored as orc", "insert into $t " + spec + " select id" + TypedSource.select(COLUMNS)
            + ending.replace("$s", source));
    }

    @Tag("twins")
    @Test
    void everyTypeInDynamicPartitions() throws Exception {
        compareEveryType("partitioned by (k int)", "", ", m from $s");
    }

    @Tag("slow")
    @ParameterizedTest(name = "every type: {0} {1} {2}")
    @CsvSource(delimiter = '|', value = {"'' | '' | ' from $s where id % 3 > 0'",
        "partitioned by (k int) | partition (k=1) | ' from $s'",
        "partitioned by (k int) | '' | , if(id < 90, id, 90) from $s",
        "partitioned by (j string, k int) | '' | , concat(bo, ti), m from $s where id % 3 > 0"})
    void otherLayouts(String layout, String spec, String ending) throws Exception {
        compareEveryType(layout, spec, ending);
    }

    private String counted() throws Exception {
        return source("n bigint, s string, d double, m decimal(18,4), nought int, k int",
            3000 * DISTINCT.length,
            i -> {
                long value = i / DISTINCT.length % DISTINCT[i % DISTINCT.length];
                return value + "\t" + "é日".repeat((int) value % 9) + value + "\t" + value / 7.0 + "\t"
                    + (value * 33_333_333_331L - 50_000_000_000_000L) + "." + value + "\t\\N\t"
                    + i % DISTINCT.length;
            });
    }

    private static final String COUNTED = "create external table $t (n bigint, s string, d double, "
        + "m decimal(18,4), nought int) partitioned by (k int) stored as orc";

    @Tag("twins")
    @Tag("slow")
    @Test
    void sketchesTurnDenseWhereHivesDo() throws Exception {
        Map<String, String> all = compare(COUNTED, "insert into $t select * from " + counted());
        assertTrue(all.get("k=6 n").contains(Sandbox.isHive3() ? "DENSE" : "SPARSE")
            && all.get("k=7 n").contains("DENSE"), all::toString);
    }

    /** Hive 3 goes by the count of values. Some of the texts are ASCII, and some are long. */
    @Tag("twins")
    @Tag("slow")
    @Test
    void partitionsOfFewRowsKeepTheFormOfTheirSketches() throws Exception {
        Map<String, String> all = compare(COUNTED, "insert into $t select n % 99,"
            + " if(n = 9, repeat(s, 20000), s), if(n = k % 3, cast('NaN' as double), d), m, nought, k from "
            + counted() + " where k = 10 and n < 153 or k = 9 and n < 19 or k = 8 and n < 8");
        assertTrue(all.get("k=10 n").contains("SPARSE") && all.get("k=10 s").contains("SPARSE")
            && all.get("k=8 n").contains(Sandbox.isHive3() ? "DENSE" : "SPARSE"), all::toString);
    }

    /** Hive then sends partial results all along, and uses a group's buffers again for another. */
    @Tag("twins")
    @Tag("slow")
    @ParameterizedTest(name = "the same with {0}")
    @CsvSource({"hive.map.aggr.hash.force.flush.memory.threshold=0.00001; "
            + "set hive.map.aggr.hash.percentmemory=0.00001",
        "hive.vectorized.groupby.maxentries=2; set hive.groupby.mapaggr.checkinterval=100; "
            + "set hive.map.aggr.hash.min.reduction=0.00001; "
            + "set hive.map.aggr.hash.min.reduction.stats=false; "
            + "set hive.map.aggr.hash.min.reduction.lower.bound=0.00001",
        "hive.groupby.mapaggr.checkinterval=100; set hive.map.aggr.hash.min.reduction=0.00001",
        "tez.grouping.min-size=90000; set mapreduce.input.fileinputformat.split.maxsize=90000",
        "hive.stats.kll.enable=true"})
    void hiveMayFlushItsGroups(String settings) throws Exception {
        assumeFalse(Sandbox.isHive3() && settings.matches(".*(kll|lower.bound).*"), "it has no such setting");
        hive.sql("set " + settings);
        compare(COUNTED.replace(", nought int", ""), "insert into $t select n, s, d, m, k from " + counted());
    }

    /** Each partition of the window is a batch: most have one row or a few, and some have many. */
    @Tag("slow")
    @ParameterizedTest(name = "behind a window, with the key {0}")
    @CsvSource({"k", "1"})
    void shortBatchesAreCollected(String key) throws Exception {
        compare(COUNTED, "insert into $t select n, s, d, m, nought, " + key + " from (select *, rank() over "
            + "(partition by n order by k) place from " + counted() + ") ranked where place < 900");
    }

    @Tag("slow")
    @Test
    void createTableAsGetsThemToo() throws Exception {
        assumeFalse(Sandbox.isHive3(), "it gathers none there");
        compare("", "create external table $t stored as orc as select * from " + counted());
    }

    @ParameterizedTest(name = "not with {0}")
    @CsvSource(delimiter = '|', value = {"hive.stats.column.autogather=false | gathers no column statistics",
        "hive.vectorized.execution.enabled=false | not gathered in vectorized tasks"})
    void theMoveIsRefused(String setting, String reason) throws Exception {
        assumeFalse(Sandbox.isHive3() && setting.contains("vectorized"));
        hive.sql("set " + setting);
        JsonNode decision = explain("insert into " + create(PLAIN) + " select id, k from " + skewed);
        assertTrue(candidate(decision, "statistics").path("refused").asText().contains(reason),
            decision::toString);
    }
}
