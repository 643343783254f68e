package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules on how an insert is written. */
class AdviceInsertTest extends AdviceBaseTest {
    private void create(String table, String layout) throws Exception {
        session.sql("CREATE EXTERNAL TABLE " + table + " " + layout + " STORED AS ORC");
    }

    @Test
    void partitionOrderPutsTheKeysInTheTablesOrder() throws Exception {
        create("adv_order", "(id int) PARTITIONED BY (land string, kind int)");
        String insert = "INSERT INTO adv_order PARTITION (kind, land) SELECT ";
        JsonNode piece = fires("partition-order", "insert /* é */ INTO adv_order partition (kind, land)\r\n"
            + "sElEcT (id + 0) `id`, -- the key; surely\r\n s.`Kind`, concat(land, '') AS LAND\r\n"
            + "FROM adv_source s WHERE land <> 'Zürich 😀'");
        assertSays(piece, "land gets the values of kind, kind gets the values of land");
        follow(piece);
        assertSameRows("id, kind, land", "adv_source", "adv_order");

        assertEquals(List.of(insert + "`id`, `land`, `kind` FROM adv_source"),
            statements(fires("partition-order", insert + "* FROM adv_source")));
        assertEquals(List.of(),
            statements(fires("partition-order", insert + "id, kind, land FROM adv_source ORDER BY 2")));
        assertClean(insert + "id, land, kind FROM adv_source");
        assertClean(insert + "id, kind AS land, length(land) AS kind FROM adv_source");
        assertClean(insert + "id, kind, length(land) FROM adv_source");
        assertClean("INSERT INTO adv_order (id, kind, land) SELECT id, kind, land FROM adv_source");
    }

    @Test
    void eachBranchOfAMultiInsertIsJudgedAlone() throws Exception {
        create("adv_branch_a", "(id int) PARTITIONED BY (land string, kind int)");
        create("adv_branch_b", "(id int) PARTITIONED BY (land string)");
        String start = "WITH c AS (SELECT * FROM adv_source) FROM c INSERT INTO adv_branch_b SELECT id, land "
            + "INSERT INTO adv_branch_a SELECT id, ";
        JsonNode piece = fires("partition-order", start + "kind, land");
        assertEquals("default.adv_branch_a", piece.get("table").asText());
        assertEquals(List.of(start + "land, kind"), statements(piece));
        assertEquals("default.adv_branch_a",
            fires("rand-distribution", start + "land, kind DISTRIBUTE BY rand()").get("table").asText());
    }

    @Test
    void randDistributionHashesTheRowInstead() throws Exception {
        create("adv_rand", "(id int, kind int) PARTITIONED BY (land string)");
        String insert = "INSERT OVERWRITE TABLE adv_rand PARTITION (land) SELECT id, kind, land FROM ";
        JsonNode piece =
            fires("rand-distribution", insert + "adv_source DISTRIBUTE BY land, floor(RAND(7) * 4)");
        assertEquals(List.of(insert + "adv_source DISTRIBUTE BY land, "
            + "floor((pmod(hash(`id`, `kind`, `land`), 1000003) / 1000003) * 4)"), statements(piece));
        follow(piece);
        assertSameRows("id, kind, land", "adv_source", "adv_rand");

        piece = fires("rand-distribution", insert + "(SELECT *, rand() r FROM adv_source DISTRIBUTE BY r) s");
        assertFalse(statements(piece).get(0).contains("DISTRIBUTE"));
        follow(piece);
        fires("rand-distribution", "INSERT INTO adv_rand PARTITION (land='de') "
            + "SELECT id, kind FROM adv_source CLUSTER BY rand()");
        assertClean(insert + "adv_source DISTRIBUTE BY land, id SORT BY rand()");
        assertClean(insert + "adv_source WHERE land <> 'DISTRIBUTE BY rand()'");
    }

    @Test
    void staticKeyNeedsAConstant() throws Exception {
        create("adv_static", "(id int) PARTITIONED BY (land string, kind int)");
        JsonNode piece = fires("static-key",
            "INSERT INTO adv_static SELECT id, land, kind FROM adv_source WHERE land = 'de'");
        assertEquals(List.of("INSERT INTO adv_static PARTITION (`land`='de', `kind`) "
            + "SELECT id, kind FROM adv_source WHERE land = 'de'"), statements(piece));
        follow(piece);
        assertSameRows("id, kind, land", "adv_source WHERE land = 'de'", "adv_static");

        piece = fires("static-key",
            "INSERT INTO adv_static PARTITION (land='fr', kind) SELECT id, 7 FROM adv_source");
        follow(piece);
        assertTrue(session.sql("SHOW PARTITIONS adv_static").contains("land=fr/kind=7"));

        String insert = "INSERT INTO adv_static PARTITION (land, kind) SELECT id, ";
        assertEquals(List.of(), statements(fires("static-key", insert + "'it\\'s', kind FROM adv_source")));
        assertClean(insert + "land, 7 FROM adv_source");
        assertClean(insert + "land, kind FROM adv_source WHERE land LIKE 'd%'");
        assertClean(insert + "cast(current_date AS string), kind FROM adv_source");
        assertClean(insert + "'a', kind FROM adv_source UNION ALL SELECT id, 'b', kind FROM adv_source");
        assertClean(insert + "c, kind FROM adv_source LEFT JOIN "
            + "(SELECT id i, 'a' c FROM adv_source WHERE id < 9) s ON id = i");
    }

    @Test
    void staticKeyNeverMakesAnOverwriteEmptyAPartition() throws Exception {
        create("adv_over", "(id int) PARTITIONED BY (land string, kind int)");
        session.sql("INSERT INTO adv_over VALUES (1, 'de', 7)");
        follow(fires("static-key",
            "INSERT OVERWRITE TABLE adv_over SELECT id, 'de', 7 FROM adv_source WHERE id % 2 = 5"));
        assertEquals(List.of("1\tde\t7"), session.sql("SELECT * FROM adv_over"));
        assertClean("INSERT OVERWRITE TABLE adv_over PARTITION (land='de', kind) "
            + "SELECT id, 7 FROM adv_source");
    }

    @Test
    void loadBoundNeedsManyPartitions() throws Exception {
        create("adv_load", "(id int) PARTITIONED BY (p int)");
        session.sql("SET hive.stats.column.autogather=true");
        String insert = "INSERT INTO adv_load SELECT id, id % 1500 FROM adv_source";
        assertEquals(List.of("SET hive.stats.column.autogather=false"),
            statements(fires("load-bound", insert)));
        session.sql("SET ballast.moves.off=load");
        JsonNode piece = fires("load-bound", insert);
        assertEquals(1500, piece.at("/numbers/partitions").asInt());
        assertClean("INSERT INTO adv_load SELECT id, id % 365 FROM adv_source");
        follow(piece);
        assertEquals(List.of("hive.load.dynamic.partitions.thread=32"),
            session.sql("SET hive.load.dynamic.partitions.thread"));
    }

    @Test
    void staleStatisticsSpeaksOnlyWhenEvidenceIsLacking() throws Exception {
        create("adv_stale_source", "(id int) PARTITIONED BY (kind int)");
        create("adv_stale_flat", "(id int, `from` int)");
        create("adv_stale", "(id int) PARTITIONED BY (kind int)");
        session.sql("""
            SET hive.stats.autogather=false;
            FROM adv_source INSERT INTO adv_stale_flat SELECT id, kind
            INSERT INTO adv_stale_source PARTITION (kind) SELECT id, kind
            """);
        String insert = "INSERT INTO adv_stale SELECT * FROM adv_stale_flat";
        assertClean(insert);
        session.sql("SET ballast.sample.bytes=0");
        JsonNode piece = fires("stale-statistics", insert);
        assertEquals(
            List.of("ANALYZE TABLE `default`.`adv_stale_flat` COMPUTE STATISTICS FOR COLUMNS `from`"),
            statements(piece));
        follow(piece);
        assertClean(insert);

        String reload = "INSERT OVERWRITE TABLE adv_stale_source SELECT * FROM adv_stale_flat";
        piece = fires("stale-statistics", reload);
        assertEquals(5, piece.at("/numbers/stale_partitions").asInt());
        follow(piece);
        assertEquals("target-partitions",
            session.run("EXPLAIN " + reload).decision().get("evidence").asText());
        assertClean(reload);
    }

    @Test
    void aSessionSilencesARuleAndHearsOfAMisspeltOne() throws Exception {
        create("adv_silence", "(id int) PARTITIONED BY (land string)");
        String insert = "INSERT INTO adv_silence SELECT id, 'de' FROM adv_source";
        session.sql("SET ballast.advice.silence=load-bound, statik-key");
        Run run = session.run("EXPLAIN " + insert);
        assertEquals(List.of("static-key"), rules(advice(run.records())));
        assertTrue(run.lines().stream().anyMatch(line -> line.contains("'statik-key' is not a rule")));
        session.sql("SET ballast.advice.silence=Static-Key");
        assertClean(insert);
    }

    @Test
    void aSmallInsertHearsOnlyOfWhatCorruptsIt() throws Exception {
        create("adv_small", "(id int) PARTITIONED BY (land string)");
        session.sql("SET ballast.min.bytes=1GB");
        assertClean("INSERT INTO adv_small SELECT id, 'de' FROM adv_source");
        fires("partition-order", "INSERT INTO adv_small SELECT land, id FROM adv_source");
    }
}
