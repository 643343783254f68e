package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.UnlistedFileSystem;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each figure is near the truth, or is told as a guess. */
class EstimatesTest extends HiveCase {
    private static final String BY_NUMBER = "create external table $t (v string) partitioned by (k int)";

    private String load(String query) throws Exception {
        return "insert into " + create(PLAIN) + " " + query;
    }

    @Tag("twins")
    @ParameterizedTest(name = "a source {0}")
    @ValueSource(strings = {"stored as avro", "row format serde 'org.apache.hadoop.hive.serde2.JsonSerDe'",
        "row format serde 'org.apache.hadoop.hive.serde2.OpenCSVSerde'"})
    void otherFormatsAreSampled(String format) throws Exception {
        String source = create("create external table $t (id string, k string) " + format
            + "; insert into $t select id, if(n = 0, k, n) from " + skewed);
        JsonNode decision = explain(load("select int(id), k from " + source));
        assertEquals("sample k=hot", decision.get("evidence").asText() + " "
            + decision.at("/hottest/0/partition").asText(), decision::toString);
        assertEquals(0.8, decision.at("/hottest/0/share").asDouble(), 0.001);
        assertEquals(ROWS, decision.get("rows").asInt());
        assertFalse(decision.has("guessed"));
    }

    /** A row has about 220 bytes that compress well, of which the id and the key are 13. */
    @Tag("twins")
    @ParameterizedTest(name = "a source {0}")
    @ValueSource(strings = {"stored as orc", "stored as parquet", "stored as textfile", "stored as avro"})
    void theBytesAreThoseOfTheColumnsThatAreWritten(String format) throws Exception {
        hive.sql("set hive.stats.column.autogather=false");
        String source = create("create external table $t (id int, k string, body string) " + format
            + "; insert into $t select id, k, concat(id, repeat('x', 200)) from " + skewed);
        assertEquals(13, explain(load("select id, k from " + source)).get("bytes").asDouble() / ROWS, 5);
        String wide = create("create external table $t (id int, body string) partitioned by (k string)");
        assertEquals(220, explain("insert into " + wide + " select id, body, k from " + source).get("bytes")
            .asDouble() / ROWS, 10);
    }

    /**
     * An insert from one file of about 1.5 MB, since the compression of less than 1 MB is not looked up. The
     * key is k, which only a sample can divide, or p, the source's own partition.
     */
    private String loadGzip(Path folder, String key) throws Exception {
        Random random = new Random(1);
        try (PrintStream out = new PrintStream(new GZIPOutputStream(
            Files.newOutputStream(folder.resolve("data.gz"))))) {
            for (int i = 0; i < ROWS; i++) {
                out.println(i + "," + random.ints(250, 0, 10).mapToObj(Integer::toString)
                    .collect(Collectors.joining()) + "x".repeat(350) + ",k" + i % 10);
            }
        }
        String source = create("create external table $t (id int, v string, k string) partitioned by "
            + "(p string) row format delimited fields terminated by ',';"
            + "alter table $t add partition (p='a') location 'file://" + folder + "'");
        return "insert into " + create("create external table $t (id int, v string) partitioned by "
            + "(k string)") + " select id, concat(v, k), " + key + " from " + source;
    }

    /** The bytes that it is expected to write, for each byte of the file. */
    private double expansion(String insert, Path folder) throws Exception {
        JsonNode decision = explain(insert);
        assertTrue(decision.has("bytes"), decision::toString);
        return decision.get("bytes").asDouble() / Files.size(folder.resolve("data.gz"));
    }

    @Test
    void gzipIsMeasuredByASampleOrElseTakenToTriple(@TempDir Path folder) throws Exception {
        assertEquals(612, explain(loadGzip(folder, "k")).get("bytes").asDouble() / ROWS, 10);
        hive.sql("set ballast.sample.bytes=0");
        assertEquals(3, expansion(loadGzip(folder, "p"), folder), 0.3);
    }

    @Test
    void aSmallStatementIsSparedTheListingThatShowsItsCompression(@TempDir Path folder) throws Exception {
        String insert = loadGzip(folder, "p");
        sandbox.editSite(Map.of("ballast.request.dir",
            Files.createDirectories(sandbox.home().resolve("gzip")).toString()));
        try {
            for (String least : List.of("1MB", "64MB")) {
                hive.sql("set ballast.min.bytes=" + least);
                Path saved = Path.of(explain(insert).get("request_file").asText());
                assertEquals(least.equals("1MB") ? List.of("gz") : List.of(),
                    new ObjectMapper().readTree(saved.toFile()).findValuesAsText("suffix"));
            }
        } finally {
            sandbox.editSite(Map.of());
        }
    }

    @Test
    void aListingThatFailsLeavesOnlyTheCompressionUnknown(@TempDir Path folder) throws Exception {
        String insert = loadGzip(folder, "p");
        hive.sql("set ballast.sample.bytes=0; set fs.file.impl.disable.cache=true; set fs.file.impl="
            + UnlistedFileSystem.class.getName());
        assertEquals(1, expansion(insert, folder), 0.1);
    }

    /** The seconds that column statistics add to the price of Hive's own plan. */
    private double priceOfSketches(int columns, int partitions) throws Exception {
        String names = IntStream.range(0, columns).mapToObj(i -> "c" + i + " int")
            .collect(Collectors.joining(", "));
        String insert = "insert into " + create("create external table $t (" + names
            + ") partitioned by (k int)") + " select " + "id, ".repeat(columns) + "id % " + partitions
            + " from " + skewed;
        double with = candidate(explain(insert)).get("seconds").asDouble();
        return with - candidate(hive.with(Map.of("hive.stats.column.autogather", "false"),
            () -> explain(insert))).get("seconds").asDouble();
    }

    @Test
    void sketchesArePricedByColumnsTimesPartitions() throws Exception {
        // A dear metastore lifts their price well above the log's rounding.
        hive.sql("set hive.stats.column.autogather=true; set ballast.moves.off=sort;"
            + "set ballast.costs=load=100");
        double few = priceOfSketches(4, 20);
        assertTrue(few > 0.5, () -> few + " s");
        assertEquals(3, priceOfSketches(12, 20) / few, 0.2);
        assertEquals(3, priceOfSketches(4, 60) / few, 0.2);
    }

    @ParameterizedTest(name = "{0} files, in groups of {1}% of the source")
    @CsvSource({"4, 40", "7, 30", "3, 200"})
    void asManyMappersAreExpectedAsTezMakes(int files, int percent) throws Exception {
        String source = create("create external table $t (id int, v string)");
        for (int i = 0; i < files; i++) {
            hive.sql("insert into " + source + " select id, repeat('x', 40) from " + skewed);
        }
        hive.sql("set hive.optimize.sort.dynamic.partition.threshold=-1; set ballast.moves.off=sort;"
            + "set mapreduce.input.fileinputformat.split.minsize=1000000;"
            + "set tez.grouping.min-size=" + files * ROWS * 46L * percent / 100);
        Run run = hive.run(load("select id, id % 2 from " + source));
        JsonNode audit = run.records().get(run.records().size() - 1);
        assertEquals(run.tasks().stream().filter(task -> task.vertex().startsWith("Map")).count(),
            audit.at("/predicted/reducers").asLong(), audit::toString);
    }

    @Test
    void aCountOfNullsDoesNotShowThatTheRestIsEven() throws Exception {
        String source = create("create external table $t stored as orc as select v, "
            + "if(id % 20 = 0, null, n) k from " + skewed
            + "; analyze table $t compute statistics for columns");
        hive.sql("set ballast.sample.bytes=0;" + Sandbox.sortAlways());
        Run run = hive.run("explain insert into " + create(BY_NUMBER) + " select * from " + source);
        assertEquals("null-count", run.decision().get("evidence").asText());
        assertTrue(run.decision().get("guessed").has("shares"));
        assertTrue(run.lines().get(0).contains("how they are divided is unknown"), run.lines()::toString);
    }

    @Test
    void aUnionWhoseBranchHasAnUnknownSizeIsNotCalledEven() throws Exception {
        Run run = hive.run("explain " + load("select id, 'open' from " + skewed
            + " union all select id, 'closed' from " + skewed
            + " where reflect('java.lang.String', 'valueOf', id) like '%77'"));
        assertTrue(run.lines().get(0).contains("how they are divided is unknown"), run.lines()::toString);
    }

    @Test
    void theTargetsOldHotPartitionIsNotNamedForARandomKey() throws Exception {
        String table = create(PLAIN + "; insert into $t select id, k from " + skewed);
        Run run = hive.run("explain insert into " + table + " select id, string(int(rand() * 5)) from "
            + skewed);
        assertEquals("target-partitions", run.decision().get("evidence").asText());
        assertTrue(run.lines().get(0).contains("how they are divided is unknown"), run.lines()::toString);
    }

    @Test
    void noColumnStatisticsAreAskedForOfAMap() throws Exception {
        hive.sql("set hive.stats.column.autogather=false; set hive.stats.autogather=false");
        String source = create("create external table $t stored as orc as select id, map('day', k) tags from "
            + skewed);
        hive.sql("set ballast.sample.bytes=0");
        List<JsonNode> pieces = AdviceBaseTest.advice(
            hive.run("explain " + load("select id, tags['day'] from " + source)).records());
        assertFalse(pieces.isEmpty());
        for (JsonNode piece : pieces) {
            for (String statement : AdviceBaseTest.statements(piece)) {
                hive.sql(statement);
            }
        }
    }

    @Test
    void aPartitionThatStaysOnOneReducerIsNamedWithTheLayoutThatCuresIt() throws Exception {
        planOneReducer();
        Run run = hive.run("insert into " + create("create table $t (id int) partitioned by (k string)"
            + " stored as orc tblproperties ('transactional'='true')") + " select id, k from " + skewed);
        assertEquals(2, run.lines().size(), run.lines()::toString);
        assertTrue(run.lines().get(1).matches(".*skewed-partition.: k=hot holds 80%.*Bucket by.*"),
            run.lines()::toString);
    }

    /** The log has the remedy only if the run took about its predicted time, so this reads the reply. */
    @Tag("slow")
    @Test
    void thatLayoutIsTheRemedyForItsWaste() throws Exception {
        planOneReducer();
        String insert = "insert into " + create("create table $t (id int, v string) partitioned by "
            + "(k string) stored as orc tblproperties ('transactional'='true')") + " select * from "
            + source("id int, v string, k string", ROWS,
                i -> i + "\t" + "v".repeat(3000) + "\t" + (i % 5 > 0 ? "hot" : "k" + i % 45));
        sandbox.editSite(Map.of("ballast.request.dir",
            Files.createDirectories(sandbox.home().resolve("remedy")).toString()));
        try {
            Path saved = Path.of(hive.run(insert).decision().get("request_file").asText());
            String remedy = new ObjectMapper().readTree(saved.toFile()).findPath("remedy").asText();
            assertTrue(remedy.contains("Bucket by"), remedy);
        } finally {
            sandbox.editSite(Map.of());
        }
    }

    @Test
    void oneRowGetsNoHintAboutSkew() throws Exception {
        Run run = hive.run(load("values (1, 'a')"));
        assertEquals(1, run.lines().size(), run.lines()::toString);
    }

    @Test
    void aLimitBoundsThePartitions() throws Exception {
        hive.sql("set ballast.min.bytes=0"); // otherwise so few rows are not weighed at all
        Run run = hive.run("insert into " + create(BY_NUMBER) + " select v, id from " + skewed + " limit 10");
        assertEquals(10, run.decision().get("partitions").asInt(), run.decision()::toString);
        assertFalse(run.decision().has("runaway"));
        assertFalse(run.decision().get("advice").toString().contains("tiny-partitions"));
    }

    @ParameterizedTest(name = "LIMIT {0}")
    @CsvSource({"10, false", "11000, true"})
    void aSmallLimitNeedsNoSample(int limit, boolean sampled) throws Exception {
        JsonNode decision = explain(load("select id, k from " + skewed + " limit " + limit));
        assertEquals(sampled, decision.has("sample"), decision::toString);
        assertEquals(!sampled, cause(decision).equals("small"), decision::toString);
        assertTrue(sampled || decision.get("advice").isEmpty(), decision::toString);
    }

    @ParameterizedTest(name = "GROUP BY {0}")
    @CsvSource(delimiter = '|', value = {"id % 7 | 70", "id | 12000", "if(id % 2 = 0, 0, null) | 20"})
    void theGroupsOfARollUpAreCounted(String group, int rows) throws Exception {
        JsonNode decision = explain(load("select count(*), k from " + skewed + " group by " + group + ", k"));
        assertEquals(rows, decision.get("rows").asInt(), decision::toString);
        assertEquals(rows == ROWS ? 0.8 : 0.1, decision.at("/hottest/0/share").asDouble(), 0.001);
    }

    /** The sample reads a tenth of 200,000 rows. */
    @ParameterizedTest(name = "a part of the source, and GROUP BY {0}")
    @CsvSource(delimiter = '|', value = {"id | 200000 | false", "id div 2 | 100000 | false",
        "id div 4 | 50000 | false", "id % 50 | 50 | false", "id % 50000 | 50000 | true",
        "if(id % 2 = 0, 0, id) | 100001 | false"})
    void groupsAreCountedWithin2xOrToldAsAGuess(String group, int rows, boolean guessed) throws Exception {
        String source = source("id int, k string, v string", 200_000, i -> i + "\ta\t" + "v".repeat(10));
        hive.sql("set ballast.sample.bytes=400000");
        JsonNode decision = explain(load("select count(*), k from " + source + " group by " + group + ", k"));
        assertTrue(decision.at("/sample/rows").asInt() < 40_000, decision::toString);
        assertEquals(guessed, decision.at("/guessed/rows").asText().contains("GROUP BY"), decision::toString);
        double ratio = decision.get("rows").asDouble() / rows;
        assertTrue(guessed || ratio > 0.5 && ratio < 2, decision::toString);
    }

    @Test
    void aFilterIsJudgedByTheSampleAndNotByStatistics() throws Exception {
        String source = create(PLAIN + "; insert into $t select id, k from " + skewed);
        String insert = load("select * from " + source + " where id % 100 = 1");
        assertEquals(ROWS / 100, explain(insert).get("rows").asInt());
        hive.sql("set ballast.sample.bytes=0");
        Run run = hive.run("explain " + insert);
        assertTrue(run.decision().at("/guessed/rows").asText().contains("filter"), run.decision()::toString);
        assertFalse(run.lines().get(0).contains("~"), run.lines()::toString);
    }

    @Test
    void aSourceThatAJoinPrunesIsAGuess() throws Exception {
        String facts = create("create external table $t (id int) partitioned by (n int) stored as orc;"
            + "insert into $t select id, n from " + skewed);
        String wanted = create("create external table $t as select -3 n, 'a' name union all select 0, 'b'");
        JsonNode decision = explain("insert into " + create(BY_NUMBER) + " select id, f.n from " + facts
            + " f join " + wanted + " w on f.n = w.n where name = 'a'");
        assertTrue(decision.at("/guessed/shares").asText().contains("while the job runs"),
            decision::toString);
    }

    @Test
    void theLimitIsRaisedForAKeyFromTheFilesName() throws Exception {
        String source = source("id int", 1, i -> "0");
        Path folder = Path.of(hive.sql("select input__file__name from " + source).get(0).substring(5))
            .getParent();
        for (int file = 1; file < 130; file++) {
            Files.writeString(folder.resolve("part" + file), file + "\n");
        }
        hive.sql("set ballast.min.bytes=");
        Run run = hive.run(load("select id, regexp_extract(INPUT__FILE__NAME, '[^/]*$', 0) from " + source));
        assertEquals(130, run.decision().get("partitions").asInt());
        assertEquals(130, run.records().get(1).at("/actual/partitions").asInt());
    }
}
