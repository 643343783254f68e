package ballast.suite;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import ballast.sandbox.Sandbox;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Real HDFS and YARN. Tasks run in JVMs of their own, which get Ballast's jar only if it is sent to
 * them. The server has it as if in Hive's lib folder: on its class path, and not among its aux jars.
 */
@Tag("cluster")
class ClusterTest extends OwnServerCase {
    @TempDir
    static Path folder;
    private static MiniDFSCluster hdfs;
    private static MiniYARNCluster yarn;

    private String source;

    @BeforeAll
    static void start() throws Exception {
        Configuration conf = new YarnConfiguration();
        System.setProperty("test.build.data", folder.toString());
        hdfs = new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile()).build();
        conf.set(YarnConfiguration.NM_AUX_SERVICES, "mapreduce_shuffle");
        conf.set("yarn.nodemanager.aux-services.mapreduce_shuffle.class", ShuffleHandler.class.getName());
        conf.setInt(ShuffleHandler.SHUFFLE_PORT_CONFIG_KEY, 0);
        conf.setInt(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, 4096);
        conf.setBoolean(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false);
        conf.setBoolean(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false);
        conf.set("yarn.scheduler.capacity.root.queues", "default");
        conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
        conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
        yarn = new MiniYARNCluster("ballast", 1, 1, 1);
        yarn.init(conf);
        yarn.start();
        server = new Sandbox(site(yarn.getConfig())).start(Sandbox.QUICK, "-Dhive.aux.jars.path=");
    }

    private static Map<String, String> site(Configuration cluster) throws Exception {
        Map<String, String> site = new HashMap<>();
        for (String key : List.of("fs.defaultFS", YarnConfiguration.RM_ADDRESS,
            YarnConfiguration.RM_SCHEDULER_ADDRESS)) {
            site.put(key, cluster.get(key));
        }
        for (String key : List.of("hive.metastore.warehouse.dir", "hive.exec.scratchdir", "tez.staging-dir",
            "hive.user.install.directory", "yarn.app.mapreduce.am.staging-dir")) {
            site.put(key, "/" + key);
        }
        for (String key : List.of("tez.am.launch.cmd-opts", "hive.tez.java.opts", "mapreduce.map.java.opts",
            "mapreduce.reduce.java.opts", "yarn.app.mapreduce.am.command-opts")) {
            site.put(key, "-Xmx700m " + Sandbox.QUICK + " " + String.join(" ", Sandbox.OPENS));
        }
        // Containers log through Hadoop's Log4j 1, which clashes with Hive's bridge to Log4j 2.
        String classpath = Sandbox.classpath().replaceAll(":[^:]*/log4j-1.2-api-[^:]*", "");
        site.putAll(Map.of("tez.local.mode", "false", "tez.local.mode.without.network", "false",
            "tez.runtime.optimize.local.fetch", "false", "mapreduce.framework.name", "yarn",
            "hive.tez.container.size", "1024", "yarn.app.mapreduce.am.resource.mb", "1024",
            "tez.cluster.additional.classpath.prefix", classpath,
            "mapreduce.application.classpath", classpath, "dfs.replication", "1"));
        return site;
    }

    @AfterAll
    static void stopCluster() {
        server.close(); // the inherited method would run after this one
        yarn.stop();
        hdfs.shutdown();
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
        hive.sql("set ballast.reducers=; set ballast.moves.off=sort; set ballast.file.cost.bytes=100MB;"
            + "set hive.optimize.sort.dynamic.partition.threshold=-1");
        Twins twins = twins(PLAIN + " stored as orc", "insert into $t select id, k from " + source);
        assertEquals(List.of("merge"), moves(twins.decision()), twins.decision()::toString);
        assertTrue(MergeTest.merged(twins.on()) && twins.routed().files < twins.stock().files);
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
