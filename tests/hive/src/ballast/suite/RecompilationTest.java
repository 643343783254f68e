package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import ballast.hive.BallastHook;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.Spoiler;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A shape that turns out otherwise than on trial gives way to Hive's own plan, with no re-execution. */
@Tag("twins")
class RecompilationTest extends HiveCase {
    private static final String ORC = PLAIN + " stored as orc";
    private static final String INSERT_ONLY = "create table $t (id int) partitioned by (k string) stored as "
        + "orc tblproperties ('transactional'='true', 'transactional_properties'='insert_only')";
    private static final String BUCKETED_ACID = "create table $t (id int) partitioned by (k string) "
        + "clustered by (id) into 2 buckets stored as orc tblproperties ('transactional'='true')";

    private String insert;

    @BeforeEach
    void forbidReexecution() throws Exception {
        hive.sql("set hive.query.reexecution.enabled=false; set ballast.timeout.ms=600000");
        if (!Sandbox.isHive3()) { // or stock Hive fails on a DISTRIBUTE BY into buckets
            hive.sql("set hive.optimize.sort.dynamic.partition.threshold=-1");
        }
        insert = "insert into $t partition (k) select id, k from " + skewed + " distribute by k";
    }

    /** {@code off} wrote {@code offTable} with Ballast off. */
    private void assertAsStock(Run off, String offTable, Run on, String table, String why) throws Exception {
        // Without re-execution, stock Hive 4 cannot sample a bucket with its cost-based planner.
        hive.sql("set hive.query.reexecution.enabled=true");
        assertEquals("error", outcome(on.decision()), on.decision()::toString);
        assertTrue(on.lines().toString().contains("left as it is, after an error: " + why),
            on.lines()::toString);
        assertSame(snapshot(offTable), snapshot(table));
        assertArrayEquals(off.writers(offTable), on.writers(table));
        assertEquals(off.affected(), on.affected());
        try (Stream<Path> files = Files.walk(sandbox.home().resolve("warehouse"))) {
            assertEquals(List.of(), files.filter(file -> file.getParent().endsWith(table)
                && file.getFileName().toString().startsWith(".hive-staging")).toList());
        }
    }

    @ParameterizedTest(name = "a table is redefined after the last trial: {0}")
    @ValueSource(strings = {"clustered by (id) into 2 buckets",
        "set tblproperties ('EXTERNAL'='FALSE', 'transactional'='true')"})
    void redefined(String change) throws Exception {
        String offTable = create(ORC + "; alter table $t " + change);
        Run off = runOff(insert.replace("$t", offTable));
        String table = create(ORC);
        hive.sql(Hold.TRIALS + "; set held.last=true");
        try (Session other = sandbox.connect(); Hold hold = new Hold(sandbox, "hold")) {
            Future<Run> on = hold.start(() -> hive.run(insert.replace("$t", table)));
            other.sql("alter table " + table + " " + change);
            hold.release();
            assertAsStock(off, offTable, on.get(), table, "a table was redefined");
        }
    }

    @ParameterizedTest(name = "the edits of a sorted shuffle fail: {0}")
    @ValueSource(strings = {ORC, INSERT_ONLY, BUCKETED_ACID})
    void sortFails(String ddl) throws Exception {
        assumeTrue(ddl.equals(ORC) || Sandbox.routesAcid(ddl.equals(BUCKETED_ACID)), "it keeps its writers");
        if (ddl.equals(BUCKETED_ACID)) { // with statistics of a few keys, Hive has one reducer a bucket
            List<String> keys = List.of("hot", "hot", "hot", "\\N", "", "__HIVE_DEFAULT_PARTITION__", "A");
            String few = source("id int, k string", ROWS, i -> i + "\t" + keys.get(i % keys.size()));
            hive.sql("analyze table " + few + " compute statistics for columns;"
                + "reset hive.optimize.sort.dynamic.partition.threshold; set hive.default.nulls.last=false");
            insert = "insert into $t partition (k) select * from " + few;
            hive.sql("set ballast.slots=16; set hive.exec.reducers.max=16; set ballast.reducers=8");
        }
        spoil(ddl, "sort");
    }

    @ParameterizedTest(name = "the edits of a split fail: {0}")
    @ValueSource(strings = {ORC, INSERT_ONLY})
    void splitFails(String ddl) throws Exception {
        assumeFalse(Sandbox.isHive3(), "no split is applied there");
        hive.sql("set ballast.split=apply; set ballast.moves.off=lanes,route,sort;"
            + Sandbox.sortAlways());
        planOneReducer();
        insert = insert.replace(" distribute by k", "");
        spoil(ddl, "split");
    }

    private void spoil(String ddl, String move) throws Exception {
        String offTable = create(ddl);
        String table = create(ddl);
        Run sound = hive.run("explain " + insert.replace("$t", table));
        assertTrue(moves(sound.decisions().get(0)).contains(move), sound.decisions()::toString);
        Run off = runOff(insert.replace("$t", offTable));
        String hooks = "set hive.semantic.analyzer.hook=";
        hive.sql(hooks + Spoiler.class.getName() + "," + BallastHook.class.getName());
        Run on = hive.run(insert.replace("$t", table));
        hive.sql(hooks + BallastHook.class.getName());
        assertTrue(on.log().toString().contains("The spoiler saw plan 2"), "other hooks see the new plan");
        assertAsStock(off, offTable, on, table, "the compiled plan was not the one that was tried");
        if (ddl.equals(BUCKETED_ACID)) {
            hive.sql("set ballast.mode=off; delete from " + table + " where id % 2 = 0");
            assertEquals(List.of("" + ROWS / 2), hive.sql("select count(id) from " + table));
        }
    }
}
