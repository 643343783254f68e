package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.AttemptWatcher;
import ballast.server.FaultyFileSystem;
import ballast.server.UsersSerDe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Lanes where no plan proves that rows repeat, so that the attempts of a feeder compare what they sent. */
@Tag("faults")
class WitnessTest extends OwnServerCase {
    private static final String TABLE =
        "create external table $t (id int, v string) partitioned by (k string) stored as orc";

    private List<Path> files;

    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("fs.file.impl", FaultyFileSystem.class.getName(),
            "tez.test.recovery-service-class", AttemptWatcher.class.getName(), "tez.runtime.io.sort.mb", "8",
            "tez.am.inline.task.execution.max-tasks", "8", "tez.am.task.max.failed.attempts", "8"))
            .start(Sandbox.QUICK);
    }

    @BeforeEach
    void allowLanes() throws Exception {
        hive.sql(LaneCase.SETTINGS + "; set tez.am.task.max.failed.attempts=8; set ballast.moves.off=route;"
            + "set tez.grouping.min-size=9000000; set mapreduce.input.fileinputformat.split.maxsize=9000000");
    }

    private String events(IntFunction<String> row) throws Exception {
        String table = source("id int, v string, k string", ROWS, row);
        String file = hive.sql("select input__file__name from " + table + " limit 1").get(0);
        files = List.of(Path.of(file.replaceFirst("^file:/+", "/")));
        return table;
    }

    /** Every task runs again, and sees its rows in reverse, after the other reducers have finished. */
    private Run runTwice(String insert) throws Exception {
        Path log = server.home().resolve("log");
        Files.deleteIfExists(log.resolve("ran-twice"));
        Files.write(log.resolve("rerun"), files.stream().map(Path::toString).toList());
        Run run = hive.run(insert, row -> { });
        assertTrue(moves(run.decisions().get(0)).contains("lanes"), run.decisions()::toString);
        assertFalse(Files.exists(log.resolve("rerun")), "the fault did not strike");
        return run;
    }

    private static String dedupe(String table, String source) {
        return "insert into " + table + " select id, v, k from (select *, row_number() over (partition by id "
            + "order by length(v)) place from " + source + ") s where place = 1";
    }

    private static String key(int id) {
        return id % 5 > 0 ? "hot" : "k" + id / 5 % 9;
    }

    @ParameterizedTest(name = "ties within a partition, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void aDedupeKeepsOneRowOfEachId(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        String table = create(TABLE);
        Run run = runTwice(dedupe(table, events(i -> i / 2 + "\tv" + i % 2 + "\t" + key(i / 2))));
        assertNull(run.failure());
        assertTrue(Files.exists(server.home().resolve("log/ran-twice")));
        assertEquals(List.of(ROWS / 2 + "\t" + ROWS / 2),
            hive.sql("select count(v), count(distinct id) from " + table));
    }

    /** Half of the ids leave the lane as the other half enter it, so a count of rows would not notice. */
    @ParameterizedTest(name = "ties between a lane and the shuffle, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void aDedupeFailsRatherThanMixTwoAttempts(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        String table = create(TABLE);
        Run run = runTwice(dedupe(table, events(i -> i / 2 + "\tv\t"
            + (i / 2 % 5 > 0 || i % 2 == i / 10 % 2 ? "hot" : key(i / 2)))));
        assertTrue(String.valueOf(run.failure()).contains("another attempt of the task sent other rows"));
        assertEquals(List.of(), hive.sql("select id from " + table));
    }

    @Test
    void aUsersSerDeHasLanes() throws Exception {
        String source = events(i -> i + "\tv\t" + key(i));
        files = List.of(); // each mapper reads a part of the file, which must stay its own
        hive.sql("set tez.grouping.min-size=40000; set mapreduce.input.fileinputformat.split.maxsize=40000");
        hive.sql("alter table " + source + " set serde '" + UsersSerDe.class.getName() + "'");
        String table = create(TABLE);
        Run run = runTwice("insert into " + table + " select * from " + source);
        assertNull(run.failure());
        assertEquals("none", run.decision().get("evidence").asText());
        assertEquals(sorted("select * from " + source), sorted("select * from " + table));
    }
}
