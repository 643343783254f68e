package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The rules for statements that fail to compile. The client gets no query id for those. */
class AdviceFailureTest extends AdviceBaseTest {
    private JsonNode failsWith(String error, String rule, String sql) throws Exception {
        Path log = Sandbox.shared().decisionsFile();
        int before = Files.readAllLines(log).size();
        String message = assertThrows(SQLException.class, () -> session.sql(sql)).getMessage();
        assertTrue(message.contains(error), message);
        List<JsonNode> records = new ArrayList<>();
        for (String line : Files.readAllLines(log).stream().skip(before).toList()) {
            records.add(new ObjectMapper().readTree(line));
        }
        assertEquals(List.of(rule), rules(advice(records)));
        return advice(records).get(0);
    }

    @Test
    void strictModeLetsAStaticKeyPass() throws Exception {
        session.sql("""
            CREATE EXTERNAL TABLE adv_strict (id int) PARTITIONED BY (land string, kind int);
            SET hive.exec.dynamic.partition.mode=strict
            """);
        assertClean("INSERT INTO adv_strict PARTITION (land='de', kind) SELECT id, kind FROM adv_source");
        assertClean("INSERT INTO adv_strict SELECT id, land, kind FROM adv_source");
        JsonNode piece = failsWith("10096", "strict-mode",
            "INSERT INTO adv_strict PARTITION (land, kind) "
                + "SELECT id, land, kind FROM adv_source WHERE id < 2");
        assertEquals("default.adv_strict", piece.get("table").asText());
        follow(piece);
        assertEquals(List.of("land=de/kind=0", "land=de/kind=1"), session.sql("SHOW PARTITIONS adv_strict"));
    }

    @Test
    void dynamicPartitionsThatAreOffAreTurnedOn() throws Exception {
        session.sql("""
            CREATE EXTERNAL TABLE adv_off (id int) PARTITIONED BY (land string);
            SET hive.exec.dynamic.partition=false
            """);
        assertClean("INSERT INTO adv_off PARTITION (land='de') SELECT id FROM adv_source");
        assertClean("INSERT INTO adv_source SELECT * FROM adv_source");
        failsWith("Dynamic partition is disabled", "strict-mode", "INSERT INTO adv_off VALUES (1, 'de')");
        session.sql("SET hive.exec.dynamic.partition.mode=strict");
        follow(failsWith("10096", "strict-mode", "INSERT INTO adv_off PARTITION (land) VALUES (1, 'de')"));
        assertEquals(List.of("land=de"), session.sql("SHOW PARTITIONS adv_off"));
    }

    @Test
    void aRepeatedColumnLeavesTheColumnList() throws Exception {
        JsonNode piece = failsWith("10035", "repeated-partition-column",
            "create external table adv_twice (`Day` string, -- when\r\n"
                + "s struct<day:int, b:int> COMMENT 'é, x', land string, price decimal(9,2))\r\n"
                + "PARTITIONED BY (day string, land string) STORED AS ORC");
        assertSays(piece, "declares day, land twice");
        follow(piece);
        assertDefinedWith("adv_twice", "price decimal(9,2)) PARTITIONED BY (day string, land string)");
        assertClean("CREATE TABLE adv_once (s struct<day:int>) PARTITIONED BY (day string)");
    }

    @Test
    void thereIsNoMendedStatementThatWouldFailToo() throws Exception {
        for (String layout : List.of("(day int) PARTITIONED BY (day int)",
            "(id int, day int) PARTITIONED BY (day int) CLUSTERED BY (day) INTO 2 BUCKETS")) {
            assertEquals(List.of(), statements(
                failsWith("10035", "repeated-partition-column", "CREATE TABLE adv_never " + layout)));
        }
    }
}
