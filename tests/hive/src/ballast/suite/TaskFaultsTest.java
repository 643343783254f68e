package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.FaultyFileSystem;
import ballast.server.Stamp;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Routed tasks and whole queries that run twice. LaneFaultsTest has those with lanes. */
@Tag("faults")
class TaskFaultsTest extends OwnServerCase {
    private Path data;
    private String source;

    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("fs.file.impl", FaultyFileSystem.class.getName(),
            "tez.am.task.max.failed.attempts", "4"));
        server.speculate();
        server.start(Sandbox.QUICK);
    }

    /** One split, so that turning the file round changes a mapper's order and not its rows. */
    @BeforeEach
    void createSource() throws Exception {
        withoutLanes();
        hive.sql("set mapreduce.input.fileinputformat.split.maxsize=256000000; set tez.grouping.min-size="
            + "50000000; set tez.am.task.max.failed.attempts=4; set hive.stats.column.autogather=false");
        source = source("id int, k string", ROWS, i -> i + "\t" + (i % 5 > 0 ? "hot" : "k" + i % 45));
        data = Path.of(URI.create(hive.sql("select input__file__name from " + source + " limit 1").get(0)));
    }

    private Run runWith(String fault, String insert) throws Exception {
        Path file = Files.write(server.home().resolve("log/fault"), List.of(fault, data.toString()));
        Run run = hive.run(insert);
        assertFalse(Files.exists(file), "the fault did not strike");
        return run;
    }

    private Run assertSameTable(String ddl, String fault) throws Exception {
        String stock = create(ddl);
        String table = create(ddl);
        runOff("insert into " + stock + " select * from " + source);
        Run run = runWith(fault, "insert into " + table + " select * from " + source);
        assertTrue(moves(run.decisions().get(0)).contains("route"), run.decisions()::toString);
        assertEquals(snapshot(stock).allRows(), snapshot(table).allRows());
        assertEquals(snapshot(stock).firstBucket, snapshot(table).firstBucket);
        assertEquals(snapshot(stock).numRows, snapshot(table).numRows);
        return run;
    }

    @Test
    void aMapperThatIsRunAgainInAnotherOrderSendsEachRowWhereItWent() throws Exception {
        assertSameTable(PLAIN, "rerun");
        assertTrue(Files.readAllLines(data).get(0).startsWith(ROWS - 1 + "\t"));
    }

    @Test
    void mappersThatGiveOtherValuesTheSecondTimeLoseNoRow() throws Exception {
        hive.sql("create temporary function stamp as '" + Stamp.class.getName() + "';"
            + "set tez.grouping.min-size=100; set tez.grouping.max-size=100");
        List<String> rows = Files.readAllLines(data);
        for (int file = 0; file < 8; file++) {
            Files.write(file == 0 ? data : data.resolveSibling("more" + file),
                rows.subList(file * ROWS / 8, (file + 1) * ROWS / 8));
        }
        String table = create(PLAIN.replace("id int", "id int, at_ns bigint"));
        Run run = runWith("rerun", "insert into " + table + " select id, stamp(id), k from " + source);
        assertTrue(run.busiest(table) < ROWS / 2, run.decision()::toString);
        assertEquals(sorted("select * from " + source), sorted("select id, k from " + table));
    }

    /** Shows that the fault of the tests above bites. */
    @Test
    void theSameFaultSpoilsDistributeByRand() throws Exception {
        String table = create(PLAIN);
        hive.sql("set ballast.mode=off; set mapreduce.job.reduces=4;"
            + "set hive.optimize.sort.dynamic.partition.threshold=-1");
        runWith("rerun", "insert into " + table + " select * from " + source + " distribute by rand(7)");
        assertNotEquals(sorted("select * from " + source), snapshot(table).allRows());
    }

    @Test
    void aSpeculativeWriterWins() throws Exception {
        // Small blocks, since Tez takes no task for slow that has read all its input.
        hive.sql("set tez.runtime.io.sort.mb=1");
        assertSameTable(PLAIN, "stall");
        assertFalse(Files.exists(server.home().resolve("log/outwaited")), "nothing took its place");
    }

    @Test
    void aQueryThatHiveRunsAgainIsNotChanged() throws Exception {
        hive.sql("set tez.am.task.max.failed.attempts=1;"
            + "set hive.query.reexecution.strategies=overlay,recompile_without_cbo;"
            + "set reexec.overlay.ballast.slots=5"); // with nothing to overlay, Hive does not try again
        List<JsonNode> decisions = assertSameTable(PLAIN, "fail").decisions();
        assertEquals(List.of("applied", "declined"),
            decisions.stream().map(decision -> outcome(decision)).toList());
    }
}
