package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Hive's limits are raised for one statement, under the ceiling, with Ballast's default settings. */
class LimitsTest extends HiveCase {
    private static final String TOTAL = "hive.exec.max.dynamic.partitions";
    private static final String PER_NODE = TOTAL + ".pernode";

    private String table;

    @BeforeEach
    void useDefaults() throws Exception {
        hive.sql("set ballast.min.bytes=; set hive.stats.column.autogather=false");
        planOneReducer();
        table = create("create external table $t (id int) partitioned by (k int)");
    }

    private String insert(int keys, boolean analyzed) throws Exception {
        String source = source("id int, k int", 3 * keys, i -> i + "\t" + i % keys * 3);
        if (analyzed) {
            hive.sql("analyze table " + source + " compute statistics for columns");
        }
        return "insert into " + table + " select * from " + source;
    }

    private static void assertFails(Run run, String why) {
        assertTrue(run.failure() != null && run.failure().getMessage().contains(why), run::toString);
    }

    @Test
    void aSmallStatementPassesThePerNodeLimitOnce() throws Exception {
        String insert = insert(105, true);
        Run run = hive.run(insert);
        assertEquals("declined small", outcome(run.decision()) + " " + cause(run.decision()));
        int raised = run.decision().get("limits").get(PER_NODE).asInt();
        assertTrue(raised >= 105 && raised < 130 && !run.decision().has("sample"), run.decision()::toString);
        assertEquals(105, hive.sql("show partitions " + table).size());
        hive.sql("set ballast.mode=advise");
        Run advised = hive.run(insert, row -> { });
        assertFails(advised, "20004");
        assertTrue(advised.decision().get("limits_needed").has(PER_NODE));
    }

    @Tag("slow")
    @Test
    void theTotalLimitIsRaisedWithIt() throws Exception {
        assertTrue(hive.run(insert(1010, false)).decision().get("limits").has(TOTAL));
        assertEquals(1010, hive.sql("show partitions " + table).size());
        assertEquals(List.of(TOTAL + "=1000"), hive.sql("set " + TOTAL));
    }

    @Test
    void aSampledCountIsRaisedUpToTheCeilingWhichNoUserCanRaise() throws Exception {
        hive.sql("set ballast.sample.bytes=20kb; set ballast.max.partitions=50000");
        String insert = "insert into " + table + " select id, id % 1400 from " + skewed;
        assertEquals(2000, explain(insert).get("limits_needed").get(TOTAL).asInt());
        hive.sql("set ballast.max.partitions=1500");
        assertEquals(1500, explain(insert).get("limits_needed").get(TOTAL).asInt());
    }

    @Test
    void aRunawayKeyIsNamedAndStillFails() throws Exception {
        for (boolean analyzed : List.of(false, true)) {
            Run run = hive.run(insert(2600, analyzed), row -> { });
            assertFails(run, "20004");
            assertEquals("runaway", cause(run.decision()));
            assertTrue(run.lines().get(0).matches(".*the key k has (about )?2,[56]\\d\\d values.*"),
                run::toString);
            assertFalse(run.decision().has("limits"));
        }
    }

    @Test
    void aKeyFromRowNumberIsLeftToFail() throws Exception {
        Run run = hive.run("insert into " + table + " select id, row_number() over (order by id) from "
            + skewed,
            row -> { });
        assertFails(run, "20004");
        assertFalse(run.decision().has("limits"));
        assertTrue(run.decision().get("reason").asText().contains("k cannot be computed"),
            run.decision()::toString);
    }

    @Test
    void aLoadWhoseKeysCannotBeForeseenFailsOnceAndIsToldTheLimit() throws Exception {
        String insert = "insert into " + table
            + " select 1, n from (select posexplode(split(space(119), ' ')) as (n, blank)) s";
        Run first = hive.run(insert, row -> { });
        assertFails(first, "20004");
        assertTrue(first.lines().toString().contains("allows (100). If that is meant, run SET " + PER_NODE),
            first.lines()::toString);
        for (int night = 0; night < 2; night++) {
            assertEquals(2000, hive.run(insert).decision().at("/limits").path(TOTAL).asInt());
        }
        assertEquals(List.of("240"), hive.sql("select count(id) from " + table));

        hive.sql("set ballast.max.partitions=110");
        Run capped = hive.run(insert, row -> { });
        assertFails(capped, "20004");
        assertTrue(capped.lines().toString().contains("ballast.max.partitions (110)"),
            capped.lines()::toString);
    }

    @Test
    void aLimitThatTheSessionSetStays() throws Exception {
        String insert = insert(105, false);
        for (int limit : new int[] {10, 100, 102}) {
            hive.sql("set " + PER_NODE + "=" + limit + "; set " + TOTAL + "=" + limit);
            JsonNode decision = explain(insert);
            assertFalse(decision.has("limits_needed"), decision::toString);
        }
    }

    @Test
    void aChangedLoadOfTenPartitionsHasNoneRaised() throws Exception {
        hive.sql("set ballast.min.bytes=1KB; set ballast.sample.bytes=50kb");
        JsonNode decision = explain("insert into " + table + " select id, n from " + skewed);
        assertTrue(rewrites(decision), decision::toString);
        assertFalse(decision.has("limits_needed"), decision::toString);
    }
}
