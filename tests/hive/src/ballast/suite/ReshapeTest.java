package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.hive.BallastHook;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.Detour;
import ballast.server.Idle;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The analyzer hook. With few keys and good statistics, Hive plans no sorted shuffle by itself. */
class ReshapeTest extends HiveCase {
    private static final String ORC = PLAIN + " stored as orc";
    private static final String BUCKETED = "create external table $t (id int) partitioned by (k string) "
        + "clustered by (id) sorted by (id) into 2 buckets stored as orc";
    private static final String THRESHOLD = "hive.optimize.sort.dynamic.partition.threshold";

    /** (id, k) with fresh statistics: a hot key, and the default partition spelt in three ways. */
    private static String few;

    @BeforeEach
    void createSource() throws Exception {
        // Stock Hive 3 fails to store the statistics of ''. From 4.1 on, only the sorted shuffle would
        // put NULLs last.
        hive.sql(Sandbox.isHive3() ? "set hive.stats.column.autogather=false"
            : "set hive.default.nulls.last=false");
        fixReducers();
        // A shuffle pays only where enough mappers share the sending.
        hive.sql("set mapreduce.input.fileinputformat.split.maxsize=35000; set tez.grouping.min-size=35000");
        if (few == null) {
            List<String> keys = List.of("hot", "hot", "hot", "\\N", "", "__HIVE_DEFAULT_PARTITION__", "A");
            few = source("id int, k string", ROWS, i -> i + "\t" + keys.get(i % keys.size()));
            hive.sql("analyze table " + few + " compute statistics for columns");
        }
    }

    private static void assertFreed(Twins twins) {
        if (Sandbox.isHive3()) {
            twins.assertDeclined("shape", "Hive");
        } else {
            assertEquals("bucket-locked", twins.text("reshaped"), twins.decision()::toString);
        }
    }

    /** Hive's sorted shuffle puts the bucket's number in a spare vector, as a function has left that. */
    @Tag("twins")
    @Test
    void aFunctionLeavesNoNullInTheBucketsNumber() throws Exception {
        Twins twins = twins(BUCKETED, "insert into $t partition (k) select * from " + few
            + " where upper(k) is null or lower(k) <> 'x'");
        assertFreed(twins);
        assertEquals(ROWS, twins.routed().allRows().size());
    }

    @Tag("twins")
    @ParameterizedTest(name = "a bucket-locked plan is freed, and keeps every alias: {0}")
    @ValueSource(strings = {BUCKETED, "create table $t (id int) partitioned by (k string) clustered by (id) "
        + "into 2 buckets stored as orc tblproperties ('transactional'='true')"})
    void bucketLocked(String ddl) throws Exception {
        List<String> setting = hive.sql("set " + THRESHOLD);
        Twins twins = twins(ddl, "insert into $t partition (k) select * from " + few);
        assertFreed(twins);
        assertEquals(2, twins.off().writers(twins.offTable()).length);
        assertEquals(Sandbox.isHive3() ? 2 : REDUCERS, twins.on().writers(twins.table()).length);
        assertEquals(ROWS, twins.routed().allRows().size());
        assertEquals(setting, hive.sql("set " + THRESHOLD));
    }

    @Tag("twins")
    @Test
    void aKeyThatSpellsABucketsNumberKeepsItsRowCount() throws Exception {
        Twins twins = twins(BUCKETED, "insert into $t partition (k) select id, if(k = 'hot', '1000000', "
            + "if(k = 'A', 'a-000001', '1')) from " + few);
        assertFreed(twins);
        assertEquals(ROWS, twins.routed().numRows.values().stream().mapToInt(Integer::parseInt).sum());
    }

    @Tag("twins")
    @Test
    void noColumnStatisticsGoStaleUnnoticed() throws Exception {
        String table = create("create table $t (id int) partitioned by (k string) stored as orc;"
            + "set hive.stats.column.autogather=true; insert into $t partition (k='hot') values (1)");
        Run run = hive.run("insert into " + table + " partition (k) select id, k from " + few
            + " distribute by k");
        assertEquals("distributed", run.decision().path("reshaped").asText(), run.decision()::toString);
        assertEquals(List.of("11999"), hive.sql("select max(id) from " + table + " where k = 'hot'"));
    }

    @Tag("twins")
    @Test
    void aUnionThatMappersWriteIsSeenToo() throws Exception {
        // Stock Hive 3 counts the rows of only one branch.
        hive.sql("set ballast.file.cost.bytes=1MB; set ballast.reducers=2; set hive.stats.autogather="
            + !Sandbox.isHive3());
        Twins twins = twins(ORC, "insert into $t partition (k) select id, k from " + few
            + " union all select -id, k from " + few).assertApplied();
        assertEquals("map-only", twins.text("reshaped"));
    }

    @Test
    void aReshapedPlanIsRightWhenThePreExecutionHookFails() throws Exception {
        hive.sql(Detour.toError());
        Twins twins = twins(BUCKETED, "insert into $t select * from " + few);
        assertEquals("error", twins.text("outcome"));
        assertTrue(twins.on().lines().toString().contains("shape that Ballast gave it"),
            twins.on().lines()::toString);
        assertEquals(REDUCERS, twins.on().writers(twins.table()).length);
    }

    @Test
    void aHookThatMightChangeTheStatementAfterTheTrialKeepsItsShape() throws Exception {
        hive.sql("set hive.semantic.analyzer.hook=" + BallastHook.class.getName() + ","
            + Idle.class.getName());
        JsonNode decision = explain("insert into " + create(BUCKETED) + " select * from " + few);
        assertFalse(decision.has("reshaped"));
        assertTrue(decision.get("reason").asText().contains("another hook follows"), decision::toString);
    }

    @Test
    void theAnalyzerHooksRequestsCanBeReplayed(@TempDir Path folder) throws Exception {
        sandbox.editSite(Map.of("ballast.request.dir", folder.toString()));
        try {
            explain("insert into " + create(BUCKETED) + " select * from " + few);
        } finally {
            sandbox.editSite(Map.of());
        }
        List<String> replayed = new ArrayList<>();
        for (File file : folder.toFile().listFiles((parent, name) -> name.contains("-analyzer-"))) {
            JsonNode decision = new ObjectMapper().readTree(
                String.join("", Sandbox.output(Sandbox.COMMAND, "replay", "--json", file.toString())));
            replayed.add(cause(decision) + " " + decision.has("sample"));
        }
        assertEquals(Set.of("balanced false", "balanced true"), Set.copyOf(replayed));
    }

    @Test
    void aBucketedTableWithADecimalKeyKeepsItsPlan() throws Exception {
        JsonNode decision = explain("insert into " + create(BUCKETED.replace("k string", "k decimal(4,1)"))
            + " select id, length(k) from " + few);
        assertTrue(decision.get("reason").asText().contains("decimal key"), decision::toString);
    }

    @Test
    void theJobThatMergesFilesIsNoInsert() throws Exception {
        hive.sql("set hive.merge.tezfiles=true");
        String insert = "insert into $t select * from " + few;
        Twins spared = twins(PLAIN, insert);
        assertEquals("sort", moves(spared.decision()).get(0));
        assertTrue(spared.text("reason").contains("for a second job to merge"), spared.decision()::toString);
        assertTrue(MergeTest.merged(spared.off()) && !MergeTest.merged(spared.on()));
        hive.sql("set ballast.moves.off=sort");
        assertTrue(MergeTest.merged(twins(PLAIN, insert).assertDeclined("off", "has sort").on()));
    }

    @Test
    void aLongStatementIsReshapedButNotSplit() throws Exception {
        JsonNode decision = explain("insert into " + create(BUCKETED) + " select * from " + few
            + " where k <> '" + "x".repeat(140_000) + "'");
        assertEquals("bucket-locked", decision.path("reshaped").asText(), decision::toString);
        assertTrue(decision.get("no_split").asText().contains("over 128 KB"));
    }

    @Test
    void aBranchThatHiveSortedKeepsItsPlanBesideAReshapedOne() throws Exception {
        hive.sql(Detour.toError() + "; set hive.stats.column.autogather=false");
        String reshaped = create(BUCKETED);
        String sorted = create("create external table $t (id int) partitioned by (n int, k string) "
            + "clustered by (id) into 2 buckets");
        Run run = hive.run("from " + few + " insert into " + reshaped + " select * insert into " + sorted
            + " select id, cast(rand(1) as int) * id, k where k = 'hot' or k = 'A'");
        assertEquals(REDUCERS, run.writers(reshaped).length);
        assertEquals(sorted("select id, 0, k from " + few + " where k in ('hot', 'A')"),
            snapshot(sorted).allRows());
    }

    @Test
    void moreReducersThanSlotsAreNoGain() throws Exception {
        // With blocks, the sorted shuffle is cheaper than Hive's other one on any count of reducers.
        hive.sql("set ballast.reducers=; set ballast.slots=; set ballast.moves.off=blocks");
        twins(BUCKETED, "insert into $t select * from " + few).assertDeclined("slots", "2 slots");
    }

    @Test
    void aSettingOfTheUsersIsRespected() throws Exception {
        hive.sql("set " + THRESHOLD + "=0");
        twins(BUCKETED, "insert into $t select * from " + few)
            .assertDeclined("shape", "the session sets " + THRESHOLD);
    }

    @Test
    void withoutTheAnalyzerHookTheLogSaysWhatItWouldGain() throws Exception {
        hive.sql("set hive.semantic.analyzer.hook=");
        JsonNode decision = explain("insert into " + create(BUCKETED) + " select * from " + few);
        assertEquals("declined", outcome(decision));
        assertTrue(decision.get("reason").asText().contains("hive.semantic.analyzer.hook"),
            decision::toString);
        assertTrue(decision.at("/routed/busiest_rows").asInt() < 0.7 * decision.at("/stock/busiest_rows")
            .asInt());
    }

    @Test
    void adviseModeKeepsTheShape() throws Exception {
        hive.sql("set ballast.mode=advise");
        Twins twins = twins(BUCKETED, "insert into $t select * from " + few);
        assertEquals("advised", twins.text("outcome"));
        assertEquals(2, twins.on().writers(twins.table()).length);
    }

    @Tag("twins")
    @Test
    void aMapOnlyInsertIsShuffledOnlyWhenItsFilesCostMore() throws Exception {
        hive.sql("set mapreduce.input.fileinputformat.split.maxsize=20000; set tez.grouping.min-size=20000;"
            + "set ballast.reducers=2");
        String insert = "insert into $t select * from " + few;
        twins(ORC, insert).assertDeclined("shuffle-cost", "not worth");
        hive.sql("set ballast.file.cost.bytes=1MB");
        Twins twins = twins(ORC, insert).assertApplied();
        assertEquals("map-only", twins.text("reshaped"));
        assertTrue(twins.routed().files <= 0.5 * twins.stock().files);
    }

    @Tag("twins")
    @ParameterizedTest(name = "a hot key under {1} is spread, from {0} keys")
    @CsvSource({"few, DISTRIBUTE BY K", "many, distribute by s.k", "many, cluster by k"})
    void distributeBy(String keys, String clause) throws Exception {
        hive.sql("set mapreduce.input.fileinputformat.split.maxsize=70000; set tez.grouping.min-size=70000");
        Twins twins = twins(ORC, "insert into $t select id, s.k from " + (keys.equals("few") ? few : skewed)
            + " s " + clause).assertBalanced(1.1);
        assertEquals("distributed", twins.text("reshaped"));
        assertSameColumnStatistics(twins);
    }

    @Test
    void aDistributeByThatHiveMergedIsRoutedInPlaceOnlyWithoutStatistics() throws Exception {
        hive.sql("set hive.semantic.analyzer.hook=; set " + THRESHOLD + "=1");
        String insert = "insert into $t select id, k from " + skewed + " distribute by k";
        JsonNode declined = explain(insert.replace("$t", create(ORC)));
        assertFalse(rewrites(declined), declined::toString);
        assertTrue(declined.get("reason").asText().contains("analyzer.hook"), declined::toString);
        hive.sql("set hive.stats.column.autogather=false");
        assertFalse(twins(ORC, insert).assertBalanced(1.1).decision().has("reshaped"));
    }

    @Test
    void distributeByWithSortByKeepsEachPartitionInOneSortedFile() throws Exception {
        planOneReducer();
        Twins twins = twins(ORC, "insert into $t select id, k from " + skewed
            + " distribute by k sort by k, id desc")
            .assertApplied();
        assertFalse(twins.decision().has("reshaped"));
        String hot = "select id from %s where k = 'hot'";
        assertEquals(hive.sql(hot.formatted(twins.offTable())), hive.sql(hot.formatted(twins.table())));
    }

    @Test
    void aShuffleThatWouldChangeTheOrderInFilesIsNotForced() throws Exception {
        String mixed = "create external table $t (id int, a int) partitioned by (k string) "
            + "clustered by (id) sorted by (a asc, id desc) into 2 buckets";
        twins(mixed, "insert into $t select id, id % 3, k from " + few).assertDeclined("shape", "SORTED BY");
        assertEquals("bucket-locked", explain("insert into " + create(mixed.replace("asc", "desc"))
            + " select id, id % 3, k from " + few).path("reshaped").asText());

        hive.sql("set ballast.file.cost.bytes=1MB; set mapreduce.job.reduces=4");
        String insert = "insert into " + create(ORC) + " select id, k from " + few + " distribute by id";
        JsonNode decision = explain(insert + " sort by -id");
        assertFalse(decision.has("reshaped"));
        assertTrue(decision.get("reason").asText().contains("keep the order"), decision::toString);
    }

    @Test
    void droppingDistributeByKeepsThePlanner() throws Exception {
        Twins twins = twins("create external table $t (id int, same boolean) partitioned by (k string)",
            "insert into $t select id, cast(cast(cast(id / 10 as float) as string) as double) = id / 10, k"
            + " from " + few + " where k not in (1, 7) or id < 900 distribute by k").assertApplied();
        assertEquals("distributed", twins.text("reshaped"));
    }

    @Test
    void aShuffleThatMightChangeAValueIsNeitherAddedNorMoved() throws Exception {
        hive.sql("set hive.stats.column.autogather=false; set ballast.file.cost.bytes=1MB;"
            + "set mapreduce.input.fileinputformat.split.maxsize=20000; set tez.grouping.min-size=20000");
        String ddl = "create external table $t (u %s) partitioned by (k string) stored as orc";
        String union = explain("insert into " + create(ddl.formatted("uniontype<int,string>"))
            + " select create_union(id % 2, id, k), k from " + few).get("reason").asText();
        assertTrue(union.contains("uniontype"), union);
        hive.sql("set ballast.file.cost.bytes=64");
        String insert = "insert into " + create(ddl.formatted("string")) + " select %s, k from " + few
            + " distribute by k";
        assertFalse(explain(insert.formatted("id * 2147483647")).has("reshaped"));
        assertTrue(explain(insert.formatted("id")).has("reshaped"));
    }

    @Test
    void clusterByADataColumnWithTheKeysNameIsKept() throws Exception {
        JsonNode decision = explain("insert into " + create(ORC) + " select k, day from (select id k, "
            + "k day from " + few + ") q cluster by k");
        assertFalse(decision.has("reshaped"), decision::toString);
    }

    @Test
    void aBranchThatIsBetterWithoutAShuffleStopsTheChange() throws Exception {
        Run run = hive.run("explain from " + few + " insert into " + create(BUCKETED)
            + " select * insert into "
            + create(ORC) + " select *");
        assertTrue(run.decisions().get(0).get("reason").asText().contains("another branch"),
            run.records()::toString);
    }

    @Test
    void explainShowsTheShapeThatWouldRunAndExplainAnalyzeIsLeftAlone() throws Exception {
        hive.sql("set hive.explain.user=false");
        String table = create(BUCKETED);
        String insert = "insert into " + table + " select * from " + few;
        assertTrue(hive.sql("explain " + insert).toString().contains("PARTITION_BUCKET_SORTED"));
        assertFalse(hive.sql("explain analyze " + insert).toString().contains("PARTITION_BUCKET_SORTED"));
        assertEquals(List.of(), hive.sql("show partitions " + table));
    }

    @Tag("twins")
    @Test
    void aPlanThatIsLeftAloneIsUnchangedToTheLetter() throws Exception {
        String insert = "insert into " + create(ORC) + " select * from " + few;
        List<String> on = hive.plan(insert);
        hive.sql("set ballast.mode=off");
        assertEquals(hive.plan(insert), on);
    }
}
