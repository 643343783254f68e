package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Split plans on real Hive: one case of each promise. SplitKeysTest and SplitShapesTest go wider. */
class SplitTest extends SplitCase {
    private static final String PLAIN = "(id int) PARTITIONED BY (k string)";

    @BeforeAll
    static void load() throws Exception {
        try (SplitRig setUp = new SplitRig()) {
            setUp.hive.sql("""
                CREATE TABLE sp_days (id int) PARTITIONED BY (day string) STORED AS ORC;
                INSERT INTO sp_days VALUES (1, 'b'), (2, 'b'), (3, 'd'), (4, 'd'), (5, 'f'), (6, 'f')""");
        }
    }

    @Test
    void bothFormsKeepKeysThatTheStatisticsNeverSaw() throws Exception {
        rig.hive.sql("""
            CREATE TABLE sp_text (id int, k string) STORED AS ORC;
            INSERT INTO sp_text VALUES (1, 'B'), (2, 'it\\'s; \\\\ -- "$"'), (3, '\\u00e9t\\u00e9')""");
        rig.target(PLAIN);
        String statement = "with c as (select * from sp_text) -- all; of it\r\n"
            + "Insert /* into */ Overwrite table `sp_t` partition (K)\r\nselect * from c -- done";
        JsonNode plan = rig.plan(statement);
        assertEquals(3, plan.get("ranges").size());
        assertTrue(plan.get("note").asText().contains("not atomic"));
        rig.hive.sql("""
            INSERT INTO sp_text VALUES (4, NULL), (5, ''), (6, '__HIVE_DEFAULT_PARTITION__'), (7, 'A'),
              (8, 'a'), (9, 'it'), (10, '\\u4e2d'), (11, '~'), (12, '\\ud83d\\ude00')""");
        rig.assertBothForms(statement, plan);
    }

    @Test
    void batchesPruneTheSource() throws Exception {
        rig.target(PLAIN);
        for (String batch : SplitRig.batches(rig.plan(INSERT + "SELECT id, upper(day) FROM sp_days"))) {
            String read = rig.hive.sql("EXPLAIN DEPENDENCY " + batch).get(0);
            assertEquals(1, read.split("sp_days@day=").length - 1, batch + read);
        }
    }

    @Test
    void batchesKeepTheSourcesDefaultPartition() throws Exception {
        rig.hive.sql("""
            CREATE TABLE sp_dated (id int) PARTITIONED BY (day string, hour string);
            INSERT INTO sp_dated VALUES (1, '2020-01-05', '1'), (2, '2020-02-05', '1')""");
        rig.target(PLAIN);
        String statement = INSERT + "SELECT id, substr(day, 1, 7) FROM sp_dated";
        JsonNode plan = rig.plan(statement);
        rig.assertRefused(INSERT + "SELECT id, concat(day, hour) FROM sp_dated", "default partition");
        rig.hive.sql("INSERT INTO sp_dated VALUES (3, NULL, '1'), (4, 'unknown', '1')");
        rig.assertBothForms(statement, plan);
        rig.assertRefused(INSERT + "SELECT id, concat(day, hour) FROM sp_dated", "default partition");
    }

    @Test
    void unsafeStatementsGetTheReason() throws Exception {
        rig.target(PLAIN + "; INSERT INTO sp_t VALUES (1, 'a'), (2, 'b')");
        rig.hive.sql("CREATE VIEW sp_now AS SELECT year(current_date) AS id, day FROM sp_days");
        rig.assertRefused(INSERT + "SELECT id + 1, k FROM sp_t", "its own target");
        rig.assertRefused(INSERT + "SELECT id, day FROM sp_days LIMIT 3000", "LIMIT");
        rig.assertRefused(INSERT + "SELECT id, day FROM sp_days WHERE rand() < 0.9", "rand()");
        rig.assertRefused(INSERT + "SELECT unix_timestamp(), day FROM sp_days", "clock");
        rig.assertRefused(INSERT + "SELECT * FROM sp_now", "clock");
        rig.target("(id int, at0 timestamp DEFAULT current_timestamp()) PARTITIONED BY (k string) "
            + "CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true')");
        rig.assertRefused("INSERT INTO sp_t (id, k) SELECT id, day FROM sp_days", "DEFAULT");
        rig.target(PLAIN);
        rig.hive.sql("SET hive.error.on.empty.partition=true");
        rig.assertRefused(INSERT + "SELECT id, day FROM sp_days", "a range may be empty");
    }

    @Test
    void theMultiInsertKeepsThePlannerWhereThatMayMatter() throws Exception {
        rig.target(PLAIN);
        assertTrue(rig.plan(INSERT + "SELECT d.id, upper(day) FROM (SELECT * FROM sp_days) d")
            .get("multi_insert").asText().contains("DISTRIBUTE BY"));
        String statement = INSERT + "SELECT id, day FROM sp_days WHERE day NOT IN (1, 7) OR id < 4";
        JsonNode plan = rig.plan(statement);
        assertFalse(plan.get("multi_insert").asText().contains("DISTRIBUTE BY"));
        rig.assertMultiInsert(statement, plan);
    }

    @Test
    void theSettingsSayWhetherAPlanIsLogged() throws Exception {
        rig.target(PLAIN);
        String statement = INSERT + "SELECT id, day FROM sp_days";
        rig.hive.sql("SET ballast.mode=advise; SET ballast.split=apply; SET ballast.slots=8;"
            + "SET ballast.file.cost.bytes=0");
        Run advised = rig.hive.run(statement);
        assertTrue(advised.decision().at("/split/not_applied").asText().contains("advice"));
        assertTrue(List.of("routing", "split", "neither")
            .contains(advised.decision().at("/split/better").asText()));
        for (String settings : List.of("SET ballast.split=off",
            "SET ballast.split=suggest; SET ballast.min.bytes=1GB")) {
            rig.hive.sql(settings);
            JsonNode decision = rig.hive.run("EXPLAIN " + statement).decision();
            assertFalse(decision.has("split") || decision.has("no_split"), decision.toString());
        }
    }

    @Test
    void appliesTheMultiInsertToAnAcidTable() throws Exception {
        rig.target(PLAIN + " STORED AS ORC TBLPROPERTIES ('transactional'='true')");
        rig.assertRefused(INSERT + "SELECT id, day FROM sp_days", "ACID table without buckets");
        rig.target(PLAIN
            + " CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true');"
            + "INSERT INTO sp_t VALUES (100, 'b'), (101, 'kept')");
        rig.hive.sql("SET hive.stats.column.autogather=true; SET ballast.file.cost.bytes=0; SET "
            + "ballast.slots=8");
        String statement = INSERT + "SELECT id, day FROM sp_days";
        SplitRig.assertApplied(rig.apply(statement));
        assertEquals(List.of("1\tb", "101\tkept", "2\tb", "3\td", "4\td", "5\tf", "6\tf",
            "k=b", "k=d", "k=f", "k=kept"), rig.contents());
        assertEquals(List.of("7\t1\t101"), rig.hive.sql("SELECT count(*), min(id), max(id) FROM sp_t"));
        assertEquals(List.of("2", "4", "6"), columnMaxima());
    }

    private List<String> columnMaxima() throws Exception {
        return rig.hive.sql("DESCRIBE FORMATTED sp_t PARTITION (k='b') id; DESCRIBE FORMATTED sp_t PARTITION "
            + "(k='d') id; DESCRIBE FORMATTED sp_t PARTITION (k='f') id").stream()
            .filter(line -> line.startsWith("max\t") || line.startsWith("max "))
            .map(line -> line.split("\t")[1].trim()).toList();
    }

    @Test
    void anAppliedInsertIntoMergesEachRangesColumnStatistics() throws Exception {
        rig.hive.sql("SET hive.stats.column.autogather=true; SET ballast.file.cost.bytes=0;"
            + "SET ballast.slots=8");
        rig.target(PLAIN + "; INSERT INTO sp_t VALUES (100, 'b'), (-1, 'd'), (101, 'f')");
        SplitRig.assertApplied(rig.apply("INSERT INTO sp_t SELECT id, day FROM sp_days"));
        assertEquals(List.of("100", "4", "101"), columnMaxima());
    }

    @Test
    void aSuggestedMultiInsertLeavesNoWrongStatistic() throws Exception {
        rig.hive.sql("SET hive.stats.column.autogather=true");
        rig.target(PLAIN + "; INSERT INTO sp_t VALUES (0, 'b'), (0, 'd'), (0, 'f')");
        rig.hive.run(rig.plan("INSERT INTO sp_t SELECT id, day FROM sp_days").get("multi_insert").asText());
        String maxima = "SELECT max(id) FROM sp_t WHERE k = 'b'; SELECT max(id) FROM sp_t WHERE k = 'd';"
            + "SELECT max(id) FROM sp_t WHERE k = 'f'; SELECT count(*) FROM sp_t";
        assertEquals(List.of("2", "4", "6", "9"), rig.hive.sql(maxima));
        // A later load must not build on what the multi-insert left stale.
        rig.hive.sql("INSERT INTO sp_t VALUES (1, 'b'), (1, 'd'), (1, 'f')");
        assertEquals(List.of("2", "4", "6", "12"), rig.hive.sql(maxima));
    }

    @Test
    void brokenBytesThatShareAFolderShareARange() throws Exception {
        rig.hive.sql("""
            CREATE TABLE sp_bytes (id int, s binary) STORED AS ORC;
            INSERT INTO sp_bytes VALUES (1, unhex('80')), (2, unhex('FF')), (3, unhex('C3A9')),
              (4, unhex('61'))""");
        rig.target(PLAIN);
        String statement = INSERT + "SELECT id, cast(s AS string) FROM sp_bytes";
        rig.assertBothForms(statement, rig.plan(statement));
    }

    @Test
    void aDeleteGetsBatchesAndRunsAsWritten() throws Exception {
        rig.target("(id int) PARTITIONED BY (k int) STORED AS ORC TBLPROPERTIES ('transactional'='true');"
            + "INSERT INTO sp_t VALUES (1, 9), (2, 9), (3, 10), (4, 10)");
        rig.hive.sql("SET ballast.split=apply");
        Run run = rig.hive.run("delete from sp_t where id = 1 or id > 3 -- old");
        assertEquals("advised", HiveCase.outcome(run.decision()));
        JsonNode plan = run.decision().get("split");
        assertFalse(plan.has("multi_insert"));
        assertEquals(2, plan.get("batches").size());
        assertEquals(List.of("2\t9", "3\t10", "k=10", "k=9"), rig.contents());

        rig.hive.sql("INSERT INTO sp_t VALUES (1, 9), (1, 10), (1, NULL), (5, -4), (6, 77), (2, 77)");
        for (String batch : SplitRig.batches(plan)) {
            rig.hive.run(batch);
        }
        assertEquals(List.of("2\t77", "2\t9", "3\t10"),
            rig.hive.sql("SELECT * FROM sp_t").stream().sorted().toList());
    }
}
