package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.MiniCluster;
import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.server.HdfsWait;
import java.util.List;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.protocol.HdfsConstants;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real HDFS and YARN. Tasks run in JVMs of their own, which get Ballast's jar only if it is sent to
 * them. The server has it as if in Hive's lib folder: on its class path, and not among its aux jars.
 */
@Tag("cluster")
class ClusterTest extends OwnServerCase {
    private static MiniCluster cluster;

    private String source;

    @BeforeAll
    static void start() throws Exception {
        cluster = new MiniCluster(4096);
        server = new Sandbox(cluster.site(Sandbox.QUICK)).start(Sandbox.QUICK, "-Dhive.aux.jars.path=");
    }

    @AfterAll
    static void stopCluster() {
        server.close(); // the inherited method would run after this one
        cluster.close();
    }

    @BeforeEach
    void copySourceToHdfs() throws Exception {
        hive.sql("set hive.stats.column.autogather=false; set tez.grouping.min-size=150000;"
            + "set mapreduce.input.fileinputformat.split.maxsize=150000");
        source = create("create external table $t (id int, v string, k string, n int) row format delimited "
            + "fields terminated by '\\t'; load data local inpath '"
            + hive.sql("select input__file__name from " + skewed + " limit 1").get(0) + "' into table $t");
    }

    private void assertOnHdfs(Twins twins) throws Exception {
        assertEquals(ROWS, twins.routed().allRows().size());
        assertTrue(hive.sql("select input__file__name from " + twins.table() + " limit 1").get(0)
            .startsWith("hdfs://"));
    }

    @Test
    void tezSpreadsPacksAndReshapes() throws Exception {
        fixReducers();
        Twins spread = twins("create external table $t (id int) partitioned by (k string) stored as orc",
            "insert into $t select id, k from " + source).assertBalanced(1.1);
        assertEquals("sample", spread.text("evidence"));
        assertEquals(spread.on().busiest(spread.table()),
            spread.on().records().get(1).at("/actual/busiest_rows").asLong());
        assertOnHdfs(spread);

        // These partitions have a few hundred bytes each.
        hive.sql("set tez.grouping.min-size=300; set ballast.min.bytes=0; set ballast.file.cost.bytes=0");
        Twins reshaped = twins("create table $t (id int) partitioned by (k string) clustered by (id) into 2 "
            + "buckets stored as orc tblproperties ('transactional'='true')",
            "insert into $t select id, k from " + spread.table() + " where k in ('a', 'A', '-7', '100%')");
        assertEquals("bucket-locked", reshaped.assertApplied().text("reshaped"));
    }

    @ParameterizedTest(name = "a session with aux jars of its own, Ballast''s among them: {0}")
    @ValueSource(booleans = {false, true})
    void aSessionSetsItsAuxJars(boolean withBallast) throws Exception {
        fixReducers();
        hive.sql("set hive.aux.jars.path=" + Sandbox.jar("fixtures").toUri()
            + (withBallast ? "," + server.home().resolve("auxlib/ballast.jar").toUri() : ""));
        assertOnHdfs(twins(PLAIN, "insert into $t select id, k from " + source).assertBalanced(1.1));
    }

    /** Rows start short, and then have 30 KB: more in the open files of one task than its heap of 700 MB. */
    @ParameterizedTest(name = "lanes of long rows stay within the heap: {0}, vectorized: {1}")
    @CsvSource({"orc, true", "orc, false", "parquet, true"})
    void longRowsFitTheHeap(String format, boolean vectorized) throws Exception {
        vectorize(vectorized, false);
        hive.sql(LaneCase.SETTINGS
            + "; set ballast.moves.off=route; set hive.query.reexecution.enabled=false;"
            + "set tez.grouping.min-size=9000000; set mapreduce.input.fileinputformat.split.maxsize=9000000;"
            + "set ballast.slots=1; set hive.query.timeout.seconds=300s");
        int lanes = format.equals("orc") ? 3 : 2;
        String table = create("create external table $t (id int, v string) partitioned by (k int) stored as "
            + format + " tblproperties ('external.table.purge'='true')");
        String body = "repeat(sha2(concat(id, v), 512), if(id < 600, 1, 240))";
        String ids = create("create external table $t as select id * 2 + i id, v from " + source
            + " lateral view explode(array(0, 1)) twice as i");
        Run run = hive.run("insert into " + table + " select id, " + body + ", id % " + lanes + " from "
            + ids);
        assertEquals(2 * ROWS, run.records().get(1).at("/actual/lane_rows").asInt(), run.records()::toString);
        assertEquals(hive.sql("select count(*), sum(crc32(" + body + ")) from " + ids),
            hive.sql("select count(*), sum(crc32(v)) from " + table));
        hive.sql("drop table " + table);
    }

    @Test
    void aQuotaOnNamesThatStockHiveFitsIsKept() throws Exception {
        hive.sql(LaneCase.SETTINGS);
        String table = create(PLAIN + " location '/quota/a/$t'");
        cluster.files().setQuota(new Path("/quota"), 60, HdfsConstants.QUOTA_DONT_SET);
        Run run = hive.run("insert into " + table + " select id, k from " + source);
        assertTrue(candidate(run.decision(), "lanes").get("refused").asText().contains("quota on names"),
            run.decision()::toString);
        assertEquals(COLD.size() + 1, snapshot(table).files);
    }

    @ParameterizedTest(name = "lanes and whole batches on HDFS{0}")
    @ValueSource(strings = {"", LaneCase.INSERT_ONLY})
    void feedersWriteTheHotPartition(String storage) throws Exception {
        hive.sql(LaneCase.SETTINGS);
        Twins twins = twins((storage.isEmpty() ? PLAIN : PLAIN.replace("external ", "")) + " stored as orc"
            + storage, "insert into $t select id, k from " + source);
        assertTrue(moves(twins.decision()).containsAll(List.of("lanes", "batch")),
            twins.decision()::toString);
        assertEquals(ROWS / 5, LaneCase.shuffled(twins.on(), twins.table()));
        assertOnHdfs(twins);
    }

    @Test
    void writersWaitLessToCloseAFileUnlessSomeoneChoseTheWait() throws Exception {
        String delay = "dfs.client.block.write.locateFollowingBlock.initial.delay.ms";
        hive.sql("create temporary function waits as '" + HdfsWait.class.getName() + "'");
        String table = create(PLAIN);
        for (String[] way : new String[][] {{delay + "=100", "100"}, {delay + "=400", "7"},
            {"ballast.mode=off", "400"}}) {
            hive.sql("set " + way[0] + "; insert overwrite table " + table + " select waits(id), k from "
                + source);
            assertEquals(List.of(way[1]), hive.sql("select distinct id from " + table));
        }
    }

    @Test
    void mapReduceSpreads() throws Exception {
        hive.sql("set hive.execution.engine=mr; set hive.merge.mapfiles=false; set ballast.reducers=2;"
            + Sandbox.sortAlways());
        Twins twins = twins("create external table $t (id int) partitioned by (k string)",
            "insert into $t select id, k from " + source);
        assertEquals("applied", twins.text("outcome"), twins.decision()::toString);
        assertEquals(twins.stock().files + 1, twins.routed().files);
        assertOnHdfs(twins);
    }
}
