package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardWatchEventKinds;
import java.nio.file.WatchService;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two HiveServer2s, each a process of its own, with one history between them. */
@Tag("faults")
class SharedHistoryTest {
    private static final String INSERT =
        "insert overwrite table target partition (k) select id, k from source";
    private static final int RUNS = 8;

    private static Session prepare(Sandbox server) throws Exception {
        Session hive = server.connect();
        hive.sql("set hive.exec.dynamic.partition.mode=nonstrict; set hive.stats.column.autogather=false;"
            + "create external table source as select pos id, string(if(pos % 5 > 0, 0, pos % 7)) k "
            + "from (select posexplode(split(space(999), ' '))) p;"
            + "create external table target (id int) partitioned by (k string); set ballast.min.bytes=0");
        return hive;
    }

    private static Set<String> runs(Path folder, String statement) throws Exception {
        Set<String> ids = new HashSet<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path file : paths.filter(path -> path.getFileName().toString().startsWith(statement))
                .toList()) {
                String text = Files.readString(file);
                ids.addAll(text.endsWith("]}") ? new ObjectMapper().readTree(text).findValuesAsText("id")
                    : List.of());
            }
        }
        return ids;
    }

    /** Ends the process as soon as it has begun a file. */
    private static void killWhileWriting(Sandbox server, Session hive, Path shard) throws Exception {
        try (WatchService watcher = shard.getFileSystem().newWatchService()) {
            shard.register(watcher, StandardWatchEventKinds.ENTRY_CREATE);
            FutureTask<Run> doomed = new FutureTask<>(() -> hive.run(INSERT));
            new Thread(doomed).start();
            assertNotNull(watcher.poll(2, TimeUnit.MINUTES));
            server.stop();
            assertThrows(ExecutionException.class, doomed::get);
        }
    }

    @Test
    void bothWriteAtOnceAndOneIsKilledAndNothingElseIsLost(@TempDir Path temporary) throws Exception {
        Path folder = temporary.resolve("history");
        Map<String, String> site = Map.of("ballast.history.dir", folder.toString());
        try (Sandbox one = new Sandbox(site).start(Sandbox.QUICK);
             Sandbox other = new Sandbox(site).start(Sandbox.QUICK); Session survivor = prepare(other)) {
            Session victim = prepare(one);
            String statement = victim.run(INSERT).decision().get("statement").asText();
            assertEquals("history", survivor.run("explain " + INSERT).decision().get("evidence").asText());
            FutureTask<List<String>> beside = new FutureTask<>(() -> victim.sql((INSERT + ";").repeat(RUNS)));
            new Thread(beside).start();
            survivor.sql((INSERT + ";").repeat(RUNS));
            beside.get();
            Set<String> before = runs(folder, statement);
            assertEquals(1 + 2 * RUNS, before.size());

            killWhileWriting(one, victim, folder.resolve(statement.substring(0, 3)));
            assertEquals("history", survivor.run(INSERT).decision().get("evidence").asText());
            Set<String> after = runs(folder, statement);
            assertTrue(after.containsAll(before) && after.size() > before.size());
        }
        try (Sandbox restarted = new Sandbox(site).start(Sandbox.QUICK); Session hive = prepare(restarted)) {
            assertEquals("history", hive.run(INSERT).decision().get("evidence").asText());
        }
    }
}
