package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** What is suggested or applied runs within Hive's and Tez's limits, as they are by default. */
class SplitLimitsTest extends SplitCase {
    private static final String PLAIN = "(id int) PARTITIONED BY (k int)";
    private static final String STATEMENT = INSERT + "SELECT * FROM sp_wide";

    @BeforeAll
    static void load() throws Exception {
        try (SplitRig setUp = new SplitRig()) {
            setUp.hive.sql("""
                CREATE TABLE sp_wide (id int) PARTITIONED BY (k int) STORED AS ORC;
                INSERT INTO sp_wide SELECT pos, IF(pos < 66, pos % 22, 11)
                  FROM (SELECT posexplode(split(space(79), ' '))) numbers""");
        }
    }

    @Tag("slow")
    @Test
    void aSortedMultiInsertWithStatisticsHasFewEnoughCounters() throws Exception {
        rig.hive.sql("SET hive.stats.column.autogather=true; SET ballast.file.cost.bytes=0");
        rig.target(PLAIN);
        rig.hive.sql("SET " + SplitRig.THRESHOLD + "=1");
        JsonNode plan = rig.plan(STATEMENT);
        List<String> expected = rig.assertMultiInsert(STATEMENT, plan);
        SplitRig.assertApplied(rig.apply(STATEMENT));
        assertEquals(expected, rig.contents());

        // Hive would still run this with the server's limit.
        rig.hive.sql("SET tez.counters.max=2000");
        assertEquals(plan.get("ranges"), rig.plan(STATEMENT).get("ranges"));
        rig.hive.sql("SET tez.counters.max=50");
        assertFalse(rig.plan(STATEMENT).has("multi_insert"));
    }

    @Test
    void soHasOneThatFollowsAUnion() throws Exception {
        rig.hive.sql("SET hive.stats.column.autogather=true");
        rig.target("(id int) PARTITIONED BY (k int) CLUSTERED BY (id) INTO 2 BUCKETS");
        String statement = STATEMENT + " UNION ALL SELECT id + 100, k FROM sp_wide WHERE id > 3";
        rig.assertMultiInsert(statement, rig.plan(statement));
    }

    @Tag("slow")
    @Test
    void theBranchesTogetherAreHeldToTheLimitOnPartitions() throws Exception {
        // The statistics know of 2 keys. The file that is slipped in has 6: 3 for each range.
        rig.hive.sql("""
            CREATE EXTERNAL TABLE sp_stale (id int, k int); SET hive.stats.column.autogather=true;
            INSERT INTO sp_stale VALUES (1, 10), (2, 10), (3, 20), (4, 20)""");
        String folder = rig.hive.sql("SELECT regexp_extract(INPUT__FILE__NAME, '(.*)/', 1) FROM sp_stale")
            .get(0);
        rig.hive.sql("CREATE EXTERNAL TABLE sp_behind (id int, k int) LOCATION '" + folder + "';"
            + "INSERT INTO sp_behind VALUES (5, 8), (6, 9), (7, 21), (8, 22); SET ballast.sample.bytes=0;"
            + "SET ballast.file.cost.bytes=0; SET ballast.split=apply; SET " + SplitRig.THRESHOLD + "=1");
        for (String kind : List.of("",
            " CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC TBLPROPERTIES ('transactional'='true')",
            " TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only')")) {
            rig.hive.sql("SET hive.exec.max.dynamic.partitions=6; SET ballast.split=off");
            rig.target(PLAIN + kind + "; INSERT INTO sp_t VALUES (0, 10), (0, 20)");
            List<String> before = rig.contents();
            rig.hive.sql("SET hive.exec.max.dynamic.partitions=5; SET ballast.split=apply");
            Run run = rig.hive.run(INSERT + "SELECT * FROM sp_stale", row -> { });
            assertTrue(run.decisions().get(0).at("/split/applied").asBoolean(), run.decisions().toString());
            assertTrue(String.valueOf(run.failure()).contains("6 dynamic partitions"), kind + run.failure());
            assertEquals(before, rig.contents());

            rig.hive.sql("SET hive.exec.max.dynamic.partitions=6");
            SplitRig.assertApplied(rig.hive.run(INSERT + "SELECT * FROM sp_stale"));
            assertEquals(8 + 6, rig.contents().size());
        }
    }
}
