package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Whole batches to the ORC writer, which must leave every byte of every file as it was. */
class BatchTest extends HiveCase {
    /** Hive vectorizes no function that makes a nested value. */
    private static final List<TypedSource.Column> COLUMNS =
        TypedSource.COLUMNS.stream()
        .filter(column -> !column.value().matches("(map|array|named_struct)\\(.*"))
            .toList();
    private static TypedSource typed;

    @BeforeEach
    void readInOneTask() throws Exception {
        typed = typed == null ? TypedSource.create(sandbox) : typed;
        planOneReducer();
        hive.sql("set tez.grouping.min-size=90000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=90000000;"
            + "set hive.stats.column.autogather=false");
    }

    private List<String> digests(String table) throws Exception {
        Path folder = sandbox.home().resolve("warehouse/" + table);
        List<Path> files;
        try (Stream<Path> paths = Files.walk(folder)) {
            files = paths.filter(path ->
                path.getFileName().toString().matches("\\d+_\\d+(_copy_\\d+)?")).sorted()
                .toList();
        }
        String[] digests = new String[files.size()];
        for (int i = 0; i < digests.length; i++) {
            byte[] bytes = Files.readAllBytes(files.get(i));
            digests[i] = folder.relativize(files.get(i)) + " " + bytes.length + " " + Arrays.hashCode(bytes);
        }
        return List.of(digests);
    }

    /** The rows that tasks have logged as handed over in whole batches, since the server started. */
    private long batched() throws Exception {
        return Pattern.compile("Ballast gave ORC (\\d+) rows").matcher(sandbox.hiveLog()).results()
            .mapToLong(line -> Long.parseLong(line.group(1))).sum();
    }

    /** One mapper reads one file, so that the rows come in one order. */
    @Tag("twins")
    @ParameterizedTest(name = "the same bytes for every type: {0}")
    @CsvSource(delimiter = '|', value = {
        "no partitions | | | | | batch",
        "a static partition, and a filter | partitioned by (k int) | partition (k=1) | | where id % 3 > 0 | "
        + "batch",
        "reducers | partitioned by (k int) | partition (k) | , m | | batch",
        "lanes | partitioned by (k int) | partition (k) | , m | | lanes"})
    void filesKeepTheirBytes(String what, String layout, String spec, String key, String filter, String move)
        throws Exception {
        String source = create("create external table $t like " + typed.text() + ";"
            + "load data local inpath '" + typed.files().get(0) + "' into table $t;"
            + "analyze table $t compute statistics"); // the gain is judged by Hive's guess of the rows
        String others = move.equals("lanes") ? "route" : "route,lanes";
        hive.sql(Sandbox.sortAlways());
        String[] tables = new String[2];
        for (int batches = 0; batches < 2; batches++) {
            tables[batches] = create("create external table $t (id int" + TypedSource.declare(COLUMNS) + ") "
                + (layout == null ? "" : layout) + " stored as orc");
            hive.sql("set ballast.moves.off=" + others + (batches == 0 ? ",batch" : ""));
            long before = batched();
            Run run = hive.run("insert into " + tables[batches] + " " + (spec == null ? "" : spec)
                + " select id"
                + TypedSource.select(COLUMNS) + (key == null ? "" : key) + " from " + source + " "
                + (filter == null ? "" : filter));
            assertTrue(batches == 0 || moves(run.decision()).containsAll(List.of(move, "batch")),
                run.records()::toString);
            long rows = Long.parseLong(hive.sql("select count(*) from " + tables[batches]).get(0));
            long batched = batched() - before;
            assertTrue(batches == 0 ? batched == 0 : batched > 0.8 * rows, batched + " of " + rows);
        }
        assertTrue(digests(tables[0]).size() > 0);
        assertEquals(digests(tables[0]), digests(tables[1]));
        assertEquals(snapshot(tables[0]).numRows, snapshot(tables[1]).numRows);
    }

    @Test
    void aStaticInsertIsLogged() throws Exception {
        String insert = "insert into $t select id, v from " + skewed;
        String table = create("create table $t (id int, v string) stored as orc" + LaneCase.INSERT_ONLY);
        Run run = hive.run(insert.replace("$t", table));
        assertEquals("applied same-files", run.decision().get("outcome").asText() + " "
            + run.decision().get("cause").asText());
        assertEquals(List.of("Ballast: default." + table
            + ": gave the ORC writers whole batches of rows, not one row at a time."), run.lines());
        assertEquals(sorted("select id, v from " + skewed), sorted("select * from " + table));
        assertEquals(List.of("numRows\t" + ROWS), hive.sql("show tblproperties " + table).stream()
            .filter(line -> line.startsWith("numRows")).toList());

        for (String setting : List.of("ballast.min.bytes=1GB", "ballast.moves.off=batch",
            "hive.vectorized.execution.enabled=false")) {
            hive.sql("set ballast.min.bytes=1KB; set ballast.moves.off=; set " + setting);
            assertEquals("declined", explain(insert.replace("$t", table)).get("outcome").asText(), setting);
        }
    }

    @Test
    void adviseModeOnlySaysSo() throws Exception {
        hive.sql("set ballast.mode=advise");
        Run run = hive.run("insert into "
            + create("create external table $t (id int, v string) stored as orc")
            + " select id, v from " + skewed);
        assertEquals("advised", run.decision().get("outcome").asText());
        assertTrue(run.lines().get(0).contains("would give"));
    }

    @ParameterizedTest(name = "no batches: {1}")
    @CsvSource(delimiter = '|', value = {"stored as parquet | Hive's ORC writer",
        "stored as orc tblproperties (\"transactional\"=\"true\") | gives each row an id"})
    void batchesAreRefused(String storage, String reason) throws Exception {
        hive.sql(Sandbox.sortAlways());
        String table = create((storage.contains("transactional") ? PLAIN.replace("external ", "") : PLAIN)
            + " "
            + storage);
        JsonNode decision = explain("insert into " + table + " select id, k from " + skewed);
        assertTrue(candidate(decision, "batch").path("refused").asText().contains(reason),
            decision::toString);
    }
}
