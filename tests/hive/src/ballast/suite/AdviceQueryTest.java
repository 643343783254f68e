package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The rules for reading. */
@Tag("slow")
class AdviceQueryTest extends AdviceBaseTest {
    private static final String JOIN =
        "SELECT count(a.land), count(b.kind) FROM %s a JOIN %s b ON a.id = b.id";
    private static final String STAGES = "SELECT a.n, b.n FROM (SELECT kind, count(*) n FROM adv_source "
        + "GROUP BY kind) a JOIN (SELECT id, count(*) n FROM adv_source GROUP BY id) b ON a.kind = b.id";

    @BeforeAll
    static void load() throws Exception {
        try (Session setup = Sandbox.shared().connect()) {
            setup.sql("""
                CREATE EXTERNAL TABLE adv_lands (id int) PARTITIONED BY (land string) STORED AS ORC;
                CREATE TABLE adv_four (id int, kind int, land string) CLUSTERED BY (id) INTO 4 BUCKETS
                STORED AS ORC TBLPROPERTIES ('transactional'='true');
                CREATE TABLE adv_pair (id int, kind int) CLUSTERED BY (id) INTO 2 BUCKETS
                STORED AS ORC TBLPROPERTIES ('transactional'='true');
                CREATE EXTERNAL TABLE adv_outside (id int, kind int) CLUSTERED BY (id) INTO 2 BUCKETS
                STORED AS ORC;
                CREATE VIEW adv_view AS SELECT * FROM adv_lands;
                SET ballast.mode=off;
                FROM adv_source
                INSERT INTO adv_lands PARTITION (land) SELECT id, replace(land, 'x2', 'z\\'s/$\\u003b')
                INSERT INTO adv_four SELECT * INSERT INTO adv_pair SELECT id, kind
                INSERT INTO adv_outside SELECT id, kind
                """);
        }
    }

    private String explain(String sql) throws Exception {
        return String.join("\n", session.sql("EXPLAIN " + sql));
    }

    @Test
    void aSmallQueryGetsNoDecision() throws Exception {
        String query = "SELECT max(id + 1) FROM adv_lands";
        assertEquals("comment", HiveCase.cause(session.run(query).decision()));
        session.sql("SET ballast.min.bytes=1GB");
        assertEquals(List.of(), session.run("EXPLAIN " + query).records());
    }

    @Test
    void otherStatementsGetNoDecision() throws Exception {
        for (String sql : List.of("SELECT 1", "SHOW TABLES", "EXPLAIN DELETE FROM adv_four WHERE kind = 1",
            "EXPLAIN ANALYZE TABLE adv_lands COMPUTE STATISTICS FOR COLUMNS")) {
            assertEquals(List.of(), advice(session.run(sql).records()), sql);
        }
    }

    @Test
    void partitionTableNeedsFewValues() throws Exception {
        JsonNode piece =
            fires("partition-table", "SELECT sum(id) FROM adv_source WHERE land = 'x1' AND id > 5");
        assertEquals(4, piece.at("/numbers/column_values").asInt());
        assertEquals(List.of(), statements(piece), "a key of text would change '' and NULL");
        follow(fires("partition-table", "SELECT id FROM adv_source WHERE kind IN (1, 2)"));
        assertSameRows("id, kind, land", "adv_source", "adv_source_partitioned");
        assertClean("SELECT sum(id) FROM adv_source_partitioned WHERE kind = 1");
        assertClean("SELECT sum(kind) FROM adv_source WHERE id = 5");
        assertClean("SELECT sum(id) FROM adv_source WHERE kind IN (0, 1, 2, 3)");
        assertClean("SELECT sum(id) FROM adv_source WHERE kind <> 1");
    }

    @Test
    void partitionFilterQuotesTheLastPartition() throws Exception {
        JsonNode piece = fires("partition-filter", "SELECT count(*) FROM adv_lands WHERE id < 9 OR id > 10");
        assertEquals(4, piece.at("/numbers/partitions").asInt());
        assertEquals(List.of("200"), follow(piece));
        assertEquals(List.of("200"), follow(fires("partition-filter",
            "SELECT count(l.id) FROM default.adv_lands l JOIN adv_source s ON l.id = s.id")));
        assertEquals(200, follow(fires("partition-filter", "SELECT id FROM adv_lands")).size());
        assertClean("SELECT sum(id) FROM adv_lands WHERE land = 'de'");
        assertClean("SELECT sum(id) FROM adv_lands WHERE land > 'a'");
        assertClean("SELECT id FROM adv_lands WHERE land > 'a'");
        assertClean("SELECT * FROM adv_lands LIMIT 5");
        assertClean("SELECT count(*) FROM adv_lands l JOIN adv_source s ON l.land = s.land");
        assertClean("SELECT sum(id) FROM adv_view");
    }

    @Test
    void bucketMapJoinNamesTheSettingThatStopsIt() throws Exception {
        String join = JOIN.formatted("adv_four", "adv_pair");
        assertClean(join);
        for (String setting : List.of("hive.convert.join.bucket.mapjoin.tez=false",
            "hive.auto.convert.join=false", "hive.auto.convert.join.noconditionaltask.size=100")) {
            session.sql("SET " + setting);
            assertFalse(explain(join).contains("BucketMapJoin:true"));
            assertClean(join.replace("b.id", "b.kind"));
            JsonNode piece = fires("bucket-map-join", join);
            assertSays(piece, setting.split("=")[0]);
            follow(piece);
            assertTrue(explain(join).contains("BucketMapJoin:true"), piece.toString());
        }
    }

    @Test
    void bucketMapJoinNeverVouchesForExternalTables() throws Exception {
        String join = JOIN.formatted("adv_four", "adv_outside");
        JsonNode piece = fires("bucket-map-join", join);
        assertSays(piece, "managed tables");
        assertEquals(List.of(), statements(piece));
    }

    /** Returns a table with buckets on id, which its statistics say has so many rows of 100 bytes. */
    private String inflated(String table, String type, String layout, long rows) throws Exception {
        session.sql("""
            CREATE TABLE %1$s (id %2$s, kind int, land string) CLUSTERED BY (id) %3$s INTO 8 BUCKETS
            STORED AS ORC TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only');
            ALTER TABLE %1$s UPDATE STATISTICS SET ('numRows'='%4$d', 'rawDataSize'='%5$d');
            ALTER TABLE %1$s SET TBLPROPERTIES ('totalSize'='%5$d', 'DO_NOT_UPDATE_STATS'='true')
            """.formatted(table, type, layout, rows, rows * 100));
        return table;
    }

    @Test
    void largeJoinsAreJudgedWithDefaultSettings() throws Exception {
        session.sql("RESET ballast.min.bytes");
        String facts = inflated("adv_facts", "int", "SORTED BY (id)", 2_000_000_000);
        String huge = inflated("adv_huge", "int", "", 1_000_000_000);
        JsonNode piece = fires("bucket-map-join", JOIN.formatted(facts, huge));
        assertSays(piece, "only more buckets or larger containers");
        assertEquals(List.of(), statements(piece));
        assertClean(JOIN.formatted(facts, huge).replace("JOIN", "FULL JOIN"));
        assertSays(fires("bucket-map-join",
            JOIN.formatted(facts, inflated("adv_wide", "bigint", "", 900_000))),
            "the keys differ in type");

        String sorted = JOIN.formatted(facts, inflated("adv_sorted", "int", "SORTED BY (id)", 1_000_000_000));
        assertClean(sorted);
        assertSays(fires("bucket-sample", sorted + " WHERE rand() < 0.01"), "here and on default.adv_sorted");
    }

    @Test
    void bucketSampleTakesTheSameKeysFromBothSides() throws Exception {
        JsonNode piece =
            fires("bucket-sample", "SELECT a.id, b.kind FROM adv_four a JOIN adv_pair AS b ON a.id = b.id "
                + "ORDER BY rand() LIMIT 5000");
        assertEquals(List.of("SELECT a.id, b.kind FROM adv_four TABLESAMPLE (BUCKET 1 OUT OF 2) a "
            + "JOIN adv_pair TABLESAMPLE (BUCKET 1 OUT OF 2) AS b ON a.id = b.id ORDER BY rand() LIMIT 5000"),
            statements(piece));
        assertEquals(ROWS / 2.0, follow(piece).size(), ROWS / 20.0);
        assertClean(statements(piece).get(0));
        assertEquals(5, follow(fires("bucket-sample",
            "SELECT kind, count(*) FROM adv_outside GROUP BY kind LIMIT 10")).size());
        assertClean("SELECT kind, count(*) n FROM adv_outside GROUP BY kind ORDER BY n LIMIT 10");
        assertClean("SELECT * FROM adv_outside LIMIT 10");
    }

    @Test
    void blockSampleUsesTheClauseThatTheEngineTakes() throws Exception {
        String query = "SELECT count(*) FROM adv_source WHERE rand() < 2";
        assertEquals(List.of("1000"), follow(fires("block-sample", query)));
        fires("block-sample", "SELECT * FROM adv_source DISTRIBUTE BY rand() SORT BY rand() LIMIT 10");
        assertClean("SELECT sum(id + 1) FROM adv_source LIMIT 10");
        assertClean("SELECT DISTINCT kind FROM adv_source LIMIT 1000");
        assertClean("SELECT DISTINCT kind FROM adv_source WHERE id > 5990 LIMIT 10");
        session.sql("SET hive.execution.engine=mr");
        JsonNode piece = fires("block-sample", query);
        assertSays(piece, "TABLESAMPLE (1 PERCENT)");
        assertEquals(1, follow(piece).size());
    }

    @Test
    void parallelStagesSpeaksOnlyOnMapReduce() throws Exception {
        assertClean(STAGES);
        session.sql("SET hive.execution.engine=mr");
        assertClean("SELECT kind, count(*) n FROM adv_source GROUP BY kind ORDER BY n");
        JsonNode piece = fires("parallel-stages", STAGES);
        assertEquals(2, piece.at("/numbers/stages").asInt());
        follow(piece);
        assertClean(STAGES);
    }
}
