package ballast.sandbox;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.mapred.ShuffleHandler;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.api.records.ResourceOption;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;
import org.apache.hadoop.yarn.server.MiniYARNCluster;
import org.apache.hadoop.yarn.server.api.protocolrecords.UpdateNodeResourceRequest;
import org.apache.hadoop.yarn.server.nodemanager.NodeManager;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEvent;
import org.apache.hadoop.yarn.server.resourcemanager.rmnode.RMNodeEventType;

/** Real HDFS and YARN, whose tasks run in JVMs of their own. It needs a network namespace. */
public final class MiniCluster implements AutoCloseable {
    private final Path folder = Files.createTempDirectory("cluster");
    private final MiniDFSCluster hdfs;
    private final MiniYARNCluster yarn;
    private final int nodes;

    public MiniCluster(int megabytes) throws IOException {
        this(1, megabytes);
    }

    /** Each container takes 1,024 of a node's {@code megabytes}, and a job's master is one of them. */
    public MiniCluster(int nodes, int megabytes) throws IOException {
        this.nodes = nodes;
        Configuration conf = new YarnConfiguration();
        System.setProperty("test.build.data", folder.toString());
        hdfs = new MiniDFSCluster.Builder(conf, folder.resolve("hdfs").toFile()).build();
        conf.set(YarnConfiguration.NM_AUX_SERVICES, "mapreduce_shuffle");
        conf.set("yarn.nodemanager.aux-services.mapreduce_shuffle.class", ShuffleHandler.class.getName());
        conf.setInt(ShuffleHandler.SHUFFLE_PORT_CONFIG_KEY, 0);
        conf.setInt(YarnConfiguration.YARN_MINICLUSTER_NM_PMEM_MB, megabytes);
        conf.setBoolean(YarnConfiguration.NM_VMEM_CHECK_ENABLED, false);
        conf.setBoolean(YarnConfiguration.NM_DISK_HEALTH_CHECK_ENABLE, false);
        conf.set("yarn.scheduler.capacity.root.queues", "default");
        conf.set("yarn.scheduler.capacity.root.default.capacity", "100");
        conf.set("yarn.scheduler.capacity.maximum-am-resource-percent", "1");
        yarn = new MiniYARNCluster("ballast", nodes, 1, 1);
        yarn.init(conf);
        yarn.start();
    }

    /** What a sandbox needs to run on it, with these options for each JVM. */
    public Map<String, String> site(String options) throws IOException {
        Configuration cluster = yarn.getConfig();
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
            site.put(key, "-Xmx700m " + options + " " + String.join(" ", Sandbox.OPENS));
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

    public DistributedFileSystem files() throws IOException {
        return hdfs.getFileSystem();
    }

    /** Changes what each node has for containers, as an admin would. Those that run go on. */
    public void resize(int megabytes) throws IOException, YarnException {
        ResourceOption size = ResourceOption.newInstance(Resource.newInstance(megabytes, 8), -1);
        yarn.getResourceManager().getRMContext().getRMAdminService().updateNodeResource(
            UpdateNodeResourceRequest.newInstance(yarn.getResourceManager().getRMContext().getRMNodes()
                .keySet().stream().collect(Collectors.toMap(node -> node, node -> size))));
    }

    /** Until Tez has given back its idle containers, so that the next statement starts its own. */
    public void awaitNoTasks() {
        while (IntStream.range(0, nodes).mapToObj(yarn::getNodeManager)
            .flatMap(node -> node.getNMContext().getContainers().values().stream())
            .anyMatch(one -> one.getContainerId().getContainerId() > 1 && one.isRunning())) {
            LockSupport.parkNanos(100_000_000);
        }
    }

    /** Kills the masters of Tez that this cluster started, and returns how many there were. */
    public long killMasters() {
        return ProcessHandle.current().descendants().filter(process ->
            process.info().command().orElse("").endsWith("/java") && isMaster(process))
            .filter(ProcessHandle::destroyForcibly).count();
    }

    /** The JDK shows only the start of a long command line. */
    private static boolean isMaster(ProcessHandle process) {
        try {
            return Files.readString(Path.of("/proc/" + process.pid() + "/cmdline")).contains(".DAGAppMaster");
        } catch (IOException e) { // it has ended
            return false;
        }
    }

    /** Stops a node that has no master, with its containers and their output, and has YARN notice. */
    public void loseNode() {
        NodeManager lost = IntStream.range(0, nodes).mapToObj(yarn::getNodeManager)
            .filter(node -> node.getNMContext().getContainers().values().stream()
                .noneMatch(one -> one.getContainerId().getContainerId() == 1 && one.isRunning()))
            .findFirst().orElseThrow();
        lost.stop();
        yarn.getResourceManager().getRMContext().getDispatcher().getEventHandler()
            .handle(new RMNodeEvent(lost.getNMContext().getNodeId(), RMNodeEventType.EXPIRE));
    }

    @Override
    public void close() {
        yarn.stop();
        hdfs.shutdown();
        FileUtils.deleteQuietly(folder.toFile());
    }
}
