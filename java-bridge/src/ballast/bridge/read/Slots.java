package ballast.bridge.read;

import ballast.bridge.base.Trouble;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.tez.DagUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.apache.hadoop.yarn.api.records.NodeState;
import org.apache.hadoop.yarn.api.records.Resource;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.exceptions.YarnException;

/** How many of a statement's tasks can run at once. */
public final class Slots {
    private static final long KEPT_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final int MAX_KEPT = 1000;
    /** By queue and container size: the count, and when it was asked for. */
    private static final Map<String, long[]> KEPT = new ConcurrentHashMap<>();

    private Slots() {
    }

    private static boolean isTez(HiveConf conf) {
        return "tez".equals(conf.getVar(HiveConf.ConfVars.HIVE_EXECUTION_ENGINE));
    }

    /** In local mode, Tez groups splits for as many containers as the server's heap would hold; else 0. */
    public static long countForSplits(HiveConf conf) {
        return isTez(conf) && conf.getBoolean("tez.local.mode", false)
            ? (Runtime.getRuntime().maxMemory() >> 20) / DagUtils.getContainerResource(conf).getMemorySize()
            : 0;
    }

    /** The count of slots, or 0 if that is not known, as when YARN will not say. */
    public static long count(HiveConf conf) throws IOException {
        boolean tez = isTez(conf);
        if (tez && conf.getBoolean("tez.local.mode", false)) {
            return conf.getInt("tez.am.inline.task.execution.max-tasks", 1);
        }
        if ("llap".equalsIgnoreCase(conf.getTrimmed("hive.execution.mode"))) {
            return 0; // LLAP's executors are not YARN containers
        }
        if (!tez && !"yarn".equals(conf.getTrimmed("mapreduce.framework.name"))) {
            return conf.getInt("mapreduce.local.reduce.tasks.maximum", 1);
        }
        String queue = new Queues(conf).choose(tez);
        Resource container = tez ? DagUtils.getContainerResource(conf)
            : Resource.newInstance(new JobConf(conf).getMemoryRequired(TaskType.REDUCE),
                conf.getInt("mapreduce.reduce.cpu.vcores", 1));
        String key = container + " " + queue;
        long[] kept = KEPT.get(key);
        if (kept == null || System.nanoTime() - kept[1] > KEPT_NANOS) {
            if (KEPT.size() > MAX_KEPT) {
                KEPT.clear();
            }
            // Renews the entry first, so that while YARN is slow, one statement a minute waits for it.
            KEPT.put(key, new long[] {kept == null ? 0 : kept[0], System.nanoTime()});
            kept = new long[] {ask(conf, queue, container), System.nanoTime()};
            KEPT.put(key, kept);
        }
        return kept[0];
    }

    /** The most that one user gets of the queue, less one container for the job's master. */
    private static long ask(HiveConf conf, String queue, Resource container) {
        Queues queues = new Queues(conf);
        Configuration impatient = new YarnConfiguration(conf);
        impatient.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_MAX_WAIT_MS, 0);
        impatient.setLong(YarnConfiguration.RESOURCEMANAGER_CONNECT_RETRY_INTERVAL_MS, 50);
        impatient.setInt(YarnConfiguration.CLIENT_FAILOVER_MAX_ATTEMPTS, 2);
        impatient.setInt("ipc.client.connect.max.retries", 0);
        impatient.setBoolean(YarnConfiguration.TIMELINE_SERVICE_ENABLED, false);
        try (YarnClient yarn = YarnClient.createYarnClient()) {
            yarn.init(impatient);
            yarn.start();
            long containers = 0;
            for (NodeReport node : yarn.getNodeReports(NodeState.RUNNING)) {
                containers += queues.fit(node.getCapability(), container);
            }
            double share = queues.share(yarn.getQueueInfo(queue));
            return containers == 0 ? 0 : Math.max((long) (containers * share + 1e-3) - 1, 1);
        } catch (IOException | YarnException | RuntimeException e) {
            Trouble.trace(e);
            return 0;
        }
    }
}
