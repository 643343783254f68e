package ballast.bridge.read;

import ballast.bridge.base.Site;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.conf.HiveConf.ConfVars;
import org.apache.hadoop.hive.ql.exec.tez.DagUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.util.StringUtils.TraditionalBinaryPrefix;

/** The heap that a statement's tasks are started with. */
public final class Heap {
    /** Matches the last heap option, since that is the one which the JVM takes. */
    private static final Pattern LIMIT = Pattern.compile(
        "(?s).*(?:^|\\s)(?:-Xmx|-XX:MaxHeapSize=)(\\d+[kKmMgGtT]?)(?:\\s.*)?");

    private Heap() {
    }

    public static long bytes(HiveConf conf) {
        if (!"tez".equals(conf.getVar(ConfVars.HIVE_EXECUTION_ENGINE))) {
            return limit(new JobConf(conf).getTaskJavaOpts(TaskType.MAP), 0);
        }
        if ("llap".equalsIgnoreCase(conf.getTrimmed("hive.execution.mode"))) {
            return (conf.getLong("hive.llap.daemon.memory.per.instance.mb", 0) << 20)
                / Math.max(conf.getInt("hive.llap.daemon.num.executors", 1), 1);
        }
        long unstated = (long) ((DagUtils.getContainerResource(conf).getMemorySize() << 20)
            * (double) conf.getFloatVar(ConfVars.TEZ_CONTAINER_MAX_JAVA_HEAP_FRACTION));
        long ofTez = limit(Stream.of("tez.task.launch.cluster-default.cmd-opts", "tez.task.launch.cmd-opts")
            .map(name -> conf.get(name, Site.engines().get(name, ""))).collect(Collectors.joining(" ")),
            unstated);
        long ofHive = limit(conf.get("hive.tez.java.opts"), 0);
        if (conf.getInt("hive.tez.container.size", -1) > 0) {
            return ofHive > 0 ? ofHive : ofTez;
        }
        // With no container size, Hive starts tasks with the mappers' options. If both name a heap, the lower
        // is the safer guess.
        long ofMappers =
            limit(conf.get(MRJobConfig.MAP_JAVA_OPTS, conf.get("mapred.child.java.opts")), ofTez);
        return ofHive > 0 ? Math.min(ofHive, ofMappers) : ofMappers;
    }

    private static long limit(String options, long otherwise) {
        Matcher limit = LIMIT.matcher(StringUtils.defaultString(options));
        return limit.matches() ? TraditionalBinaryPrefix.string2long(limit.group(1)) : otherwise;
    }
}
