package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.bridge.host.Soak;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.Detour;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ForkJoinPool;
import org.apache.hive.jdbc.HiveStatement;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Many threads, sessions and partitions, on a server where each session loads the jar anew. */
@Tag("faults")
class EnduranceTest extends OwnServerCase {
    @BeforeAll
    static void start() throws Exception {
        server = new Sandbox(Map.of("ballast.request.dir", "@HOME@/log")).withoutAuxlib()
            .start(Sandbox.QUICK);
    }

    /** Soak's lines: its name, resident and peak kilobytes, and the verdicts. The heap is fixed. */
    private static List<String[]> soak(String request, int threads, int decisions) throws Exception {
        List<String> lines = Sandbox.output(Sandbox.java(), "-Xcheck:jni", "-Xms96m", "-Xmx96m",
            Sandbox.QUICK, "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC",
            "--add-opens=java.base/java.net=ALL-UNNAMED",
            "-Dlog4j.configurationFile=" + System.getProperty("log4j.configurationFile"), "-cp",
            server.home() + "/conf:" + server.home() + "/auxlib/ballast.jar:" + Sandbox.classpath(),
            Soak.class.getName(), request, "" + threads, "" + decisions);
        assertFalse(lines.toString().contains("WARNING"), lines::toString);
        lines.stream().filter(line -> line.startsWith("soak")).forEach(line -> System.out.println("  "
            + line));
        return lines.stream().filter(line -> line.startsWith("soak")).map(line -> line.split("\t")).toList();
    }

    private JsonNode explainReload(String table) throws Exception {
        // With no other evidence, and no least size, the library reads every partition of the target.
        hive.sql("set ballast.sample.bytes=0; set ballast.history=false; set ballast.min.bytes=0;"
            + Sandbox.sortAlways());
        return explain("insert overwrite table " + table + " select id, k from " + skewed);
    }

    @Test
    void aHundredThousandDecisionsOnSixteenThreads() throws Exception {
        String table = twins(PLAIN, "insert into $t select id, k from " + skewed).assertBalanced(1.1).table();
        List<String[]> rounds = soak(explainReload(table).get("request_file").asText(), 16, 100_000);
        assertEquals(11, rounds.size());
        for (String[] round : rounds.subList(1, 11)) {
            assertTrue(round[3].startsWith("[advised target-partitions")
                && round[3].equals(rounds.get(1)[3]));
        }
        // A leak of 100 bytes a decision would show.
        assertTrue(Long.parseLong(rounds.get(10)[1]) - Long.parseLong(rounds.get(3)[1]) < 7000);
    }

    /** Of Ballast's classes, in the server's heap after a full collection. */
    private static long liveBytes() throws Exception {
        return server.jcmd("GC.class_histogram").stream().map(line -> line.trim().split("\\s+"))
            .filter(fields -> fields.length > 3 && fields[3].matches("ballast\\.(?!server).*"))
            .mapToLong(fields -> Long.parseLong(fields[2])).sum();
    }

    @Test
    void twoThousandSessionsShareOneLibrary() throws Exception {
        // It fails to compile, which is cheap, and its advice comes from the library.
        String create = "create table twice (k int) partitioned by (k int)";
        long before = Files.readAllLines(server.decisionsFile()).size();
        long early = 0;
        for (int i = 1; i <= 2000; i++) {
            try (Session session = server.connect()) {
                assertThrows(SQLException.class, () -> session.sql(create));
            }
            early = i == 200 ? liveBytes() : early;
        }
        assertEquals(2000, Files.readAllLines(server.decisionsFile()).stream().skip(before)
            .filter(line -> line.contains("repeated-partition-column")).count());
        assertTrue(early > 0 && liveBytes() < early + 2000 * 8, early + " then " + liveBytes());
        assertEquals(1, Files.readAllLines(Path.of("/proc/" + server.pid() + "/maps")).stream()
            .filter(line -> line.matches(".* r-xp .*libballast\\.so.*")).count());
    }

    @Test
    void aHundredThousandPartitionsAndOneMore() throws Exception {
        String table = create(PLAIN);
        server.populate(table, 0, 10);
        String request = explainReload(table).get("request_file").asText();
        server.populate(table, 10, 100_000);
        // Derby scans them all for each batch, and would take many minutes.
        hive.sql("set ballast.timeout.ms=2000");
        assertTrue(explainReload(table).get("reason").asText().contains("ballast.timeout.ms"));

        List<String[]> alone = soak(request, 1, 1);
        assertTrue(alone.get(1)[3].contains("target-partitions"));
        assertTrue(Long.parseLong(alone.get(1)[2]) - Long.parseLong(alone.get(0)[1]) < 100_000);

        server.populate(table, 100_000, 100_001);
        assertTrue(soak(request, 1, 1).get(1)[3].matches(".error.*too many partitions.*100000.*"));
        assertRefusedInLittleMemory("too many partitions", "table", "default." + table, "--metastore",
            server.metastoreUri());
    }

    /** Runs the command, which holds the library's code, in 200 MB of address space. */
    private static void assertRefusedInLittleMemory(String why, String... arguments) throws Exception {
        List<String> command = new ArrayList<>(List.of("prlimit", "--as=200000000", Sandbox.COMMAND));
        command.addAll(List.of(arguments));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String said = String.join(" ", process.inputReader().lines().toList());
        assertEquals(1, process.waitFor(), said);
        assertTrue(said.matches(".*" + why + ".*"), said);
    }

    @Test
    void aRequestPastALimitIsRefusedUnderACapOnMemory() throws Exception {
        Path file = Path.of(explainReload(create(PLAIN)).get("request_file").asText());
        JsonNode request = new ObjectMapper().readTree(file.toFile());
        ObjectNode insert = (ObjectNode) request.at("/plan/inserts/0");
        ArrayNode keys = (ArrayNode) request.get("tables").get(insert.get("table").asText()).get("keys");
        while (keys.size() <= 32) {
            keys.add(keys.get(0));
        }
        insert.put("dynamic_keys", keys.size());
        assertRefusedInLittleMemory("32", "replay", Files.writeString(file, request.toString()).toString());
        Files.writeString(file, "[" + "0,".repeat(17 << 20) + "0]");
        assertRefusedInLittleMemory("32 MB", "replay", file.toString());
    }

    @Test
    void cancellingAStatementEndsTheWait() throws Exception {
        String insert = "insert into " + create(PLAIN) + " select id, k from " + skewed;
        try (var statement = (HiveStatement) hive.statement();
             ServerSocket silent = new ServerSocket(0, 5, InetAddress.getLoopbackAddress())) {
            hive.sql("set ballast.timeout.ms=600000;" + Detour.to(silent.getLocalPort()));
            statement.executeAsync(insert);
            try (Socket waiting = silent.accept()) {
                assertTrue(waiting.getInputStream().read() >= 0);
                // Hive's rollback meets the silent metastore too, so this returns only once that is closed.
                ForkJoinPool.commonPool().submit(() -> {
                    statement.cancel();
                    return null;
                });
                for (int tries = 0; !Files.readString(server.decisionsFile()).contains("was cancelled");) {
                    assertTrue(tries++ < 600, "the hook still waits");
                    Thread.sleep(100);
                }
            }
        }
    }
}
