package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/**
 * A test on real Hive, in a session of its own that routes small tables onto four reducers. Lanes and
 * whole batches would win in most tests of other moves, so their own tests turn them on. So it is with
 * the history, which would be the evidence for any statement that a test repeats.
 */
abstract class HiveCase {
    static final int ROWS = 12_000;
    static final int REDUCERS = 4;
    static final String PLAIN = "create external table $t (id int) partitioned by (k string)";
    /** Keys that are not hot: NULL, and some that must be escaped or are not ASCII. */
    static final List<String> COLD = List.of("\\N", "a/b=c", "100%", "naïve 日本 \uD83D\uDE00", "-7", "A", "a",
        "x y:z#", "quote'\"");

    private static final AtomicInteger NAMES = new AtomicInteger();
    private static final Map<Sandbox, String> SKEWED = new HashMap<>();

    Sandbox sandbox;
    Session hive;
    /** A text table (id, v, k, n) with no statistics. 80% of k is 'hot', and 80% of n is 0. */
    String skewed;

    Sandbox sandbox() throws Exception {
        return Sandbox.shared();
    }

    @BeforeEach
    void connect() throws Exception {
        sandbox = sandbox();
        hive = sandbox.connect();
        if (!SKEWED.containsKey(sandbox)) {
            SKEWED.put(sandbox, source("id int, v string, k string, n int", ROWS, i -> i + "\tvalue " + i
                + "\t" + (i % 5 > 0 ? "hot\t0" : COLD.get(i / 5 % COLD.size()) + "\t" + (i / 5 % 9 - 9))));
        }
        skewed = SKEWED.get(sandbox);
        // Small splits give three mappers of one size, which must all route alike.
        hive.sql("set ballast.min.bytes=0; set ballast.file.cost.bytes=0; set ballast.reducers=" + REDUCERS
            + "; set ballast.moves.off=lanes,batch; set ballast.split=off; set ballast.history=false;"
            + "set hive.query.reexecution."
            + (Sandbox.isHive3() ? "enabled=false" : "strategies=recompile_without_cbo")
            + "; set tez.am.task.max.failed.attempts=1; set tez.grouping.min-size=92000"
            + "; set mapreduce.input.fileinputformat.split.maxsize=92000"
            + "; set hive.exec.dynamic.partition.mode=nonstrict");
    }

    /** Hive 4 chooses the sorted shuffle by itself where statistics do not show that keys are few. */
    void sortOnHive3() throws Exception {
        if (Sandbox.isHive3()) {
            hive.sql(Sandbox.sortAlways());
        }
    }

    @AfterEach
    void disconnect() throws Exception {
        hive.close();
    }

    /** Hive 3's vectorized sorted shuffle cannot write buckets, with Ballast or without. */
    void vectorize(boolean wanted, boolean bucketed) throws Exception {
        hive.sql("set hive.vectorized.execution.enabled=" + (wanted && !(bucketed && Sandbox.isHive3())));
    }

    static String newName() {
        return "t" + NAMES.incrementAndGet();
    }

    /** Creates a table from DDL in which $t is its name. */
    String create(String ddl) throws Exception {
        String name = newName();
        hive.sql(ddl.replace("$t", name));
        return name;
    }

    /** An external text table of tab-separated rows, with no statistics. */
    String source(String columns, int rows, IntFunction<String> row) throws Exception {
        Path folder = Files.createTempDirectory(sandbox.home(), "source");
        Files.write(folder.resolve("data"), IntStream.range(0, rows).mapToObj(row).toList());
        return create("create external table $t (" + columns + ") row format delimited fields "
            + "terminated by '\\t' location 'file://" + folder + "'");
    }

    Run runOff(String sql) throws Exception {
        String mode = hive.sql("set ballast.mode").get(0);
        hive.sql("set ballast.mode=off");
        Run run = hive.run(sql);
        hive.sql("set " + mode);
        assertEquals(List.of(), run.records());
        return run;
    }

    /** The decision that a statement would get, without running a job. */
    JsonNode explain(String sql) throws Exception {
        return hive.run("explain " + sql).decision();
    }

    /** Of a decision, or of one of its candidates. */
    static List<String> moves(JsonNode owner) {
        return List.of(new ObjectMapper().convertValue(owner.get("moves"), String[].class));
    }

    static JsonNode candidate(JsonNode decision, String... moves) {
        return decision.get("candidates").findParents("moves").stream()
            .filter(candidate -> moves(candidate).equals(List.of(moves))).findFirst()
            .orElseThrow(() -> new AssertionError("no candidate " + List.of(moves) + " in " + decision));
    }

    Snapshot snapshot(String table) throws Exception {
        return new Snapshot(sandbox, hive, table);
    }

    List<String> sorted(String query) throws Exception {
        return hive.sql(query).stream().sorted().toList();
    }

    /** One insert, run into two tables alike with Ballast off and on, and proved to give the same. */
    record Twins(Run off, Run on, String offTable, String table, Snapshot stock, Snapshot routed) {
        JsonNode decision() {
            return on.decision();
        }

        String text(String field) {
            return decision().path(field).asText();
        }

        Twins assertApplied() {
            assertEquals("applied", text("outcome"), decision()::toString);
            assertEquals(decision().get("reducers").asInt(), on.writers(table).length);
            assertTrue(routed.files <= routed.numRows.size() * Math.max(routed.buckets, 1)
                + on.writers(table).length);
            return this;
        }

        /** By the engine's counters. */
        Twins assertBalanced(double slack) {
            assertApplied();
            long[] writers = on.writers(table);
            assertTrue(on.busiest(table) <= slack * Arrays.stream(writers).average().orElseThrow(),
                () -> Arrays.toString(writers) + " " + decision());
            return this;
        }

        Twins assertDeclined(String cause, String reason) {
            assertEquals("declined " + cause, text("outcome") + " " + text("cause"), decision()::toString);
            assertTrue(text("reason").contains(reason), decision()::toString);
            assertEquals(Arrays.toString(off.writers(offTable)), Arrays.toString(on.writers(table)));
            return this;
        }
    }

    /** {@code ddl} may be a script. In it and in {@code insert}, $t is the table. */
    Twins twins(String ddl, String insert) throws Exception {
        String mode = hive.sql("set ballast.mode").get(0);
        hive.sql("set ballast.mode=off");
        String offTable = create(ddl);
        String table = create(ddl);
        hive.sql("set " + mode);
        Run off = runOff(insert.replace("$t", offTable));
        Run on = hive.run(insert.replace("$t", table));
        Twins twins = new Twins(off, on, offTable, table, snapshot(offTable), snapshot(table));
        assertSame(twins.stock, twins.routed);
        assertAffected(off, on, twins.routed);
        return twins;
    }

    /** Stock Hive's own count is wrong after a merge, and where mappers write behind a lateral view. */
    static void assertAffected(Run off, Run on, Snapshot written) {
        if (on.affected() != written.allRows().size()) {
            assertEquals(off.affected(), on.affected(), "rows affected");
        }
    }

    /** Of id, in the partition k=hot. Hive 3's sorted shuffle gathers none. */
    void assertSameColumnStatistics(Twins twins) throws Exception {
        String statistics = "describe formatted %s partition (k='hot') id";
        if (!Sandbox.isHive3()) {
            assertEquals(hive.sql(statistics.formatted(twins.offTable())).subList(0, 6),
                hive.sql(statistics.formatted(twins.table())).subList(0, 6));
        }
    }

    static void assertSame(Snapshot stock, Snapshot routed) {
        assertFalse(stock.rows.isEmpty());
        assertEquals(stock.names, routed.names);
        assertEquals(stock.numRows, routed.numRows);
        stock.rows.forEach((place, rows) -> assertTrue(rows.equals(routed.rows.get(place)), place));
        assertEquals(stock.rows.keySet(), routed.rows.keySet());
        assertTrue(stock.order.equals(routed.order), "the order of rows in files");
        assertTrue(stock.firstBucket.equals(routed.firstBucket), "the sample of bucket 1");
    }
}
