package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The ways to write an insert, and the kinds of table that a split plan can be applied to. */
@Tag("slow")
class SplitShapesTest extends SplitCase {
    private static final String PLAIN = "(id int, note string) PARTITIONED BY (k string)";
    private static final String BUCKETED = PLAIN + " CLUSTERED BY (id) SORTED BY (id) INTO 2 BUCKETS";

    @BeforeAll
    static void load() throws Exception {
        try (SplitRig setUp = new SplitRig()) {
            setUp.hive.sql("""
                CREATE TABLE sp_src (id int, note string) PARTITIONED BY (day string) STORED AS ORC;
                INSERT INTO sp_src VALUES (2, 'x', 'a'), (1, '', 'a'), (3, NULL, 'a'), (5, 'y', 'b'),
                  (6, '__HIVE_DEFAULT_PARTITION__', 'b'), (4, 'x', 'b');
                CREATE TABLE sp_dim (id int, `the name` string);
                INSERT INTO sp_dim VALUES (1, 'one'), (4, 'four')""");
        }
    }

    @BeforeEach
    void createTarget() throws Exception {
        rig.target(PLAIN);
    }

    private JsonNode check(String statement) throws Exception {
        JsonNode plan = rig.plan(statement);
        rig.assertBothForms(statement, plan);
        return plan;
    }

    @Test
    void fromFirstWithAColumnList() throws Exception {
        check("FROM sp_src s INSERT INTO sp_t (k, id) SELECT s.day, (id + 1) * 2 WHERE id > 1");
    }

    @Test
    void duplicateNamesAHintAndAJoin() throws Exception {
        JsonNode plan = check("WITH d (n, label) AS (SELECT * FROM sp_dim) " + INSERT
            + "SELECT /*+ MAPJOIN(d) */ s.id, d.label AS day, s.day FROM sp_src s LEFT JOIN d ON s.id = d.n");
        assertTrue(plan.get("multi_insert").asText().contains("/*+ MAPJOIN(d) */"));
    }

    @Test
    void aUnionWithUnnamedColumns() throws Exception {
        check(INSERT + "SELECT id + 10, NULL, lower(day) FROM sp_src UNION ALL SELECT * FROM sp_src");
    }

    @Test
    void anAggregateOverASubqueryCondition() throws Exception {
        check(INSERT + "SELECT count(*), max(note), day FROM sp_src "
            + "WHERE id NOT IN (SELECT id FROM sp_dim) GROUP BY day HAVING count(*) > 0");
    }

    @Test
    void filesKeepTheirOrder() throws Exception {
        JsonNode plan = rig.plan(INSERT
            + "SELECT s.* FROM sp_src s DISTRIBUTE BY s.day SORT BY day, id DESC");
        for (List<String> form : List.of(List.of(plan.get("multi_insert").asText()),
            SplitRig.batches(plan))) {
            rig.stock(form);
            assertEquals(List.of("3", "2", "1", "6", "5", "4"), rig.hive.sql("SELECT id FROM sp_t"));
        }
    }

    @Test
    void otherSpellingsCompile() throws Exception {
        for (String query : List.of("(SELECT * FROM sp_src)",
            "SELECT DISTINCT id, day, day FROM sp_src ORDER BY 1 DESC",
            "SELECT id, note, upper(day) FROM sp_src CLUSTER BY pmod(id, 2)",
            "SELECT d.*, s.day FROM sp_src s JOIN sp_dim d ON s.id = d.id",
            "SELECT * FROM (SELECT id, note AS `a``b`, day AS `select` FROM sp_src) q",
            "SELECT e.*, day FROM sp_src LATERAL VIEW posexplode(array(note)) e AS p, v",
            "SELECT * FROM sp_src UNION ALL SELECT * FROM sp_src ORDER BY id")) {
            JsonNode plan = rig.plan(INSERT + query);
            rig.hive.run("EXPLAIN " + plan.get("multi_insert").asText());
            rig.hive.run("EXPLAIN " + plan.at("/batches/0").asText());
        }
    }

    @Test
    void whatCannotBeRewrittenGetsTheReason() throws Exception {
        rig.assertRefused(INSERT + "SELECT * FROM sp_src ORDER BY INPUT__FILE__NAME", "cannot be moved");
        rig.assertRefused(INSERT + "SELECT * FROM sp_src TABLESAMPLE (5 ROWS)", "samples");
        rig.assertRefused("FROM sp_src " + INSERT + "SELECT * INSERT INTO sp_dim SELECT id, note",
            "branches");
        rig.hive.sql("SET hive.exec.dynamic.partition.type.conversion=false");
        rig.assertRefused(INSERT + "SELECT id, note, id FROM sp_src", "type.conversion");
    }

    private void checkApplied(String layout, String statement) throws Exception {
        rig.hive.sql("SET hive.stats.column.autogather=true; SET ballast.reducers=4");
        rig.target(layout);
        List<String> expected = rig.expected(statement);
        SplitRig.assertApplied(rig.apply(statement));
        assertEquals(expected, rig.contents());
    }

    @Test
    void appliedToABucketedTableWithAliases() throws Exception {
        rig.hive.sql("SET " + SplitRig.THRESHOLD + "=1");
        checkApplied("(id int) PARTITIONED BY (k string, n string) CLUSTERED BY (id) INTO 2 BUCKETS;"
            + "INSERT INTO sp_t VALUES (7, 'p', 'x'), (8, 'q', 'x')",
            "INSERT OVERWRITE TABLE sp_t SELECT id, upper(note), IF(id > 4, '', NULL) FROM sp_src");
    }

    @Test
    void appliedToABucketedAcidTable() throws Exception {
        checkApplied(PLAIN + " CLUSTERED BY (id) INTO 2 BUCKETS STORED AS ORC "
            + "TBLPROPERTIES ('transactional'='true')", "INSERT INTO sp_t SELECT * FROM sp_src");
        rig.hive.sql("DELETE FROM sp_t WHERE id IN (1, 4)");
        assertEquals(List.of("2", "3", "5", "6"), rig.hive.sql("SELECT id FROM sp_t").stream().sorted()
            .toList());
    }

    @Test
    void appliedToAnInsertOnlyTableWithAnEmptyBranch() throws Exception {
        rig.hive.sql("SET ballast.sample.bytes=0"); // a sample would show that one partition gets no rows
        checkApplied(BUCKETED + " TBLPROPERTIES ('transactional'='true', 'transactional_properties'="
            + "'insert_only'); INSERT INTO sp_t VALUES (9, 'old', 'a'), (9, 'old', 'b')",
            INSERT + "SELECT * FROM sp_src WHERE id > 3");
    }

    @Test
    void appliedWithTheSameBucketsAndStatistics() throws Exception {
        String statement = INSERT + "SELECT * FROM sp_src";
        String facts = "SELECT id, regexp_extract(INPUT__FILE__NAME, 'sp_t/(.*)', 1) FROM sp_t;"
            + "DESCRIBE FORMATTED sp_t PARTITION (k='a') id; DESCRIBE FORMATTED sp_t PARTITION (k='b') id;"
            + "SELECT count(*) FROM sp_t";
        rig.hive.sql("SET hive.stats.column.autogather=true; SET ballast.reducers=4");
        rig.target(BUCKETED);
        rig.expected(statement);
        List<String> expected = rig.hive.sql(facts);
        SplitRig.assertApplied(rig.apply(statement));
        assertEquals(expected, rig.hive.sql(facts));
    }

    @Test
    void explainShowsTheBranchesButAnalyzeRunsTheOriginal() throws Exception {
        rig.hive.sql("SET ballast.reducers=4");
        rig.target(BUCKETED);
        Run explained = rig.apply("EXPLAIN FORMATTED " + INSERT + "SELECT * FROM sp_src");
        assertEquals(2, explained.decisions().size());
        assertFalse(explained.decisions().get(0).at("/split/applied").asBoolean(true));
        Run analyzed = rig.apply("EXPLAIN ANALYZE " + INSERT + "SELECT * FROM sp_src");
        assertTrue(analyzed.decisions().stream().noneMatch(decision -> decision.has("split_branch")));
        assertEquals(List.of(), rig.contents());
    }

    @Test
    void anUpdateInBatches() throws Exception {
        rig.target(PLAIN + " STORED AS ORC TBLPROPERTIES ('transactional'='true');"
            + "INSERT INTO sp_t SELECT * FROM sp_src");
        String update = "UPDATE sp_t SET id = id + 10, note = 'where'";
        JsonNode plan = rig.plan(update);
        rig.assertRefused(update + " WHERE id > (SELECT avg(id) FROM sp_t)", "its own target");
        rig.hive.sql("INSERT INTO sp_t VALUES (7, '', NULL), (8, '', 'z')");
        for (String batch : SplitRig.batches(plan)) {
            rig.hive.run(batch);
        }
        assertEquals(List.of("11", "12", "13", "14", "15", "16", "17", "18"),
            rig.hive.sql("SELECT id FROM sp_t").stream().sorted().toList());
    }

    @Test
    void bothPlannersAgreeOnThePlainFunctions() throws Exception {
        rig.hive.sql("""
            CREATE TABLE sp_odd (s string, c char(12), i bigint, f float, m decimal(9,2), d date,
              t timestamp) STORED AS ORC;
            INSERT INTO sp_odd VALUES ('2020-02-29', 'a ', 1600000000, 0.1, -1.55, '2020-02-29',
              '2020-02-29 23:59:59.5'), ('', '1999-12-31', -7, -0.0, 0, '1582-10-04', '1969-12-31 00:00:00'),
              (NULL, NULL, NULL, NULL, NULL, NULL, NULL), ('07', '1.5', 0, 1e20, 9.99, NULL, NULL)""");
        List<String> items = new ArrayList<>(List.of("from_unixtime(i)", "from_unixtime(i, 'yyyy')"));
        Map.of("substr(#, 1, 7); substring(#, 2); concat(#, 'x', #); upper(#); lower(#)", "s c i f m d t",
            "floor(#); # / 60; floor(# / 7); 100 / #; # / i", "s i f m",
            "year(#); month(#); to_date(#); date_format(#, 'yyyy-MM')", "s c d t",
            "regexp_replace(#, '-', '')", "s c").forEach((calls, columns) -> {
                for (String column : columns.split(" ")) {
                    items.addAll(List.of(calls.replace("#", column).split("; ")));
                }
            });
        String query = "SELECT " + String.join(", ", items) + " FROM sp_odd";
        rig.hive.sql("SET hive.fetch.task.conversion=none; SET hive.vectorized.execution.enabled=false");
        assertEquals(rig.hive.sql(query), rig.hive.sql("SET hive.cbo.enable=false;" + query));
    }
}
