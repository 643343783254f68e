package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import ballast.server.SamplerProbe;
import ballast.server.SamplerProbe.Report;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;

/** A test of the sampler on real plans, which a hook of the tests' own hands to it. */
abstract class SamplerCase {
    static final long MB = 1 << 20;
    static final long AMPLE = 32 * MB;
    static final String CSV = " row format delimited fields terminated by ',' ";

    static Path home;
    static Session hive;
    static Session probed;

    @BeforeAll
    static void start() throws Exception {
        home = Files.createTempDirectory(Sandbox.shared().home(), "sampler");
        hive = Sandbox.shared().connect();
        hive.sql("set ballast.mode=off; set hive.stats.column.autogather=false");
        probed = Sandbox.shared().connect();
        probed.sql("set hive.exec.pre.hooks=" + SamplerProbe.class.getName()
            + "; set hive.fetch.task.conversion=none; set hive.query.reexecution.enabled=false"
            + "; set probe.millis=60000; set probe.report=" + home.resolve("report.json"));
    }

    @AfterAll
    static void stop() throws SQLException {
        hive.close();
        probed.close();
    }

    private static Report probe(String columns, String from, long bytes) throws Exception {
        probed.sql("set probe.columns=" + columns + "; set probe.bytes=" + bytes);
        SQLException stop = assertThrows(SQLException.class,
            () -> probed.sql("select " + columns + " from " + from));
        assertTrue(stop.getMessage().contains(SamplerProbe.DONE), stop.getMessage());
        Report report =
            new ObjectMapper().readValue(home.resolve("report.json").toFile(), Report.class);
        assertTrue(report.leftUnchanged);
        assertEquals(List.of(), report.leftOpen);
        return report;
    }

    static Report sample(String columns, String from, long bytes) throws Exception {
        Report report = probe(columns, from, bytes);
        assertNull(report.error);
        return report;
    }

    static void assertRefused(String why, String columns, String from, long bytes)
        throws Exception {
        Report report = probe(columns, from, bytes);
        assertNotNull(report.error);
        assertTrue(report.error.contains(why), report.error);
        assertEquals(Map.of(), report.weights);
    }

    /** Returns the number of rows. */
    static long assertEqualsSelect(String columns, String from) throws Exception {
        Report report = sample(columns, from, AMPLE);
        assertEquals(count(hive.sql("select " + columns + " from " + from)), report.weights, from);
        assertTrue(report.whole);
        return report.rows;
    }

    static Map<String, Double> count(List<String> rows) {
        return rows.stream().collect(Collectors.toMap(row -> row, row -> 1.0, Double::sum));
    }

    static String lines(int count, IntFunction<String> line) {
        return IntStream.range(0, count).mapToObj(line).collect(Collectors.joining());
    }

    static void write(String name, String text) throws IOException {
        Path file = home.resolve(name);
        Files.createDirectories(file.getParent());
        try (OutputStream plain = Files.newOutputStream(file);
             OutputStream out = name.endsWith(".gz") ? new GZIPOutputStream(plain) : plain) {
            out.write(text.getBytes(StandardCharsets.UTF_8));
        }
    }

    static void external(String table, String shape, String... properties)
        throws SQLException {
        hive.sql("create external table " + table + " " + shape + " location '"
            + home.resolve(table) + "'" + (properties.length == 0 ? ""
            : " tblproperties (" + String.join(", ", properties) + ")"));
    }
}
