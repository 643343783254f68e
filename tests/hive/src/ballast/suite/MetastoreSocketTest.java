package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The C client, over its own socket, reads from a real metastore what Hive put there. */
class MetastoreSocketTest {
    private static final Path PROBE =
        Sandbox.ROOT.resolve("build/native/tests/native/metastore/metastore-probe");
    private static final int BATCH = 300;
    private static final int ROWS = 1000;
    private static final int DAY = 86_400;

    private static Session session;

    /** Fills ms_types with one row of NULLs and a row for each n below ROWS. */
    @BeforeAll
    static void load() throws Exception {
        session = Sandbox.shared().connect();
        session.sql("""
            SET hive.stats.kll.enable=true;
            CREATE EXTERNAL TABLE ms_types (l bigint, f double, m decimal(20,2), d date,
                t timestamp, s string, b boolean) STORED AS ORC;
            INSERT INTO ms_types
            SELECT n - 5, n / 4 - 0.5, n * 100 - 12.34, date_add(date '1969-12-31', n),
                cast(date_add(date '2024-03-01', n) AS timestamp), concat('s', n %% 3), n > 0
            FROM (SELECT nullif(pos, %1$d) n
                  FROM (SELECT posexplode(split(repeat(',', %1$d), ','))) e) numbers;
            """.formatted(ROWS));
    }

    @AfterAll
    static void disconnect() throws Exception {
        session.close();
    }

    @Test
    void readsThePlainTablesCounts() throws Exception {
        JsonNode table = probe("ms_types");
        assertEquals(List.of(), texts(table.get("keys")));
        assertEquals(0, table.get("buckets").asInt());
        assertEquals(ROWS + 1, table.get("rows").asLong());
        assertCountsAsDescribed("ms_types", table);
        assertTrue(table.get("accurate").asBoolean());
    }

    @Test
    void readsRangesAndHistogramsOfNumbers() throws Exception {
        assertOrdered("l", -5, 1, 1);
        assertOrdered("f", -0.5, 0.25, 1);
        assertOrdered("m", -12.34, 100, 1);
    }

    @Test
    void readsADatesRangeInDaysButItsHistogramInSeconds() throws Exception {
        assertOrdered("d", LocalDate.parse("1969-12-31").toEpochDay(), 1, DAY);
    }

    @Test
    void readsTimestampsInSeconds() throws Exception {
        assertOrdered("t", Instant.parse("2024-03-01T00:00:00Z").getEpochSecond(), DAY, 1);
    }

    @Test
    void readsOnlyCountsOfStringsAndBooleans() throws Exception {
        assertEquals("[{\"nulls\":1,\"distinct\":3}]",
            probe("ms_types", "s").get("stats").toString());
        assertEquals("[{\"nulls\":1,\"distinct\":2}]",
            probe("ms_types", "b").get("stats").toString());
    }

    @Test
    void findsNoStatisticsOfAnUnknownColumn() throws Exception {
        assertEquals("[]", probe("ms_types", "absent").get("stats").toString());
    }

    @Test
    void readsAnInsertOnlyTableWithAwkwardPartitionValues() throws Exception {
        session.sql("""
            CREATE TABLE ms_awkward (id bigint) PARTITIONED BY (land string, n int) STORED AS ORC
            TBLPROPERTIES ('transactional'='true', 'transactional_properties'='insert_only');
            INSERT INTO ms_awkward VALUES (1, 'a/b=c%', 1), (2, 'a/b=c%', 1), (3, 'Zürich 東京', 2),
                (4, NULL, 3);
            """);
        JsonNode table = probe("ms_awkward", "id");
        assertEquals(List.of("land", "n"), texts(table.get("keys")));
        assertEquals(Set.of("land=a%2Fb%3Dc%25/n=1", "land=Zürich 東京/n=2",
            "land=__HIVE_DEFAULT_PARTITION__/n=3"), Set.copyOf(texts(table.get("names"))));
        assertEquals(Map.of(List.of("a/b=c%", "1"), 2L, List.of("Zürich 東京", "2"), 1L,
            List.of("__HIVE_DEFAULT_PARTITION__", "3"), 1L), rowsByValues(table));
        assertEquals(List.of(2L, 3L, 4L), longs(table.get("stats"), "high"));
    }

    @Test
    void readsABucketedFullAcidTable() throws Exception {
        session.sql("""
            CREATE TABLE ms_acid (id bigint) PARTITIONED BY (p int) CLUSTERED BY (id) INTO 2 BUCKETS
            STORED AS ORC TBLPROPERTIES ('transactional'='true');
            INSERT INTO ms_acid PARTITION (p=1) VALUES (7), (8), (9);
            """);
        JsonNode table = probe("ms_acid", "id");
        assertEquals(2, table.get("buckets").asInt());
        assertEquals(List.of("p=1"), texts(table.get("names")));
        assertCountsAsDescribed("ms_acid PARTITION (p=1)", table.at("/partitions/0"));
        assertEquals(List.of(9L), longs(table.get("stats"), "high"));
    }

    @Test
    void readsMorePartitionsThanOneBatch() throws Exception {
        List<String> values = IntStream.rangeClosed(1000, 1000 + BATCH).mapToObj(Integer::toString)
            .toList();
        session.sql("""
            CREATE EXTERNAL TABLE ms_many (id bigint) PARTITIONED BY (p int);
            ALTER TABLE ms_many ADD %s;
            ALTER TABLE ms_many PARTITION (p=%s) UPDATE STATISTICS FOR COLUMN id
                SET ('numNulls'='11', 'numDVs'='1');
            ALTER TABLE ms_many PARTITION (p=%s) UPDATE STATISTICS FOR COLUMN id
                SET ('numNulls'='22', 'numDVs'='1');
            """.formatted(values.stream().map(value -> "PARTITION (p=" + value + ")")
                .collect(Collectors.joining(" ")), values.get(0), values.get(BATCH)));
        JsonNode table = probe("ms_many", "id");
        assertEquals(values, elements(table.get("partitions"))
            .map(partition -> partition.at("/values/0").asText()).sorted().toList());
        assertEquals(List.of(11L, 22L), longs(table.get("stats"), "nulls"));
    }

    @Test
    void doesNotVouchForCountsAfterALoad() throws Exception {
        Path file = Files.writeString(Sandbox.shared().home().resolve("tmp/ms_loaded"), "1\n22\n");
        session.sql("""
            CREATE EXTERNAL TABLE ms_loaded (id bigint);
            LOAD DATA LOCAL INPATH '%s' INTO TABLE ms_loaded;
            """.formatted(file));
        JsonNode table = probe("ms_loaded");
        assertEquals(Files.size(file), table.get("bytes").asLong());
        assertFalse(table.get("accurate").asBoolean());
    }

    @Test
    void reportsAMissingTable() throws Exception {
        JsonNode result = run(1, Sandbox.shared().metastoreUri(), "default", "ms_absent");
        assertEquals("not_found", result.get("error").asText());
        assertTrue(result.get("message").asText().contains("ms_absent"), result.toString());
    }

    @Test
    void reportsAClosedPort() throws Exception {
        // Bound, so that nobody else can listen on it.
        try (Socket closed = new Socket()) {
            closed.bind(new InetSocketAddress(InetAddress.getByName("127.0.0.1"), 0));
            String uri = "thrift://127.0.0.1:" + closed.getLocalPort();
            JsonNode result = run(1, uri, "default", "ms_types");
            assertEquals("failed", result.get("error").asText());
            assertTrue(result.get("message").asText().contains(uri), result.toString());
        }
    }

    /** Checks a column of low, low + step and so on, which Hive sketches times {@code scale}. */
    private static void assertOrdered(String column, double low, double step, double scale)
        throws Exception {
        JsonNode stats = probe("ms_types", column).at("/stats/0");
        assertEquals(1, stats.get("nulls").asLong(), column);
        assertEquals(ROWS, stats.get("distinct").asDouble(), 0.1 * ROWS, column);
        assertEquals(low, stats.get("low").asDouble(), 1e-9, column);
        assertEquals(low + step * (ROWS - 1), stats.get("high").asDouble(), 1e-9, column);

        long rank = 0;
        for (JsonNode item : stats.path("histogram")) {
            rank += item.get("weight").asLong();
            double value = item.get("value").asDouble() / scale;
            assertEquals(rank, (value - low) / step, 0.05 * ROWS, column);
        }
        assertEquals(ROWS, rank, column);
    }

    /** Hive's counts are not always the true ones, so this compares with what Hive itself shows. */
    private static void assertCountsAsDescribed(String what, JsonNode counts) throws Exception {
        List<String> described = session.sql("DESCRIBE FORMATTED " + what).stream()
            .map(row -> row.strip().replaceAll("\\s+", " ")).toList();
        Map.of("numRows", "rows", "totalSize", "bytes", "numFiles", "files")
            .forEach((parameter, field) -> assertTrue(
                described.contains(parameter + " " + counts.get(field)), counts + " " + described));
        assertEquals(described.stream().anyMatch(row -> row.contains("BASIC_STATS")),
            counts.get("accurate").asBoolean());
    }

    private static JsonNode probe(String... tableAndColumn) throws Exception {
        return run(0, Sandbox.shared().metastoreUri(), "default", tableAndColumn);
    }

    private static JsonNode run(int status, String uri, String db, String... tableAndColumn)
        throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(PROBE.toString(), uri, db));
        command.addAll(List.of(tableAndColumn));
        Process process =
            new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        JsonNode result = new ObjectMapper().readTree(process.getInputStream().readAllBytes());
        assertEquals(status, process.waitFor(), result.toString());
        return result;
    }

    private static Map<List<String>, Long> rowsByValues(JsonNode table) {
        return elements(table.get("partitions")).collect(Collectors.toMap(
            partition -> texts(partition.get("values")),
            partition -> partition.get("rows").asLong()));
    }

    private static List<Long> longs(JsonNode array, String field) {
        return elements(array).map(entry -> entry.get(field).asLong()).sorted().toList();
    }

    private static List<String> texts(JsonNode array) {
        return elements(array).map(JsonNode::asText).toList();
    }

    private static Stream<JsonNode> elements(JsonNode array) {
        return StreamSupport.stream(array.spliterator(), false);
    }
}
