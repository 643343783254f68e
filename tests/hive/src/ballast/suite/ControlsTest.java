package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.hive.BallastHook;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What an admin changes while the server runs. Its metastore is embedded, and other hooks run too. */
@Tag("slow")
class ControlsTest extends OwnServerCase {
    private static final String OTHERS = "org.apache.hadoop.hive.ql.hooks.";

    @BeforeAll
    static void start() throws Exception {
        String ballast = BallastHook.class.getName() + "," + OTHERS;
        server = new Sandbox(Map.of("hive.metastore.uris", "", "hive.exec.pre.hooks",
            OTHERS + "UpdateInputAccessTimeHook$PreExec," + ballast + "PreExecutePrinter",
            "hive.exec.post.hooks", OTHERS + "LineageLogger," + ballast + "PostExecutePrinter",
            "hive.server2.metrics.enabled", "true", "hive.service.metrics.file.frequency", "200ms",
            "hive.service.metrics.file.location", "@HOME@/log/metrics.json")).start(Sandbox.QUICK);
    }

    @AfterEach
    void restoreSite() throws Exception {
        server.editSite(Map.of());
    }

    private String insert(String table) {
        return "insert overwrite table " + table + " select id, k from " + skewed;
    }

    private static long counter(String name) throws Exception {
        Path file = server.home().resolve("log/metrics.json");
        return new ObjectMapper().readTree(file.toFile()).at("/counters/" + name + "/count").asLong();
    }

    @Test
    void itRoutesBesideOtherHooksAndCountsInHivesMetrics() throws Exception {
        Twins twins = twins(PLAIN, insert("$t")).assertBalanced(1.1);
        hive.sql("set ballast.sample.bytes=0; set ballast.history=false");
        assertEquals("target-partitions", explain(insert(twins.table())).get("evidence").asText());
        for (String hook : List.of("PREHOOK", "POSTHOOK")) {
            assertTrue(server.hiveLog().contains(hook + ": Output: default@" + twins.table()), hook);
        }
        for (int tries = 0; counter("ballast_advised") == 0 && tries < 300; tries++) {
            Thread.sleep(100);
        }
        for (String name : List.of("applied", "advised", "hook_calls", "hook_micros")) {
            assertTrue(counter("ballast_" + name) > 0, name);
        }
    }

    @Test
    void theSwitchNeedsNoRestartAndNoUserOverridesIt() throws Exception {
        String table = create(PLAIN);
        hive.sql("set ballast.enabled=true; set system:ballast.enabled=true; set ballast.mode=apply");
        server.editSite(Map.of("ballast.enabled", " False\r\n"));
        Run off = hive.run(insert(table));
        assertEquals(List.of(), off.records());
        assertTrue(off.busiest(table) >= 0.8 * ROWS);
        Files.writeString(server.siteFile(), "<configuration><property>");
        assertEquals(List.of(), hive.run("explain " + insert(table)).records());
        server.editSite(Map.of());
        assertBalanced(hive.run(insert(table)), table, ROWS, 1.1);
    }

    @Test
    void theListsKeepItOut(@TempDir Path requests) throws Exception {
        String table = create(PLAIN);
        hive.sql("set ballast.tables.allow=*; set ballast.tables.deny=");
        for (Map<String, String> lists : List.of(Map.of("ballast.tables.allow", "sales.*"),
            Map.of("ballast.tables.deny", "DEFAULT." + table),
            Map.of("ballast.tables.deny", "*." + skewed))) {
            Map<String, String> site = new HashMap<>(lists);
            site.put("ballast.request.dir", requests.toString());
            server.editSite(site);
            assertEquals("excluded", cause(explain(insert(table))), lists::toString);
            assertEquals(List.of(), List.of(requests.toFile().list()));
        }
        server.editSite(Map.of("ballast.tables.allow", "default." + table, "ballast.request.dir",
            requests.toString()));
        assertTrue(rewrites(explain(insert(table))));
        assertTrue(requests.toFile().list().length > 0);
    }

    @Test
    void aTypoThatTheServerStartedWithIsMendedWithNoRestart() throws Exception {
        try (Sandbox typo = new Sandbox(Map.of())) {
            typo.editSite(Map.of("ballast.tables.deny", "sales", "ballast.tables.dney", "sales.*"));
            try (Session session = typo.start(Sandbox.QUICK).connect()) {
                session.sql(PLAIN.replace("$t", "t"));
                String insert = "explain insert into t values (1, 'a')";
                assertEquals("error", cause(session.run(insert).decision()));
                typo.editSite(Map.of("ballast.tables.deny", "sales.*"));
                JsonNode decision = session.run(insert).decision();
                assertEquals("small", cause(decision), decision::toString);
            }
        }
    }

    @Test
    void aJarThatWasReplacedUnderTheServerIsNotSentToTasks() throws Exception {
        Path jar = server.home().resolve("auxlib/ballast.jar");
        FileTime loaded = Files.getLastModifiedTime(jar);
        Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
        try {
            Twins twins = twins(PLAIN, insert("$t"));
            assertEquals("advised", twins.text("outcome"));
            assertTrue(twins.text("reason").contains("restart HiveServer2"), twins.text("reason"));
            assertArrayEquals(twins.off().writers(twins.offTable()), twins.on().writers(twins.table()));
        } finally {
            Files.setLastModifiedTime(jar, loaded);
        }
    }

    @Test
    void valuesAndStatementsCanBeKeptOutOfTheLog() throws Exception {
        hive.sql("set ballast.log.values=true");
        String table = create("create external table $t (id int) partitioned by (zone string, k string)");
        List<String> statements = List.of("select id, 'secret', k from " + skewed,
            "select id, k, k from " + skewed + " where v <> 'secret' distribute by rand()");
        for (boolean shown : List.of(true, false)) {
            server.editSite(Map.of("ballast.log.values", "" + shown));
            for (String select : statements) {
                Run run = hive.run("explain insert into " + table + " " + select);
                String said = run.decision() + " " + run.lines();
                assertEquals(shown, said.contains("secret"), said);
                assertEquals(shown, said.matches(".*[='\"]hot\\b(?!-).*"), said);
            }
        }
    }
}
