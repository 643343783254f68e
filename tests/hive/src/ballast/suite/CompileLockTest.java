package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.Hog;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.apache.hive.jdbc.HiveStatement;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Trial compilations keep to Ballast's time and the admin's limits, and their waiting is nobody else's. */
@Timeout(value = 5, unit = TimeUnit.MINUTES)
class CompileLockTest extends HiveCase {
    private static final String HOG = "set hive.semantic.analyzer.hook=" + Hog.class.getName();
    private static final String IMPATIENT = "set hive.server2.compile.lock.timeout=1s";
    private static final String TIMED_OUT = "acquire compile lock timed out";
    private static final String GIVEN_UP = "a trial compilation did not answer within ballast.timeout.ms";

    private String table;
    private String insert;

    @BeforeEach
    void createTarget() throws Exception {
        table = create(PLAIN);
        insert = "insert into " + table + " partition (k) select id, k from " + skewed + " distribute by k";
        hive.sql("set ballast.timeout.ms=600000;" + Hold.TRIALS);
    }

    @Tag("twins")
    @Test
    void anotherSessionCompilesWhileTheAnalyzerHookWaits() throws Exception {
        try (Session other = sandbox.connect(); Hold hold = new Hold(sandbox, "hold")) {
            Future<JsonNode> decision = hold.start(() -> explain(insert));
            assertEquals(List.of("1"), other.sql("select 1"));
            hold.release();
            assertEquals("distributed", decision.get().path("reshaped").asText());
        }
    }

    @Tag("twins")
    @Tag("slow")
    @Test
    void theStatementGoesOnWithoutATrialThatOverruns() throws Exception {
        explain(insert); // loads the classes
        hive.sql("set ballast.timeout.ms=10000");
        try (Hold hold = new Hold(sandbox, "hold"); Session other = sandbox.connect()) {
            JsonNode decision = hold.start(() -> hive.run(insert)).get().decision();
            assertTrue(decision.toString().contains(GIVEN_UP), decision::toString);
            assertEquals(List.of("" + ROWS), other.sql("select count(id) from " + table));

            // It still counts as the one trial that may run.
            other.sql("set ballast.timeout.ms=4000; set ballast.min.bytes=0; set ballast.history=false;"
                + "set hive.exec.dynamic.partition.mode=nonstrict");
            JsonNode second = other.run("explain " + insert).decision();
            assertTrue(second.toString().contains(GIVEN_UP), second::toString);
        }
        hive.sql("set ballast.timeout.ms=600000; set ballast.history=false"); // which would spare the trial
        assertEquals("distributed", explain(insert).path("reshaped").asText());
    }

    @Tag("twins")
    @Test
    void theLockIsTakenBackWithHivesTimeout() throws Exception {
        try (Session other = sandbox.connect(); Hold hold = new Hold(sandbox, "hold");
             Hold hog = new Hold(sandbox, "hog")) {
            hive.sql(IMPATIENT);
            other.sql(HOG);
            Future<Run> run = hold.start(() -> hive.run(insert, row -> { }));
            Future<List<String>> hogging = hog.start(() -> other.sql("select 1"));
            hold.release();
            SQLException failure = run.get().failure();
            assertNotNull(failure);
            // Hive 3 reports only that it could not unlock.
            assertTrue((Sandbox.isHive3() ? sandbox.hiveLog() : failure.getMessage()).contains(TIMED_OUT),
                failure::toString);
            hog.release();
            assertEquals(List.of("1"), hogging.get());
        }
        assertEquals("distributed", hive.run(insert).decision().path("reshaped").asText());
        assertEquals(List.of("" + ROWS), hive.sql("select count(id) from " + table));
    }

    @Tag("twins")
    @Test
    void aCancelledStatementStopsWaitingForTheLock() throws Exception {
        hive.sql("set hive.server2.async.exec.async.compile=true");
        try (Session other = sandbox.connect(); HiveStatement statement = (HiveStatement) hive.statement();
             Hold hold = new Hold(sandbox, "hold"); Hold hog = new Hold(sandbox, "hog")) {
            other.sql(HOG);
            hold.start(() -> statement.execute(insert));
            Future<List<String>> hogging = hog.start(() -> other.sql("select 1"));
            hold.release();
            awaitQueueing(true);
            statement.cancel();
            awaitQueueing(false);
            hog.release();
            assertEquals(List.of("1"), hogging.get());
        }
        assertEquals(List.of(), hive.sql("show partitions " + table));
    }

    private void awaitQueueing(boolean wanted) throws Exception {
        while (sandbox.jcmd("Thread.print").toString().contains("hook.CompileLock.acquire") != wanted) {
            Thread.sleep(100);
        }
    }

    @Tag("slow")
    @Test
    void aTrialCountsAgainstTheLimitOnParallelCompilations() throws Exception {
        assumeFalse(Sandbox.isHive3(), "it has no such limit");
        try (Sandbox limited = new Sandbox(Map.of("hive.driver.parallel.compilation", "true",
            "hive.driver.parallel.compilation.global.limit", "1")).start(Sandbox.QUICK);
             Session loading = limited.connect(); Session other = limited.connect();
             Hold hold = new Hold(limited, "hold")) {
            loading.sql("create external table s (id int, k string);" + PLAIN.replace("$t", "t")
                + "; set ballast.min.bytes=0; set ballast.timeout.ms=600000;" + Hold.TRIALS);
            other.sql(IMPATIENT);
            Future<Run> run = hold.start(() -> loading.run("explain insert into t select * from s"));
            String refusal = assertThrows(SQLException.class, () -> other.sql("select 1")).getMessage();
            assertTrue(refusal.contains(TIMED_OUT), refusal);
            hold.release();
            run.get();
            assertEquals(List.of("1"), other.sql("select 1"));

            // No permit was made on the way.
            loading.sql(HOG);
            try (Hold hog = new Hold(limited, "hog")) {
                hog.start(() -> loading.sql("select 1"));
                assertThrows(SQLException.class, () -> other.sql("select 1"));
            }
        }
    }
}
