package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.MiniCluster;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.HoldingFileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.fs.FileSystem;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * On a YARN of two nodes, a job loses its master or a node once its feeders have committed. Hive does not
 * run the statement again.
 */
@Tag("cluster")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RestartTest extends OwnServerCase {
    private static final int NODE_MEGABYTES = 2048;
    private static final int FILES = 12;
    private static MiniCluster cluster;
    private static String source;

    @BeforeAll
    static void start() throws Exception {
        cluster = new MiniCluster(2, NODE_MEGABYTES);
        Map<String, String> site = cluster.site(Sandbox.QUICK);
        site.putAll(Map.of("fs.hdfs.impl", HoldingFileSystem.class.getName(),
            "tez.test.recovery-service-class", "org.apache.tez.dag.history.recovery.RecoveryService",
            "tez.dag.recovery.flush.interval.secs", "3600", "tez.runtime.shuffle.connect.timeout", "2000",
            "tez.runtime.shuffle.read.timeout", "2000"));
        server = new Sandbox(site).start(Sandbox.QUICK);
    }

    @AfterAll
    static void stopCluster() {
        server.close(); // the inherited method would run after this one
        cluster.close();
    }

    /** Tez makes a mapper for each free container. */
    @BeforeEach
    void createSource() throws Exception {
        cluster.resize(NODE_MEGABYTES);
        hive.sql(LaneCase.SETTINGS + "; set hive.query.reexecution.enabled=false; set ballast.slots=3;"
            + "set hive.stats.column.autogather=false; set tez.am.task.max.failed.attempts=4;"
            + "set tez.grouping.min-size=100; set tez.grouping.split-waves=1; set hive.exec.reducers.max=3");
        if (source == null) {
            Path folder = Files.createTempDirectory(server.home(), "source");
            for (int file = 0; file < FILES; file++) {
                Files.write(folder.resolve("data" + file), IntStream.range(file * ROWS / FILES,
                    (file + 1) * ROWS / FILES)
                    .mapToObj(i -> i + "\t" + (i % 5 > 0 ? "hot" : "k" + i / 5 % 20)).toList());
            }
            source = create("create external table $t (id int, k string) row format delimited fields "
                + "terminated by '\\t'; load data local inpath '" + folder + "' into table $t");
        }
    }

    /** Returns the names of the hot partition's files. */
    private List<String> assertSurvives(String storage, String move, Callable<?> fault) throws Exception {
        String table = create((storage.isEmpty() ? PLAIN : PLAIN.replace("external ", "")) + storage);
        FileSystem files = cluster.files();
        files.delete(HoldingFileSystem.REACHED, true);
        files.delete(HoldingFileSystem.FAIL, true);
        files.mkdirs(HoldingFileSystem.HOLD);
        FutureTask<Run> insert =
            new FutureTask<>(() -> hive.run("insert into " + table + " select * from " + source));
        new Thread(insert).start();
        try {
            while (!files.exists(HoldingFileSystem.REACHED) && !insert.isDone()) {
                Thread.sleep(200);
            }
            Thread.sleep(5000); // the other reducers commit meanwhile
            assertFalse(insert.isDone(), "no reducer was held");
            fault.call();
        } finally {
            files.delete(HoldingFileSystem.HOLD, true);
        }
        Run run = insert.get(5, TimeUnit.MINUTES);
        assertTrue(moves(run.decision()).contains(move), run.decision()::toString);
        List<String> expected = sorted("select * from " + source);
        Snapshot written = snapshot(table);
        assertEquals(ROWS, written.allRows().size());
        assertEquals(expected, written.allRows());
        assertEquals(ROWS, written.numRows.values().stream().mapToInt(Integer::parseInt).sum());
        return hive.sql("select distinct input__file__name from " + table + " where k = 'hot'");
    }

    /** The second master finds less room, and makes fewer mappers of the same files. */
    @Order(1)
    @ParameterizedTest(name = "a master that has logged nothing is killed: {0}, written in place: {1}")
    @CsvSource({"lanes, false", "lanes, true", "route, false"})
    void theSplitsAreGroupedAnew(String move, boolean inPlace) throws Exception {
        // HDFS shows the full packets of a log that was never flushed.
        hive.sql("set tez.dag.recovery.max.unflushed.events=100000; set dfs.client-write-packet-size=4000000;"
            + "set ballast.moves.off=" + (move.equals("route") ? "lanes" : ""));
        List<String> hot = assertSurvives(inPlace ? LaneCase.INSERT_ONLY : "", move, () -> {
            cluster.resize(NODE_MEGABYTES / 2);
            assertEquals(1, cluster.killMasters());
            return null;
        });
        assertTrue(hot.stream().allMatch(file -> file.matches(".*_100\\d")), hot::toString);
    }

    @Order(2)
    @Test
    void feedersThatTheLogShowsAsFinishedKeepTheirFiles() throws Exception {
        hive.sql("set tez.dag.recovery.max.unflushed.events=0");
        List<String> hot = assertSurvives("", "lanes", cluster::killMasters);
        assertTrue(hot.stream().anyMatch(file -> file.endsWith("_0")), hot::toString);
    }

    @Order(3)
    @Test
    void aNodeIsLost() throws Exception {
        List<String> hot = assertSurvives("", "lanes", () -> {
            cluster.loseNode();
            // The held reducer may be on the other node, and must need the lost output all the same.
            return cluster.files().mkdirs(HoldingFileSystem.FAIL);
        });
        assertTrue(hot.stream().anyMatch(file -> !file.endsWith("_0")), () -> "no feeder ran again: " + hot);
    }
}
