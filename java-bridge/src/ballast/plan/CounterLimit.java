package ballast.plan;

import ballast.host.Site;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hive.ql.exec.Operator;
import org.apache.hadoop.hive.ql.exec.Task;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.hadoop.hive.ql.plan.FileSinkDesc;
import org.apache.hadoop.hive.ql.plan.MapJoinDesc;
import org.apache.hadoop.hive.ql.plan.MapWork;
import org.apache.hadoop.hive.ql.plan.ReduceSinkDesc;
import org.apache.hadoop.hive.ql.plan.UnionWork;

/**
 * A job fails when it has more counters than its engine allows, and Hive makes one for each
 * of its operators. Counters that a user's own code makes cannot be foreseen.
 */
public final class CounterLimit {
    private static final String TEZ = "tez.counters.max";
    /** Hive hands this one to Tez where that is not set, so Tez's own default never holds. */
    private static final String MAPREDUCE = "mapreduce.job.counters.max";
    private static final int DEFAULT = 120;

    /** Six kinds of shuffle error; files, partitions, rows and bad rows; and the operator that reads. */
    private static final int PER_JOB = 11;
    /** Its rows, splits, grouped splits, folders and files. */
    private static final int PER_MAP = 5;
    /** What a shuffle's two ends count, where Tez is set to count for each input and output. */
    private static final int PER_EDGE = 45;

    private CounterLimit() {
    }

    /** Whether every job of a compiled statement is within the limit. */
    public static boolean allows(List<Task<?>> roots, Configuration conf) {
        return spare(Graph.of(roots), conf) >= 0;
    }

    /** How many more counters the fullest job may have. Negative if it is expected to fail. */
    public static int spare(Collection<Graph> graphs, Configuration conf) {
        return graphs.stream().mapToInt(graph -> limit(graph.tez() != null, conf) - count(graph, conf))
            .min().orElse(DEFAULT);
    }

    /** The counters that a shuffle has beyond those of its operators. */
    public static int perEdge(Configuration conf) {
        return conf.getBoolean("tez.task.generate.counters.per.io", false) ? PER_EDGE : 0;
    }

    private static int count(Graph graph, Configuration conf) {
        Set<BaseWork> works = new HashSet<>();
        Set<BaseWork> joining = new HashSet<>();
        int count = PER_JOB;
        for (Operator<?> operator : graph.operators()) {
            works.add(graph.work(operator));
            if (operator.getConf() instanceof MapJoinDesc) {
                joining.add(graph.vertex(operator));
            }
            count += operator.getConf() instanceof FileSinkDesc ? 2
                : operator.getConf() instanceof ReduceSinkDesc ? 1 + perEdge(conf) : 1;
        }
        for (BaseWork work : works) {
            count += 1 + (work instanceof MapWork ? PER_MAP : 0)
                + (work.getDummyOps() == null ? 0 : work.getDummyOps().size());
        }
        return count + joining.size();
    }

    /** How many times Hive repeats what follows a union: once in each vertex that feeds it. */
    public static int copies(Collection<Graph> graphs) {
        return Math.max(1, graphs.stream().filter(graph -> graph.tez() != null)
            .mapToInt(graph -> graph.tez().getAllWork().stream().filter(UnionWork.class::isInstance)
                .mapToInt(union -> graph.tez().getParents(union).size()).sum()).sum());
    }

    /**
     * HiveServer2 and Tez's application master each keep the first limit that they see, so a session
     * that raises it may get nothing by that. Only the server's own files are trusted to.
     */
    private static int limit(boolean tez, Configuration session) {
        Configuration site = Site.first();
        int servers = site.getInt(MAPREDUCE, Site.engines().getInt(MAPREDUCE, DEFAULT));
        int sessions = session.getInt(MAPREDUCE, servers);
        if (tez) {
            int own = site.getInt(TEZ, Site.engines().getInt(TEZ, 0));
            servers = own > 0 ? own : servers;
            sessions = session.getInt(TEZ, own > 0 ? own : sessions);
        }
        return Math.min(servers, sessions);
    }
}
