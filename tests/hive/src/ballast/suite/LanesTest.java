package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.Stamp;
import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Feeders that write their heavy partitions themselves. */
class LanesTest extends HiveCase {
    private static final String TABLE =
        "create external table $t (id int, v string) partitioned by (k string)";
    private static final String ORC = TABLE + " stored as orc";
    private static final int MAPPERS = 3;

    private String insert;

    @BeforeEach
    void allowLanes() throws Exception {
        hive.sql(LaneCase.SETTINGS);
        insert = "insert into $t partition (k) select id, v, k from " + skewed;
    }

    private Twins assertLaned(Twins twins, long shuffled) throws Exception {
        assertEquals("applied", twins.text("outcome"), twins.decision()::toString);
        assertTrue(moves(twins.decision()).contains("lanes"), twins.decision()::toString);
        assertEquals(shuffled, LaneCase.shuffled(twins.on(), twins.table()));
        LaneCase.assertNoStrayFile(sandbox, twins.offTable(), twins.table(), twins.routed());
        return twins;
    }

    @Tag("twins")
    @ParameterizedTest(name = "{0}, vectorized: {1}")
    @CsvSource({"orc, true", "orc, false", "parquet, true", "avro, true", "textfile, false"})
    void theHotPartitionIsNotShuffled(String format, boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        Twins twins = assertLaned(twins(TABLE + " stored as " + format, insert), ROWS / 5);
        assertSameColumnStatistics(twins);
        assertEquals(vectorized && format.matches("orc|parquet"), moves(twins.decision()).contains("batch"));
        assertEquals("laned", twins.text("cause"));
        assertTrue(twins.on().lines().get(0).contains("had each task write k=hot itself"));
        JsonNode actual = twins.on().records().get(1).get("actual");
        assertEquals(List.of(ROWS, ROWS * 4 / 5, twins.routed().files), List.of(actual.get("rows").asInt(),
            actual.get("lane_rows").asInt(), actual.get("files").asInt()));
    }

    @Tag("twins")
    @ParameterizedTest(name = "transactional:{0}")
    @ValueSource(strings = {LaneCase.INSERT_ONLY, LaneCase.FULL_ACID})
    void aTransactionalTableGetsLanesWhereThatIsSafe(String properties) throws Exception {
        Twins twins = twins(ORC.replace("external ", "") + properties + ";" + insert + " where id < 50",
            insert.replace("into", "overwrite table"));
        assertEquals(LaneCase.allows(properties), moves(twins.decision()).contains("lanes"));
        assertEquals(LaneCase.allows(properties) ? ROWS / 5 : ROWS,
            LaneCase.shuffled(twins.on(), twins.table()));
        assertEquals(ROWS, twins.routed().allRows().size());
    }

    @Tag("twins")
    @ParameterizedTest(name = "with no statistics and no sample, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void theGateFindsTheHotPartitionByItself(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        hive.sql("set ballast.sample.bytes=0");
        Twins twins = assertLaned(twins(ORC, insert), ROWS / 5);
        assertEquals("none", twins.text("evidence"));
        assertFalse(twins.decision().has("predicted_gain"));
        assertEquals(twins.stock().files + MAPPERS - 1, twins.routed().files);
    }

    @Tag("twins")
    @Tag("slow")
    @ParameterizedTest(name = "behind {0}")
    @CsvSource(delimiter = '|', value = {
        "a shuffled join | select a.id, a.v, b.k from $s a join $s b on a.id = b.id | 2400",
        "a window | select id, string(rank() over (partition by id % 7 order by id)), k from $s | 2400",
        "a union | select id, v, k from $s union all select -id, upper(v), k from $s | 4800"})
    void otherFeedersHaveLanesToo(String what, String query, int shuffled) throws Exception {
        hive.sql("set hive.auto.convert.join=false; set hive.exec.reducers.max=12;"
            + "set ballast.moves.off=route");
        assertLaned(twins(ORC, "insert into $t partition (k) " + query.replace("$s", skewed)), shuffled);
    }

    @Test
    void aUsersFunctionMayGiveAnotherColumn() throws Exception {
        hive.sql("create temporary function stamp as '" + Stamp.class.getName() + "'");
        String table = create(ORC);
        Run run = hive.run(insert.replace("$t", table).replace(" v,", " string(stamp(id)),"));
        assertEquals(ROWS / 5, LaneCase.shuffled(run, table));
        assertEquals(sorted("select id from " + skewed), sorted("select id from " + table));
    }

    @Tag("twins")
    @Test
    void eachBranchOfAMultiInsertHasItsOwnLanes() throws Exception {
        String ddl = ORC.replace("(k string)", "(part int, k string)");
        Twins twins = twins(ddl, "from " + skewed + " insert into $t partition (part=1, k) select id, v, k"
            + " insert into $t partition (part=2, k) select id, 'same', k where id >= 6000");
        assertEquals(2, twins.on().decisions().stream().filter(one -> moves(one).contains("lanes")).count());
        assertEquals(ROWS / 5 + ROWS / 10, LaneCase.shuffled(twins.on(), twins.table()));
    }

    @Test
    void keysThatShareAFolderShareALane() throws Exception {
        String source = source("id int, k string", ROWS,
            i -> i + "\t" + List.of("\\N", "", "__HIVE_DEFAULT_PARTITION__", "\\N", "k" + i % 150)
            .get(i % 5));
        String table = create(PLAIN + " stored as orc");
        Run run = hive.run("insert into " + table + " select * from " + source);
        assertEquals(ROWS / 5, LaneCase.shuffled(run, table));
        assertEquals("" + ROWS * 4 / 5, snapshot(table).numRows.get("[__HIVE_DEFAULT_PARTITION__]"));
        assertEquals(sorted("select id from " + source), sorted("select id from " + table));
    }

    @Test
    void aSourceInOrderOfTheKeyGetsNoMoreLanesThanTheHeapHolds() throws Exception {
        hive.sql("set ballast.sample.bytes=0; set tez.grouping.min-size=9000000;"
            + "set hive.tez.container.size=640;"
            + "set mapreduce.input.fileinputformat.split.maxsize=9000000; set ballast.slots=1");
        String source = source("id int, k string", ROWS, i -> i + "\tk" + i / 1500);
        assertLaned(twins(PLAIN + " stored as orc", "insert into $t select * from " + source),
            ROWS - 2 * 1500);
    }

    @Test
    void adviseModePromisesTheSureGainWhereLanesAreAGuess() throws Exception {
        hive.sql("set ballast.mode=advise; set ballast.history=true; set ballast.sample.bytes=0");
        List<JsonNode> records = hive.run(insert.replace("$t", create(ORC))).records();
        assertTrue(moves(records.get(0)).contains("lanes"), records::toString);
        assertEquals("none", records.get(0).get("evidence").asText());
        JsonNode predicted = records.get(1).get("predicted");
        assertTrue(predicted.get("advised_seconds").asDouble() < predicted.get("seconds").asDouble());
    }

    @Test
    void aRunawayKeyStillFails() throws Exception {
        hive.sql("set ballast.sample.bytes=0");
        String runaway = "insert into " + create(ORC) + " select id, v, if(n = 0, 'hot', v) from " + skewed;
        assertTrue(moves(explain(runaway)).contains("lanes"));
        assertTrue(assertThrows(SQLException.class, () -> hive.sql(runaway)).getMessage().contains("20004"));
    }

    @Tag("slow")
    @Test
    void aPlanWithoutAShuffleGetsOneForItsSmallPartitionsAlone() throws Exception {
        String source = source("id int, v string, k string", ROWS,
            i -> i + "\t" + "v".repeat(5000) + "\t" + (i % 5 > 0 ? "hot" : "k" + i / 5 % 99));
        hive.sql("set ballast.file.cost.bytes=200KB; set ballast.slots=2;"
            + "set tez.grouping.min-size=20000000; set tez.grouping.max-size=25000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=20000000;"
            + RandomDraw.SORT_BY_DEFAULT
            + "; set hive.tez.container.size=24000;" // Hive then sees room for all
            + "analyze table " + source + " compute statistics for columns");
        Twins twins = assertLaned(twins(ORC, "insert into $t select * from " + source), ROWS / 5);
        assertEquals(List.of("sort", "lanes"), moves(twins.decision()).subList(0, 2));
        assertTrue(twins.routed().files < 0.6 * twins.stock().files, twins.decision()::toString);

        // Only the trial with the shuffle shows that this key allows no lanes.
        JsonNode decision = explain("insert into " + create(ORC.replace("k string", "k decimal(4,0)"))
            + " select id, v, nvl(cast(substr(k, 2) as decimal(4,0)), -1) from " + source);
        assertFalse(decision.get("candidates").get(0).toString().contains("lanes"), decision::toString);
        assertTrue(decision.path("predicted_gain").asDouble(1) >= 1, decision::toString);
        assertEquals(decision.has("reshaped"), decision.has("predicted_gain") && moves(decision)
            .contains("sort"));
    }

    @ParameterizedTest(name = "no lanes: {3}")
    @CsvSource(delimiter = '|', value = {
        " | select id, v, if(rand() < 0.9, k, 0) from $s | | rand",
        " | select id, v, k from $s where rand() < 0.9 | | rand",
        " | select id, v, k from (select * from $s sort by v) s where id > 0 | set "
        + "hive.remove.orderby.in.subquery"
            + "=false | has no key",
        " | select id, v, k from (select *, row_number() over (partition by id order by n) r from $s) s "
            + "where r = 1 | | window",
        " | select id, v, k from $s order by id | | sorts the rows",
        "stored as sequencefile | select id, v, k from $s | | the format SequenceFile",
        "tblproperties (\"skip.header.line.count\"=\"1\") | select id, v, k from $s | | skip.header",
        " | select id, v, k from $s | set mapreduce.job.reduces=3 | fixes the count",
        " | select id, v, k from $s | set tez.runtime.pipelined-shuffle.enabled=TRUE | pipelined",
        "stored as parquet | select id, v, k from $s | set hive.tez.container.size=400 | no room",
        " | select id, v, string(id % 50) from $s | | no partition has"})
    void lanesAreRefused(String storage, String query, String setting, String reason) throws Exception {
        hive.sql(setting == null ? "" : setting);
        JsonNode decision = explain("insert into " + create(TABLE + " " + (storage == null ? "" : storage))
            + " "
            + query.replace("$s", skewed));
        assertTrue(candidate(decision, "lanes").path("refused").asText().contains(reason),
            decision::toString);
    }

    /** A scan that lists its files late would take a lane's new folder for part of the table. */
    @Test
    void aTransactionalTableThatIsAlsoReadGetsNoLanes() throws Exception {
        String table = create(ORC.replace("external ", "") + LaneCase.INSERT_ONLY);
        String view = create("create view $t as select * from " + table);
        JsonNode decision = explain(insert.replace("$t", table) + " union all select * from " + view);
        assertTrue(candidate(decision, "lanes").path("refused").asText().contains("its own lanes"),
            decision::toString);
    }

    /** The shuffle drops such a key on its way to a writer that is not vectorized, and keeps it otherwise. */
    @ParameterizedTest(name = "a map with a NULL key, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void aMapIsWrittenAsAfterTheShuffle(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        Twins twins = twins(ORC.replace("v string", "v map<string,int>"),
            insert.replace(" v,", " map(if(id % 2 = 0, v, null), id),"));
        assertEquals(vectorized, moves(twins.decision()).contains("lanes"), twins.decision()::toString);
        assertEquals(vectorized, twins.stock().allRows().toString().contains("{null:"));
    }

    /** The planner expects each mapper to have 100 KB of the hot partition. The union's second has 1 KB. */
    @Tag("twins")
    @ParameterizedTest(name = "a feeder with too few rows for a file shuffles them, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void aLaneOpensOnlyOnRowsInHand(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        hive.sql("set ballast.moves.off=route");
        String few = source("id int, v string, k string", 40, i -> -i + "\tv\thot");
        assertLaned(twins(ORC, insert + " union all select * from " + few), ROWS / 5 + 40);
    }

    /** Such a file would hold next to nothing. */
    @ParameterizedTest(name = "NULLs and keys earn no lane, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void onlyWhatIsWrittenEarnsALane(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        hive.sql("set ballast.moves.off=route");
        assertLaned(twins(ORC, "insert into $t select if(id < 0, id, null), if(id < 0, v, null), k from "
            + skewed), ROWS);
    }

    /** The copies of a hundred NULLs a row fill the 4 MB of a text file's lane before it has 38 KB. */
    @ParameterizedTest(name = "held rows that fill their memory are shuffled, vectorized: {0}")
    @ValueSource(booleans = {true, false})
    void heldRowsAreBounded(boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        hive.sql("set ballast.moves.off=route; set ballast.file.cost.bytes=600;"
            + "set hive.stats.column.autogather=false");
        Twins twins = twins(TABLE.replace("v string", "v array<int>"), "insert into $t select id, array("
            + "if(id < 0, id, null), ".repeat(99) + "id), k from " + skewed);
        assertLaned(twins, ROWS);
    }

    /** The planner goes by the bytes that each of 30 mappers reads, and they write a tenth of those. */
    @Test
    void manySmallFeedersAddNoFile() throws Exception {
        String source = source("id int, v string, k string", 0, i -> "");
        Path folder = Path.of(URI.create(hive.sql("describe formatted " + source).stream()
            .filter(line -> line.startsWith("Location")).findFirst().orElseThrow().split("\t")[1].trim()));
        for (int file = 0; file < 30; file++) {
            Files.write(folder.resolve("part" + file), IntStream.range(file * 100, file * 100 + 100)
                .mapToObj(i -> i + "\t" + "v".repeat(150) + "\t" + (i % 10 > 0 ? "hot" : "k" + i % 90))
                .toList());
        }
        hive.sql("set tez.grouping.min-size=9000; set tez.grouping.max-size=9000;"
            + "set ballast.moves.off=route");
        Twins twins =
            assertLaned(twins(ORC, "insert into $t select id, substr(v, 1, 1), k from " + source), 3000);
        assertEquals(twins.stock().files, twins.routed().files);
    }

    @Tag("twins")
    @Tag("slow")
    @ParameterizedTest(name = "a table that is overwritten from itself{0} gets the files of stock Hive")
    @ValueSource(strings = {"", " distribute by k"})
    void aCompactionAddsNoFile(String clause) throws Exception {
        Twins twins = twins(ORC + ";" + insert + ";" + insert,
            "insert overwrite table $t partition (k) select * from $t" + clause);
        assertEquals(COLD.size() + 1, twins.routed().files);
        assertTrue(twins.decision().toString().contains(Sandbox.isHive3() && !clause.isEmpty()
            ? "key is too short" : "overwrites the table that it reads"),
            twins.decision()::toString);
    }

    @Test
    void aNewTableHasLanes() throws Exception {
        String table = newName();
        Run run = hive.run("create external table " + table + " partitioned by (k) stored as orc as "
            + "select id, k from " + skewed);
        assertEquals(ROWS / 5, LaneCase.shuffled(run, table));
        assertEquals(sorted("select id from " + skewed), sorted("select id from " + table));
    }

    @Tag("twins")
    @Test
    void theRestIsRoutedAroundTheLanes() throws Exception {
        hive.sql("set hive.exec.reducers.bytes.per.reducer=1000000000; set hive.exec.reducers.max=8;"
            // one lane
            + "set ballast.slots=3; set hive.tez.container.size=256; set tez.runtime.io.sort.mb=8");
        String source = source("id int, k string", ROWS,
            i -> i + "\t" + (i % 10 < 6 ? "hot" : i % 10 < 9 ? "warm" : "k" + i / 10 % 9));
        Twins twins = assertLaned(twins(PLAIN + " stored as orc", "insert into $t select * from " + source),
            ROWS * 4 / 10);
        assertEquals(List.of("lanes", "route"), shaping(twins.decision()));
        assertTrue(twins.on().records().get(1).at("/actual/busiest_rows").asInt() < ROWS * 3 / 10);
    }
}
