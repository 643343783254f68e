package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;

/** What the tests of advice share: one source table, and a session in which every table is large. */
abstract class AdviceBaseTest {
    static final int ROWS = 6000;

    private static boolean loaded;

    Session session;

    /** In adv_source, id is unique, kind has 5 values, and 90% of the rows have land 'de'. */
    @BeforeAll
    static void loadSource() throws Exception {
        if (loaded) {
            return;
        }
        try (Session setup = Sandbox.shared().connect()) {
            setup.sql("""
                CREATE EXTERNAL TABLE adv_source (id int, kind int, land string) STORED AS ORC;
                INSERT INTO adv_source SELECT pos, pos %% 5, if(pos < %d, 'de', concat('x', pos %% 3))
                FROM (SELECT posexplode(split(repeat(',', %d), ','))) e;
                """.formatted(ROWS * 9 / 10, ROWS - 1));
        }
        loaded = true;
    }

    @BeforeEach
    void connect() throws Exception {
        session = Sandbox.shared().connect();
        session.sql("SET ballast.min.bytes=0; SET hive.stats.column.autogather=false");
    }

    @AfterEach
    void disconnect() throws Exception {
        session.close();
    }

    static List<JsonNode> advice(List<JsonNode> records) {
        List<JsonNode> pieces = new ArrayList<>();
        records.forEach(record -> record.path("advice").forEach(pieces::add));
        return pieces;
    }

    static List<String> rules(List<JsonNode> pieces) {
        return pieces.stream().map(piece -> piece.get("rule").asText()).toList();
    }

    static List<String> statements(JsonNode piece) {
        List<String> statements = new ArrayList<>();
        piece.get("statements").forEach(statement -> statements.add(statement.asText()));
        return statements;
    }

    static void assertSays(JsonNode piece, String words) {
        assertTrue(piece.get("message").asText().contains(words), piece.toString());
    }

    /** The statement gets this advice, and no other. */
    JsonNode fires(String rule, String sql) throws Exception {
        Run run = session.run("EXPLAIN " + sql);
        List<JsonNode> pieces = advice(run.records());
        assertEquals(List.of(rule), rules(pieces), run.records().toString());
        assertFalse(pieces.get(0).get("numbers").isEmpty());
        assertTrue(run.lines().stream().anyMatch(line -> line.contains("(" + rule + "): ")));
        return pieces.get(0);
    }

    void assertClean(String sql) throws Exception {
        Run run = session.run("EXPLAIN " + sql);
        assertEquals(List.of(), advice(run.records()), sql);
        run.decisions().forEach(decision -> assertFalse(
            HiveCase.cause(decision).equals("error"), decision.toString()));
    }

    /** Runs a piece's statements, and returns their rows. */
    List<String> follow(JsonNode piece) throws Exception {
        assertFalse(statements(piece).isEmpty(), piece.toString());
        return session.sql(String.join(";\n", statements(piece)));
    }

    void assertSameRows(String columns, String one, String other) throws Exception {
        List<String> rows = session.sql("SELECT " + columns + " FROM " + one).stream().sorted().toList();
        assertFalse(rows.isEmpty());
        assertEquals(rows, session.sql("SELECT " + columns + " FROM " + other).stream().sorted().toList());
    }

    void assertDefinedWith(String table, String words) throws Exception {
        String definition = String.join(" ", session.sql("SHOW CREATE TABLE " + table))
            .replaceAll("\\s+", " ").replace("( ", "(").replace("`", "");
        assertTrue(definition.contains(words), definition);
    }
}
