package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Blocks in the sorted shuffle, which must bring every row to the file, and the place, that Hive would. */
class BlocksTest extends HiveCase {
    private static final String ROWS_UNPACKED = "Ballast unpacked (\\d+) rows";
    private static final String RECORDS = "rows from (\\d+) records";
    private static final String ON_DISK = "with (\\d+) runs on the disk";

    @BeforeEach
    void leaveTheWritersToHive() throws Exception {
        hive.sql(Sandbox.sortAlways() + "; set ballast.moves.off=lanes,route; set tez.runtime.io.sort.mb=2;"
            + "set hive.stats.column.autogather=false");
    }

    /** Asserts that every row came in a block, and that blocks had {@code least} rows on average. */
    private Twins blocked(String ddl, String insert, int least) throws Exception {
        long rows = logged(ROWS_UNPACKED);
        long records = logged(RECORDS);
        Twins twins = twins(ddl, insert);
        assertTrue(moves(twins.decision()).contains("blocks"), twins.decision()::toString);
        assertEquals(twins.routed().allRows().size(), logged(ROWS_UNPACKED) - rows);
        assertTrue((logged(RECORDS) - records) * least <= twins.routed().allRows().size(),
            logged(RECORDS) - records + " records");
        return twins;
    }

    /** By file: some columns of its rows, in their order. */
    private Map<String, List<String>> inFileOrder(String table, String columns) throws Exception {
        Map<String, List<String>> files = new TreeMap<>();
        for (String line : hive.sql("select input__file__name, " + columns + " from " + table)) {
            String[] fields = line.split("\t", 2);
            files.computeIfAbsent(fields[0].replaceAll(".*/" + table + "/", ""), file -> new ArrayList<>())
                .add(fields[1]);
        }
        return files;
    }

    private void loadEveryType(String layout, String from, boolean nested) throws Exception {
        assumeFalse(Sandbox.isHive3() && !layout.isEmpty(), "its vectorized shuffle cannot write buckets");
        TypedSource typed = TypedSource.shared(sandbox);
        List<TypedSource.Column> columns = nested ? TypedSource.COLUMNS : TypedSource.VECTORIZED;
        hive.sql("set tez.grouping.min-size=100; set tez.grouping.max-size=100");
        Twins twins = blocked("create external table $t (id int" + TypedSource.declare(columns)
            + ") partitioned by (k int) " + layout + " stored as orc",
            "insert into $t partition (k) select id"
            + TypedSource.select(columns) + ", m from " + (from.equals("orc") ? typed.orc() : typed.text()),
            2);
        assertEquals(Arrays.toString(twins.off().writers(twins.offTable())),
            Arrays.toString(twins.on().writers(twins.table())));
        assertEquals(inFileOrder(twins.offTable(), "1"), inFileOrder(twins.table(), "1"));
    }

    @Tag("twins")
    @Test
    void everyTypeComesThroughAsItWould() throws Exception {
        loadEveryType("", "orc", false);
    }

    @Tag("slow")
    @ParameterizedTest(name = "every type from {1}, {0}; with functions that only run in row mode: {2}")
    @CsvSource(delimiter = '|', value = {"'' | text | false", "'' | text | true",
        "clustered by (id) into 3 buckets | orc | false",
        "clustered by (c9, c13) sorted by (id desc) into 5 buckets | text | false",
        "clustered by (c7) sorted by (id) into 2 buckets | orc | true"})
    void otherSourcesAndLayouts(String layout, String from, boolean nested) throws Exception {
        loadEveryType(layout, from, nested);
    }

    @Tag("slow")
    @ParameterizedTest(name = "sorted by {0}")
    @CsvSource(delimiter = '|', value = {"s desc, d | s, d", "de, ts desc | de, ts",
        "bo desc, dt desc, bn | bo, dt, bn", "ch, dl desc, f desc | ch, dl, f",
            "ti, vc, bi desc | ti, vc, bi"})
    void bucketsKeepTheirOrder(String order, String columns) throws Exception {
        assumeFalse(Sandbox.isHive3(), "its vectorized shuffle cannot write buckets");
        TypedSource typed = TypedSource.shared(sandbox);
        hive.sql("set tez.grouping.min-size=100; set tez.grouping.max-size=100");
        String all = "bo, ti, bi, f, d, de, dl, s, vc, ch, bn, dt, ts";
        Twins twins = blocked("create external table $t (one int, bo boolean, ti tinyint, bi bigint, "
            + "f float, d double, de decimal(10,2), dl decimal(30,10), s string, vc varchar(8), ch char(6), "
            + "bn binary, dt date, ts timestamp, id int) partitioned by (k int) clustered by (id) sorted by ("
            + order + ") into 2 buckets stored as orc",
            "insert into $t partition (k) select 1, " + all + ", id, m from " + typed.text(), 2);
        assertEquals(inFileOrder(twins.offTable(), columns), inFileOrder(twins.table(), columns));
    }

    @Test
    void rowsStayInTheOrderOfTheirSource() throws Exception {
        hive.sql("set tez.grouping.min-size=9000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=9000000");
        Twins twins = blocked(PLAIN + " stored as orc", "insert into $t select id, k from " + skewed, 10);
        inFileOrder(twins.table(), "id").forEach((file, ids) -> assertEquals(
            ids.stream().map(Integer::valueOf).sorted().map(String::valueOf).toList(), ids, file));
    }

    /** One bucket comes in some 1,000 spans, and a block of each is more than its reducer may hold. */
    @Tag("slow")
    @Test
    void aLargeBucketIsMergedOnTheDisk() throws Exception {
        assumeFalse(Sandbox.isHive3(), "its vectorized shuffle cannot write buckets");
        hive.sql("set tez.runtime.io.sort.mb=1; set hive.exec.reducers.max=1");
        String ddl = "create external table $t (n bigint, v string) partitioned by (k int) "
            + "clustered by (n) sorted by (n desc) into 1 buckets stored as orc";
        String insert = "insert into $t select pmod(id * 7919L + pos * 104729, 1000003), "
            + "repeat(v, 20), id % 1 from " + skewed
            + " lateral view posexplode(split(space(69), ' ')) e as pos, x";
        String stock = create(ddl);
        String table = create(ddl);
        runOff(insert.replace("$t", stock));
        long before = logged(ON_DISK);
        assertTrue(moves(hive.run(insert.replace("$t", table)).decision()).contains("blocks"));
        assertTrue(logged(ON_DISK) > before);
        String sums = "select count(*), sum(murmur_hash(n, v)) from ";
        assertEquals(hive.sql(sums + stock), hive.sql(sums + table));
        assertTrue(inFileOrder(stock, "n").equals(inFileOrder(table, "n")));
    }

    @Tag("slow")
    @ParameterizedTest(name = "fed by {0}")
    @CsvSource(delimiter = '|', value = {
        "a union | select id, k from $s where id < 5000 union all select id + n, v from $s where id < 9",
        "a shuffled join | select a.id, b.k from $s a join $s b on a.id = b.id",
        "a dedupe | select id, k from (select *, row_number() over (partition by id % 999, k order by id) r "
            + "from $s) s where r = 1",
        "a lateral view | select x, k from $s lateral view explode(array(id, n)) e as x",
        "a DISTRIBUTE BY | select id, k from $s distribute by k",
        "a SORT BY | select id, k from $s distribute by k sort by k, id desc"})
    void anyFeederWillDo(String what, String query) throws Exception {
        hive.sql("set hive.auto.convert.join=false; set ballast.moves.off=lanes,route,sort");
        Twins twins = blocked(PLAIN + " stored as orc", "insert into $t " + query.replace("$s", skewed), 2);
        if (what.contains("SORT")) {
            assertEquals(inFileOrder(twins.offTable(), "id"), inFileOrder(twins.table(), "id"));
        }
    }

    /** Stock Hive loses these rows, so the yardstick is its plan without the sorted shuffle. */
    @Tag("slow")
    @Test
    void aFunctionLeavesNoNullInTheBucketsNumber() throws Exception {
        assumeFalse(Sandbox.isHive3(), "its vectorized shuffle cannot write buckets");
        String ddl = PLAIN + " clustered by (id) into 2 buckets stored as orc";
        String insert = "insert into $t select id, id % 2 from " + skewed
            + " where upper(nullif(k, 'hot')) is null or lower(nullif(k, 'hot')) <> 'x'";
        String stock = create(ddl);
        hive.with(Map.of("hive.optimize.sort.dynamic.partition.threshold", "-1", "ballast.mode", "off"),
            () -> hive.sql(insert.replace("$t", stock)));
        String table = create(ddl);
        hive.sql("set ballast.moves.off=route;" + Sandbox.sortAlways());
        assertTrue(moves(hive.run(insert.replace("$t", table)).decision()).contains("blocks"));
        RandomTable.checkEqual(snapshot(stock).rows, snapshot(table).rows, "rows");
    }

    /** Blocks send a long key once, so Tez sees fewer bytes, and merges reducers that it would have kept. */
    @Tag("slow")
    @Test
    void fewerReducersMayWriteMorePartitionsEach() throws Exception {
        hive.sql("set hive.tez.auto.reducer.parallelism=true; set hive.exec.reducers.max=8;"
            + "set hive.exec.reducers.bytes.per.reducer=500000; set ballast.sample.bytes=0;"
            + "set hive.tez.auto.reducer.parallelism.min.threshold=0;"
            + "set hive.tez.max.partition.factor=8; set ballast.moves.off=lanes,route,sort");
        String insert = "insert into $t select 1, concat(repeat('k', 150), id % 250) from " + skewed;
        Twins twins = blocked(PLAIN, insert, 2);
        int writers = twins.on().writers(twins.table()).length;
        assertTrue(writers * 100 < 250 && writers < twins.off().writers(twins.offTable()).length,
            writers + " writers");
        hive.sql("set hive.exec.max.dynamic.partitions.pernode=100");
        assertFalse(moves(explain(insert.replace("$t", twins.table()))).contains("blocks"));
    }

    @Test
    void aSmallInsertGetsThemAndOneRowDoesNot() throws Exception {
        hive.sql("set ballast.min.bytes=; set ballast.moves.off=");
        String insert = "insert into " + create(PLAIN) + " partition (k) ";
        JsonNode small = explain(insert + "select id, k from " + skewed);
        assertEquals(List.of("blocks", "load"), moves(small), small::toString);
        assertEquals(List.of("load"), moves(explain(insert + "values (1, 'a')")));
    }

    @ParameterizedTest(name = "no blocks with {0}")
    @CsvSource(delimiter = '|', value = {"hive.vectorized.execution.reduce.enabled=false | not vectorized",
        "ballast.moves.off=blocks | ballast.moves.off has blocks"})
    void blocksAreRefused(String setting, String reason) throws Exception {
        hive.sql("set " + setting);
        JsonNode decision = explain("insert into " + create(PLAIN) + " select id, k from " + skewed);
        assertFalse(moves(decision).contains("blocks"));
        assertTrue(candidate(decision, "blocks").path("refused").asText().contains(reason),
            decision::toString);
    }
}
