package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.MiniCluster;
import ballast.sandbox.Sandbox;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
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
        Twins spread = twins("create external table $t (id int) partitioned by (k string) stored as orc",
            "insert into $t select id, k from " + source).assertBalanced(1.1);
        assertEquals("sample", spread.text("evidence"));
        assertEquals(spread.on().busiest(spread.table()),
            spread.on().records().get(1).at("/actual/busiest_rows").asLong());
        assertOnHdfs(spread);

        hive.sql("set tez.grouping.min-size=300");
        Twins reshaped = twins("create table $t (id int) partitioned by (k string) clustered by (id) into 2 "
            + "buckets stored as orc tblproperties ('transactional'='true')",
            "insert into $t select id, k from " + spread.table() + " where k in ('a', 'A', '-7', '100%')");
        assertEquals("bucket-locked", reshaped.assertApplied().text("reshaped"));
    }

    @ParameterizedTest(name = "a session with aux jars of its own, Ballast''s among them: {0}")
    @ValueSource(booleans = {false, true})
    void aSessionSetsItsAuxJars(boolean withBallast) throws Exception {
        hive.sql("set hive.aux.jars.path=" + Sandbox.jar("fixtures").toUri()
            + (withBallast ? "," + server.home().resolve("auxlib/ballast.jar").toUri() : ""));
        assertOnHdfs(twins(PLAIN, "insert into $t select id, k from " + source).assertBalanced(1.1));
    }

    @Test
    void filesAreMergedOnHdfs() throws Exception {
        hive.sql("set ballast.reducers=; set ballast.moves.off=lanes,batch,sort;"
            + "set ballast.file.cost.bytes=100MB;"
            + "set hive.optimize.sort.dynamic.partition.threshold=-1");
        Twins twins = twins(PLAIN + " stored as orc", "insert into $t select id, k from " + source);
        assertEquals(List.of("merge"), moves(twins.decision()), twins.decision()::toString);
        assertTrue(MergeTest.merged(twins.on()) && twins.routed().files < twins.stock().files);
        assertOnHdfs(twins);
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
