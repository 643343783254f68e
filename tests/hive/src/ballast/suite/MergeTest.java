package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Hive's job that merges small files: asked for in place of the sorted shuffle, or skipped after it. */
class MergeTest extends HiveCase {
    private static final String ORC = PLAIN + " stored as orc";
    private static final String ORC_PACKAGE = "org.apache.hadoop.hive.ql.io.orc.";
    private static final String MERGING = "hive.merge.tezfiles";

    /** (id, v, k) with fresh statistics, and enough keys for Hive 4 to choose the sorted shuffle. */
    private static String large;

    /** A merge takes half a second to start, so it pays only for a large source, or for dear files. */
    private static String largeRow(int i) {
        String key = i % 5 > 0 ? "hot" : i % 10 == 0 ? COLD.get(i / 10 % COLD.size()) : "key" + i / 10 % 12;
        return i + "\t" + "v".repeat(10_000) + "\t" + key;
    }

    @BeforeEach
    void createSource() throws Exception {
        hive.sql("set ballast.reducers=; set ballast.file.cost.bytes=; set tez.grouping.min-size=40000000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=40000000");
        if (large == null) {
            large = source("id int, v string, k string", ROWS, MergeTest::largeRow);
            hive.sql("analyze table " + large + " compute statistics for columns");
        }
    }

    static boolean merged(Run run) {
        return run.tasks().stream().anyMatch(task -> task.vertex().startsWith("File Merge"));
    }

    private static String insert(String source) {
        return "insert into $t partition (k) select id, k from " + source;
    }

    @Tag("twins")
    @Test
    void mappersWriteAndHiveMergesTheirFiles() throws Exception {
        // Stock Hive 3 fails to store column statistics for this source.
        hive.sql("set ballast.moves.off=lanes,batch,route; set hive.stats.column.autogather="
            + !Sandbox.isHive3());
        Twins twins = twins(ORC, insert(large));
        assertEquals(!Sandbox.isHive3(), merged(twins.on()), twins.decision()::toString);
        if (!Sandbox.isHive3()) {
            assertEquals(List.of("unsort", "merge"), moves(twins.decision()));
            assertEquals(twins.stock().files, twins.routed().files);
            assertFalse(twins.on().records().get(1).get("actual").has("files"));
            assertSameColumnStatistics(twins);
        }
        assertEquals(List.of(MERGING + "=false"), hive.sql("set " + MERGING));
    }

    @ParameterizedTest(name = "the user's own merge follows mappers that write: {0}")
    @CsvSource({"orc.compress, ZLIB, true", "orc.bloom.filter.columns, id, false"})
    void theShuffleGoesOnlyIfTheMergeThatFollowsIsSafe(String option, String value, boolean goes)
        throws Exception {
        hive.sql("set ballast.moves.off=lanes,batch,route; set hive.merge.tezfiles=true");
        Twins twins = twins(ORC + " tblproperties ('" + option + "'='" + value + "')", insert(large));
        assertEquals(goes ? List.of("unsort") : List.of(), moves(twins.decision()),
            twins.decision()::toString);
        assertEquals(goes, merged(twins.on()));
        assertEquals(!goes,
            candidate(twins.decision(), "unsort").path("refused").asText().contains("merges small files"));
        assertEquals(ROWS, twins.on().affected());
    }

    @ParameterizedTest(name = "files are merged beside earlier ones, or in their place: {0}")
    @CsvSource({"into, 12001", "overwrite table, 12000"})
    void mappersFilesAreMergedUnderAStaticKey(String verb, int rows) throws Exception {
        hive.sql("set ballast.moves.off=lanes,batch,sort; set ballast.file.cost.bytes=100MB; "
            + "set ballast.slots=4;"
            + "set tez.grouping.min-size=92000; set mapreduce.input.fileinputformat.split.maxsize=92000;"
            + "set hive.optimize.sort.dynamic.partition.threshold=-1");
        Twins twins = twins("create external table $t (id int) partitioned by (day int, k string) stored as "
            + "orc tblproperties ('external.table.purge'='true'); insert into $t values (-1, 1, 'hot')",
            "insert " + verb + " $t partition (day=1, k) select id, k from " + skewed);
        assertEquals("applied merged", twins.text("outcome") + " " + twins.text("cause"),
            twins.decision()::toString);
        assertTrue(merged(twins.on()) && twins.routed().files < twins.stock().files);
        assertEquals(rows, twins.routed().allRows().size());
    }

    @ParameterizedTest(name = "no merge: {0} {1} {2}")
    @CsvSource(delimiter = '|', value = {
        "stored as parquet | | | not plain ORC",
        "stored as orc tblproperties (\"orc.bloom.filter.columns\"=\"id\") | | | not plain ORC",
        "skewed by (id) on (1) stored as directories stored as orc | | | not plain ORC",
        "stored as inputformat \"" + ORC_PACKAGE + "OrcFileStripeMergeInputFormat\" outputformat \""
            + ORC_PACKAGE + "OrcOutputFormat\" | | | not plain ORC",
        "stored as orc | order by id | | asks for an order",
        "stored as orc | | set hive.merge.tezfiles=true; set hive.merge.tezfiles=false | the session sets",
        "stored as orc | | set hive.merge.orcfile.stripe.level=false | written twice"})
    void theMergeIsRefused(String storage, String clause, String setting, String reason) throws Exception {
        hive.sql("set hive.optimize.sort.dynamic.partition.threshold=-1;" + (setting == null ? "" : setting));
        JsonNode decision = explain(insert(large).replace("$t", create(PLAIN + " " + storage)) + " "
            + (clause == null ? "" : clause));
        assertTrue(candidate(decision, "merge").path("refused").asText().contains(reason),
            decision::toString);
    }

    @Tag("twins")
    @Test
    void aMergeThatWouldRemoveFewFilesIsSkipped() throws Exception {
        String source = source("id int, k string", ROWS, i -> i + "\t" + (i % 5 > 0 ? "hot" : i / 5 % 40));
        sortOnHive3();
        hive.sql("set hive.merge.tezfiles=true; set ballast.reducers=3; set ballast.file.cost.bytes=0");
        Twins few = twins(ORC, insert(source)).assertApplied();
        assertTrue(few.decision().path("skip_merge").asBoolean(), few.decision()::toString);
        assertFalse(merged(few.on()));
    }

    @Test
    void aMergeThatRemovesManyFilesOrThatTheSessionTunedStays() throws Exception {
        String insert = insert(large).replace("$t", create(ORC));
        hive.sql("set hive.merge.tezfiles=true; set ballast.reducers=12");
        JsonNode many = explain(insert);
        assertTrue(candidate(many, "route", "skip-merge").path("refused").asText().contains("removes"),
            many::toString);
        hive.sql("set ballast.reducers=3; set hive.merge.smallfiles.avgsize=100000000");
        Run run = hive.run(insert);
        assertEquals(List.of("route"), moves(run.decision()), run.decision()::toString);
        assertTrue(merged(run));
        assertEquals(ROWS, run.affected());
    }

    @ParameterizedTest(name = "a merge of text that spreading sets off is not counted as rows, on {0}")
    @CsvSource({"tez, tezfiles", "mr, mapredfiles"})
    void aMergeDoesNotChangeTheRowsAffected(String engine, String merging) throws Exception {
        hive.sql("set hive.execution.engine=" + engine + "; set hive.merge." + merging + "=true;"
            + "set hive.merge.smallfiles.avgsize=100000000; set ballast.reducers=3;" + Sandbox.sortAlways());
        Twins twins = twins(PLAIN, insert(large));
        assertEquals(List.of("route"), moves(twins.decision()), twins.decision()::toString);
        assertEquals(3, twins.on().records().get(1).at("/actual/reducers").asInt());
        assertEquals(twins.stock().files, twins.routed().files, "the pieces were merged");
        assertEquals(ROWS, twins.on().affected());
    }

    @ParameterizedTest(name = "a static insert: {0}")
    @CsvSource({"partitioned by (k string), partition (k='a')", "'', ''"})
    void aStaticInsertsFilesAreMergedWhereTheyCostEnough(String layout, String spec) throws Exception {
        hive.sql("set ballast.moves.off=; set tez.grouping.min-size=92000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=92000");
        String ddl = "create external table $t (id int) " + layout + " stored as orc";
        String source = source("id int, v string", ROWS, i -> i + "\tsome value " + i);
        hive.sql("analyze table " + source + " compute statistics");
        String insert = "insert into $t " + spec + " select id from " + source;
        assertTrue(candidate(explain(insert.replace("$t", create(ddl))), "merge").get("refused").asText()
            .contains("ballast.file.cost.bytes"));
        hive.sql("set ballast.file.cost.bytes=100MB");
        Twins twins = twins(ddl, insert);
        assertEquals("merged", twins.text("cause"), twins.decision()::toString);
        assertEquals(List.of(3, 1), List.of(twins.stock().files, twins.routed().files));
    }
}
