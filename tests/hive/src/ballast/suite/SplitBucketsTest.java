package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * A range's condition that computes a text spoils the bucket numbers of Hive's vectorized sorted shuffle.
 * The keys here look like bucket numbers, so that Hive gives no error for it.
 */
class SplitBucketsTest extends SplitCase {
    private static final String BUCKETS =
        "(id int, x int) PARTITIONED BY (k string) CLUSTERED BY (id) INTO 4 BUCKETS STORED AS ORC";
    private static final String COPY = INSERT + "SELECT * FROM sp_digits WHERE id % 2 = 0";

    @BeforeAll
    static void load() throws Exception {
        try (SplitRig setUp = new SplitRig()) {
            setUp.hive.sql("""
                CREATE TABLE sp_flat STORED AS ORC AS SELECT pos id, 0 x, string(pos div 10 % 20) k
                  FROM (SELECT posexplode(split(space(1999), ' '))) numbers;
                CREATE EXTERNAL TABLE sp_digits (id int, x int) PARTITIONED BY (k string) STORED AS ORC;
                INSERT INTO sp_digits SELECT * FROM sp_flat""");
        }
    }

    @BeforeEach
    void sortAlways() throws Exception {
        rig.hive.sql("SET " + SplitRig.THRESHOLD + "=1");
        rig.target(BUCKETS);
    }

    /** Each row, with its partition and its bucket's file. */
    private List<String> placed() throws Exception {
        return rig.hive.sql("SELECT id, regexp_extract(INPUT__FILE__NAME, 'sp_t/(.*)_', 1) FROM sp_t")
            .stream().sorted().toList();
    }

    private List<String> placed(List<String> statements) throws Exception {
        rig.stock(statements);
        rig.hive.sql("RESET hive.vectorized.reuse.scratch.columns");
        return placed();
    }

    @Test
    void batchesBeginWithTheSettingThatKeepsRowsInTheirBuckets() throws Exception {
        JsonNode plan = rig.plan(COPY);
        assertFalse(plan.has("multi_insert"));
        assertTrue(plan.get("no_multi_insert").asText().contains("ballast.split=apply"));
        List<String> batches = SplitRig.batches(plan);
        List<String> expected = placed(List.of(COPY));
        assertEquals(expected, placed(batches));
        assertNotEquals(expected, placed(batches.subList(1, batches.size())));
    }

    @Tag("slow")
    @ParameterizedTest
    @ValueSource(strings = {"k", "if(id % 7 = 0, NULL, lower(k))", "id div 1000"})
    void soDoThoseOfASourceWithoutPartitionsWhereTheKeyIsComputed(String key) throws Exception {
        String statement = INSERT + "SELECT id, x, " + key + " FROM sp_flat";
        JsonNode plan = rig.plan(statement);
        assertEquals(key.equals("k"), plan.has("multi_insert"));
        rig.expected(statement);
        List<String> expected = placed();
        assertEquals(expected, placed(SplitRig.batches(plan)));
        if (plan.has("multi_insert")) {
            assertEquals(expected, placed(List.of(plan.get("multi_insert").asText())));
        }
    }

    @Tag("slow")
    @Test
    void aTextInAnotherColumnNeedsItToo() throws Exception {
        rig.hive.sql("CREATE TABLE sp_names STORED AS ORC AS SELECT id, if(id % 3 = 0, NULL, 'n') name, k "
            + "FROM sp_flat");
        rig.target(BUCKETS.replace("x int", "name string"));
        String statement = INSERT + "SELECT id, upper(trim(name)), k FROM sp_names";
        JsonNode plan = rig.plan(statement);
        assertFalse(plan.has("multi_insert"));
        rig.expected(statement);
        List<String> expected = placed();
        assertEquals(expected, placed(SplitRig.batches(plan)));
    }

    @Tag("slow")
    @Test
    void anAppliedPlanSetsItForItsOwnStatement() throws Exception {
        List<String> expected = placed(List.of(COPY));
        // These two moves mend the bucket numbers themselves.
        rig.hive.sql("SET ballast.moves.off=route,blocks; SET ballast.file.cost.bytes=0;"
            + "SET ballast.slots=8");
        SplitRig.assertApplied(rig.apply(COPY));
        assertEquals(expected, placed());
        assertEquals(List.of("hive.vectorized.reuse.scratch.columns=true"),
            rig.hive.sql("SET hive.vectorized.reuse.scratch.columns"));
    }

    @Tag("slow")
    @Test
    void anUpdateInBatches() throws Exception {
        rig.target(BUCKETS + " TBLPROPERTIES ('transactional'='true');"
            + "INSERT INTO sp_t SELECT id, x, concat('a', k) FROM sp_flat");
        JsonNode plan = rig.plan("UPDATE sp_t SET x = x + 1 WHERE id % 2 = 0");
        rig.hive.sql("SET ballast.mode=off");
        for (String batch : SplitRig.batches(plan)) {
            rig.hive.sql(batch);
        }
        assertEquals(List.of("2000\t1000\t0"),
            rig.hive.sql("SELECT count(*), sum(x), sum(x * (id % 2)) FROM sp_t"));
    }
}
