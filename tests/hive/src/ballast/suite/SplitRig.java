package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** A session that writes one table, {@code sp_t}, in each form of a split plan. */
final class SplitRig implements AutoCloseable {
    static final String THRESHOLD = "hive.optimize.sort.dynamic.partition.threshold";

    final Session hive = Sandbox.shared().connect();

    private String layout;

    SplitRig() throws Exception {
        hive.sql("SET ballast.min.bytes=0; SET ballast.history=false;"
            + "SET hive.stats.column.autogather=false");
    }

    /** Makes {@code sp_t} anew. {@code ddl} follows its name, and may go on with other statements. */
    void target(String ddl) throws SQLException {
        layout = ddl;
        hive.sql("DROP TABLE IF EXISTS sp_t; CREATE TABLE sp_t " + ddl);
    }

    /** Rows and folders. */
    List<String> contents() throws SQLException {
        return hive.sql("SELECT * FROM sp_t; SHOW PARTITIONS sp_t").stream().sorted().toList();
    }

    JsonNode plan(String statement) throws Exception {
        JsonNode decision = hive.run("EXPLAIN " + statement).decision();
        assertTrue(decision.at("/split/batches").size() >= 2, decision.toString());
        return decision.get("split");
    }

    void assertRefused(String statement, String reason) throws Exception {
        JsonNode decision = hive.run("EXPLAIN " + statement).decisions().get(0);
        assertFalse(decision.has("split"), decision.toString());
        assertTrue(decision.path("no_split").asText().contains(reason), decision.toString());
    }

    static List<String> batches(JsonNode plan) {
        List<String> batches = new ArrayList<>();
        plan.get("batches").forEach(batch -> batches.add(batch.asText()));
        return batches;
    }

    /** What the statements leave in a fresh target, with Ballast off. */
    List<String> stock(List<String> statements) throws Exception {
        target(layout);
        hive.sql("SET ballast.mode=off");
        for (String statement : statements) {
            Run run = hive.run(statement, row -> { });
            if (run.failure() != null) {
                throw new AssertionError(statement, run.failure());
            }
        }
        hive.sql("SET ballast.mode=apply");
        return contents();
    }

    /** Hive's sorted shuffle fails on the default partition's aliases, so it is no yardstick. */
    List<String> expected(String statement) throws Exception {
        String before = hive.sql("SET " + THRESHOLD).get(0);
        hive.sql("SET " + THRESHOLD + "=-1");
        List<String> expected = stock(List.of(statement));
        hive.sql(before.endsWith("=0") ? "RESET " + THRESHOLD : "SET " + before);
        return expected;
    }

    void assertBothForms(String statement, JsonNode plan) throws Exception {
        List<String> expected = assertMultiInsert(statement, plan);
        assertEquals(expected, stock(batches(plan)), batches(plan).toString());
    }

    /** Returns what both leave. */
    List<String> assertMultiInsert(String statement, JsonNode plan) throws Exception {
        List<String> expected = expected(statement);
        assertFalse(expected.isEmpty());
        String multiInsert = plan.get("multi_insert").asText();
        assertEquals(expected, stock(List.of(multiInsert)), multiInsert);
        return expected;
    }

    /** Runs it under ballast.split=apply, in a fresh target. */
    Run apply(String statement) throws Exception {
        target(layout);
        hive.sql("SET ballast.split=apply");
        Run run = hive.run(statement);
        hive.sql("SET ballast.split=suggest");
        return run;
    }

    static void assertApplied(Run run) {
        JsonNode plan = run.decisions().get(0).path("split");
        assertTrue(plan.path("applied").asBoolean(), run.decisions().toString());
        assertEquals(plan.get("ranges").size(), run.decisions().size());
        assertTrue(run.decisions().stream().allMatch(one -> HiveCase.outcome(one).equals("applied")));
        assertEquals(plan.get("ranges").size(), run.tasks().stream()
            .filter(task -> task.table().equals("default.sp_t")).map(task -> task.vertex()).distinct()
            .count());
        assertEquals(1, run.lines().size(), run.lines().toString());
    }

    @Override
    public void close() throws SQLException {
        hive.close();
    }
}
