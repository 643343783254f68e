package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The inserts that people write, each on a first load with Hive's default settings, off and on. */
class ShapesTest extends HiveCase {
    private static final String TARGET =
        "create external table $t (id bigint, v string) partitioned by (k string) stored as orc";

    @BeforeEach
    void sort() throws Exception {
        sortOnHive3();
    }

    private Twins insert(String select) throws Exception {
        return twins(TARGET, "insert overwrite table $t partition (k) " + select.replace("$s", skewed));
    }

    private Twins balance(String select, double slack) throws Exception {
        return balancedTwins(TARGET,
            "insert overwrite table $t partition (k) " + select.replace("$s", skewed), slack);
    }

    private String names() throws Exception {
        return source("n int, name string", 10, i -> -i + "\tname " + i);
    }

    @Tag("twins")
    @ParameterizedTest(name = "{0}")
    @CsvSource(delimiter = '|', value = {
        "a CASE in a filtered subquery | select id, v, case when s = 'ho' then 'main' else s end from "
            + "(select id, v, substr(k, 1, 2) s from $s where id % 7 > 0) x where id > 100",
        "from_unixtime and regexp_replace | select id, v, "
            + "regexp_replace(from_unixtime(1700000000 + n * 86400, 'yyyy-MM-dd'), '-', '') from $s",
        "a union | select id, v, k from $s union all select -id, v, concat('n', n) from $s where id < 6000",
        "a lateral view | select id, word, k from $s lateral view explode(split(v, ' ')) w as word",
        "a GROUP BY | select id, max(v), k from $s group by id, k"})
    void isSpread(String name, String select) throws Exception {
        assertEquals("sample", balance(select, 1.15).text("evidence"));
    }

    @Tag("twins")
    @ParameterizedTest(name = "a source that is stored as {0}")
    @CsvSource({"orc", "parquet", "orc tblproperties ('transactional'='true')"})
    void aSourceIsSampled(String format) throws Exception {
        String source = create("create table $t (id int, v string, k string) stored as " + format
            + "; insert into $t select id, v, k from " + skewed + ";" + Sandbox.sortAlways());
        assertEquals("sample", balance("select * from " + source, 1.1).text("evidence"));
    }

    @Test
    void aViewWithCommentsAndWindowsLineEnds() throws Exception {
        String view = create("create view $t as select id, v, upper(k) big from " + skewed);
        insert("-- größe; a comment\r\nSELECT id, v,\r\n big FROM " + view + " -- the end;")
            .assertBalanced(1.1);
    }

    @Tag("twins")
    @ParameterizedTest(name = "a join, converted to a map join: {0}")
    @CsvSource({"true", "false"})
    void aJoin(boolean broadcast) throws Exception {
        hive.sql("set hive.auto.convert.join=" + broadcast);
        if (!broadcast) {
            planOneReducer(); // of several, the join's hot key would still feed all its rows from one
        }
        assertEquals("sample", balance("select id, name, concat('n', d.n) from " + names()
            + " d join $s f on d.n = f.n", 1.1).text("evidence"));
    }

    @Test
    void aKeyFromTheSmallSideOfAJoinIsRoutedOnlyByAnEarlierLoad() throws Exception {
        hive.sql(Sandbox.sortAlways());
        String select = "select id, v, name from " + skewed + " f join " + names() + " d on d.n = f.n";
        assertEquals("none", insert(select).assertApplied().text("evidence")); // lanes need none
        fixReducers();
        Twins first = insert(select).assertDeclined("no-evidence", "earlier load");
        assertEquals(10, first.decision().get("partitions").asInt());
        Run again = hive.run("insert overwrite table " + first.table() + " " + select);
        assertBalanced(again, first.table(), ROWS, 1.1);
    }

    @Tag("twins")
    @Test
    void aSortedPartitionIsPackedWhole() throws Exception {
        planOneReducer();
        Twins twins = insert("select id, v, k from $s order by id").assertApplied();
        assertTrue(twins.text("reason").contains("sorts the rows"), twins.text("reason"));
        assertEquals(ROWS * 8 / 10, twins.on().busiest(twins.table()));
        assertEquals(twins.stock().files, twins.routed().files);
    }

    @ParameterizedTest(name = "the rows of one reducer that may change on a second run are not cut: {0}")
    @CsvSource(delimiter = '|', value = {
        "a window | select row_number() over (partition by k order by id), v, k from $s",
        "sum() | select sum(id / 3), v, k from $s group by v, k",
        "collect_list() | select id, collect_list(v)[0], k from $s group by id, k"})
    void unrepeatableRows(String reason, String select) throws Exception {
        hive.sql(Sandbox.sortAlways());
        planOneReducer();
        fixReducers();
        JsonNode decision = explain("insert into " + create(TARGET) + " " + select.replace("$s", skewed));
        assertEquals(decision.get("partitions"), decision.at("/routed/files"), decision::toString);
        assertTrue(decision.get("reason").asText().contains(reason), decision::toString);
    }

    @Test
    void aRandomKeyIsNeverEvaluated() throws Exception {
        hive.sql(Sandbox.sortAlways());
        JsonNode decision = explain("insert into " + create(TARGET)
            + " select id, v, if(rand() < 0.9, 'a', k) from " + skewed);
        assertFalse(rewrites(decision), decision::toString);
        assertEquals("none", decision.get("evidence").asText());
        assertFalse(decision.has("sample"));
    }

    @Test
    void aWriterThatAggregatesIsLeftAlone() throws Exception {
        hive.sql("set hive.optimize.sort.dynamic.partition.threshold=-1");
        insert("select count(*), max(v), k from $s group by k").assertDeclined("shuffle-cost", "not worth");
    }

    @Test
    void constantKeysNeedNoShuffle() throws Exception {
        insert("select id, v, 'today' from $s").assertDeclined("shuffle-cost", "not worth");
    }

    @Test
    void aConstantKeyBesideAHotOne() throws Exception {
        balancedTwins("create external table $t (id int) partitioned by (day string, k string)",
            "insert into $t select id, '2024-01-01', k from " + skewed, 1.1);
    }

    @Tag("twins")
    @Test
    void anInsertThatReadsItsOwnTarget() throws Exception {
        hive.sql(Sandbox.sortAlways());
        String ddl = TARGET + "; insert into $t select id, v, k from " + skewed;
        assertEquals("source-partitions",
            balancedTwins(ddl, "insert into $t select id + 1, v, k from $t", 1.1).text("evidence"));
        Twins overwritten = twins(ddl, "insert overwrite table $t select id + 1, v, k from $t");
        assertEquals(overwritten.stock().files, overwritten.routed().files);
    }

    @Tag("twins")
    @Test
    void eachBranchIsDecidedByItself() throws Exception {
        String insert = "from " + skewed + " insert into %s select id, v, k insert into %s select id, v, n "
            + "where id %% 4 > 0 insert into %s partition (k='static') select id, v "
            + "insert into %s select id, v, if(rand() < 2, k, '')";
        String[] stock = {create(TARGET), create(TARGET), create(TARGET), create(TARGET)};
        String[] routed = {create(TARGET), create(TARGET), create(TARGET), create(TARGET)};
        runOff(insert.formatted((Object[]) stock));
        Run run = hive.run(insert.formatted((Object[]) routed));
        assertEquals(List.of(true, true, false, false),
            run.decisions().stream().map(HiveCase::rewrites).toList(), run.decisions()::toString);
        assertBalanced(run, routed[0], ROWS, 1.1);
        assertBalanced(run, routed[1], 9000, 1.1);
        for (int i = 0; i < stock.length; i++) {
            assertSame(snapshot(stock[i]), snapshot(routed[i]));
        }
    }

    @Tag("slow")
    @Test
    void createTableAsSelect() throws Exception {
        balancedTwins("", "create external table $t partitioned by (k) stored as orc as "
            + "select id, v, k from " + skewed, 1.1);
    }

    @Test
    void statementsThatWriteNothingAreNotLogged() throws Exception {
        hive.sql("set ballast.min.bytes=");
        String table = create("create table $t (id int, v string) partitioned by (k string) stored as orc "
            + "tblproperties ('transactional'='true')");
        for (String sql : List.of("select * from $t", "select count(id) from $t where id > 0", "show tables",
            "analyze table $t compute statistics for columns")) {
            assertEquals(List.of(), hive.run(sql.replace("$t", table)).records(), sql);
        }
    }
}
