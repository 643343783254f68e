package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Every type of key: planned on a few values, then run on values that the plan never saw. */
@Tag("slow")
class SplitKeysTest extends SplitCase {
    /** Values are text, apart by commas, and are cast to {@code from}. */
    private void check(String from, String to, String seen, String unseen) throws Exception {
        rig.hive.sql("DROP TABLE IF EXISTS sp_keys; CREATE TABLE sp_keys (id int, v " + from
            + ") STORED AS ORC");
        rig.target("(id int) PARTITIONED BY (k " + to + ")");
        load(from, seen, 0);
        String statement = "INSERT OVERWRITE TABLE sp_t SELECT id, v FROM sp_keys";
        JsonNode plan = rig.plan(statement);
        load(from, unseen + ",NULL", 100);
        rig.assertBothForms(statement, plan);
    }

    private void load(String type, String values, int first) throws Exception {
        List<String> rows = new ArrayList<>();
        for (String value : values.split(",", -1)) {
            rows.add((first + rows.size()) + ", " + (value.equals("NULL") ? "string(NULL)" : "'" + value
                + "'"));
        }
        rig.hive.run("INSERT INTO sp_keys SELECT id, CAST(v AS " + type + ") FROM (SELECT stack("
            + rows.size()
            + ", " + String.join(", ", rows) + ") AS (id, v)) given");
    }

    @Test
    void textCastToIntegers() throws Exception {
        check("string", "int", "9,10", "010,9.5,-3,abc,,99999999999,100");
    }

    @Test
    void integersThatOverflow() throws Exception {
        check("bigint", "int", "5,6", "4294967301,-4294967290,2147483648,-9223372036854775808");
    }

    @Test
    void floats() throws Exception {
        check("double", "float", "-1.5,0.0,0.1", "NaN,-0.0,Infinity,-Infinity,0.0999999999999,1e30,1e-30");
    }

    @Test
    void decimalsThatRound() throws Exception {
        rig.hive.sql("SET " + SplitRig.THRESHOLD + "=-1"); // stock Hive's sorted shuffle fails on these
        check("decimal(10,4)", "decimal(4,1)", "-2.5,10", "9.96,9.94,-2.54,12345,0");
    }

    @Test
    void paddedAndCutText() throws Exception {
        check("string", "char(3)", "a,abc", "abcd,abc ,ab,a ,b");
    }

    @Test
    void datesAndBooleans() throws Exception {
        check("string", "date", "1999-12-31,2020-02-29", "2020-02-29 10:00:00,1400-01-01,9999-12-31,soon");
        check("int", "boolean", "0,1", "7");
    }

    @Test
    void timestamps() throws Exception {
        check("timestamp", "timestamp", "2020-01-01 00:00:00,2020-01-01 00:00:01.5",
            "2020-01-01 00:00:01,2020-01-01 00:00:00.999,1969-01-01 00:00:00");
    }

    @Test
    void aDefaultPartitionThatIsNamedAsAValue() throws Exception {
        rig.hive.sql("SET hive.exec.default.partition.name=7");
        check("int", "int", "1,5", "7,8");
    }

    @Test
    void severalKeysOfABucketedTable() throws Exception {
        rig.hive.sql("""
            CREATE TABLE sp_pairs (id int, a string, b int) STORED AS ORC;
            INSERT INTO sp_pairs VALUES (1, NULL, 4), (2, NULL, 8), (3, 'x', NULL), (4, 'x', 2)""");
        rig.target("(id int) PARTITIONED BY (s string, a string, b int) CLUSTERED BY (id) INTO 2 BUCKETS");
        String statement = "INSERT OVERWRITE TABLE sp_t PARTITION (s='it\\'s', a, b) SELECT * FROM sp_pairs";
        JsonNode plan = rig.plan(statement);
        assertEquals(4, plan.get("ranges").size());
        rig.hive.sql("""
            INSERT INTO sp_pairs SELECT 10 * a.pos + b.pos + 10, a.val, b.val
            FROM (SELECT posexplode(array(NULL, '', '__HIVE_DEFAULT_PARTITION__', 'A', 'x', 'y'))) a,
              (SELECT posexplode(array(NULL, 1, 8))) b""");
        rig.hive.sql("SET " + SplitRig.THRESHOLD + "=1");
        rig.assertBothForms(statement, plan);
    }

    @Test
    void eachBatchFitsTheLimitsThatTheWholeDoesNot() throws Exception {
        rig.hive.sql("""
            CREATE TABLE sp_many STORED AS ORC AS SELECT pos AS id, IF(pos < 90, 0, pos) AS k
              FROM (SELECT posexplode(split(space(98), ' '))) numbers;
            SET hive.exec.max.dynamic.partitions=4""");
        rig.target("(id int) PARTITIONED BY (k int)");
        String statement = "INSERT INTO sp_t PARTITION (k) SELECT * FROM sp_many";
        JsonNode plan = rig.plan(statement);
        assertTrue(plan.get("fits_limits").asBoolean());
        assertEquals("k=0", plan.at("/ranges/0/last").asText());
        assertEquals(99 + 10, rig.stock(SplitRig.batches(plan)).size());
        assertTrue(rig.hive.run(statement, row -> { }).failure().getMessage().contains("dynamic partitions"));
    }
}
