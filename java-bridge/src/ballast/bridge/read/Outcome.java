package ballast.bridge.read;

import ballast.bridge.base.Json;
import ballast.bridge.base.Trouble;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.math.NumberUtils;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.hive.common.StatsSetupConst;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.hadoop.hive.ql.hooks.WriteEntity;
import org.apache.hadoop.hive.ql.log.PerfLogger;
import org.apache.hadoop.hive.ql.metadata.Hive;
import org.apache.hadoop.hive.ql.metadata.HiveException;
import org.apache.hadoop.hive.ql.metadata.Partition;
import org.apache.hadoop.hive.ql.metadata.Table;
import org.apache.hadoop.hive.ql.plan.BaseWork;
import org.apache.tez.common.counters.TezCounter;

/** What Hive knows of a statement that has just run. */
public final class Outcome {
    private static final String DAG = "org.apache.tez.common.counters.DAGCounter";
    private static final int MOST_PARTITIONS = 2000;

    private Outcome() {
    }

    /** The seconds since Hive began to compile the statement. */
    public static double seconds(HookContext context) {
        return (System.currentTimeMillis() - context.getQueryPlan().getQueryStartTime()) / 1e3;
    }

    /** The statement's tasks and stages. A stage's `start` counts from {@code launched}. */
    public static ObjectNode measure(HookContext context, long launched) throws IllegalAccessException {
        ObjectNode json = Json.MAPPER.createObjectNode();
        String hive = context.getConf().get("hive.counters.group.name");
        addUp(json, "tasks", context, DAG, "NUM_SUCCEEDED_TASKS", 1);
        addUp(json, "task_seconds", context, DAG, "WALL_CLOCK_MILLIS", 1000);
        addUp(json, "input_rows", context, hive, "RECORDS_IN_", 1);
        ArrayNode stages = json.putArray("stages");
        Set<String> timed = new HashSet<>(); // a plan may have two jobs that merge files, under one name
        for (TezTask job : jobs(context)) {
            for (BaseWork work : job.getWork().getAllWork()) {
                String timer = PerfLogger.TEZ_RUN_VERTEX + work.getName();
                PerfLogger timers = context.getPerfLogger().startTimeHasMethod(timer)
                    ? context.getPerfLogger() : ownTimers(job, context.getPerfLogger());
                long start = timers.getStartTime(timer);
                long end = timers.getEndTime(timer);
                if (start >= launched && end >= start && timed.add(timer)) {
                    stages.addObject().put("name", work.getName()).put("start", (start - launched) / 1e3)
                        .put("seconds", (end - start) / 1e3);
                }
            }
        }
        return json;
    }

    /**
     * Hive 4 times a job's stages with the timers that were in use while it was compiled. In a build that
     * keeps those elsewhere, a run is remembered without its stages.
     */
    private static PerfLogger ownTimers(TezTask job, PerfLogger otherwise) throws IllegalAccessException {
        Field field = FieldUtils.getField(job.getClass(), "perfLogger", true);
        return field == null ? otherwise : (PerfLogger) field.get(job);
    }

    private static List<TezTask> jobs(HookContext context) {
        return Utilities.getTezTasks(context.getQueryPlan().getRootTasks());
    }

    private static void addUp(ObjectNode json, String field, HookContext context, String group, String prefix,
                              long unit) {
        long sum = 0;
        for (TezTask job : jobs(context)) {
            if (job.getTezCounters() != null) {
                for (TezCounter counter : job.getTezCounters().getGroup(group)) {
                    sum += counter.getName().startsWith(prefix) ? counter.getValue() : 0;
                }
            }
        }
        if (sum > 0 && unit == 1) {
            json.put(field, sum);
        } else if (sum > 0) {
            json.put(field, (double) sum / unit);
        }
    }

    /** Adds the statistics of each partition that it wrote in a table. This asks the metastore. */
    public static void listWritten(ArrayNode json, HookContext context, String name) {
        Map<List<String>, WriteEntity> written = new HashMap<>();
        List<String> names = new ArrayList<>();
        for (WriteEntity output : context.getOutputs()) {
            if (output.getPartition() != null && output.getTable().getFullyQualifiedName().equals(name)) {
                written.put(output.getPartition().getValues(), output);
                names.add(output.getPartition().getName());
            }
        }
        if (names.isEmpty() || names.size() > MOST_PARTITIONS) {
            return;
        }
        Table table = written.values().iterator().next().getTable();
        try {
            for (Partition now : Hive.get(context.getConf()).getPartitionsByNames(table, names)) {
                WriteEntity output = written.get(now.getValues());
                if (output != null) {
                    json.addObject().putPOJO("values", now.getValues())
                        .put("replaced", output.getWriteType() == WriteEntity.WriteType.INSERT_OVERWRITE)
                        .put("rows_before", count(output.getPartition().getParameters(),
                        StatsSetupConst.ROW_COUNT))
                        .put("rows", count(now.getParameters(), StatsSetupConst.ROW_COUNT))
                        .put("bytes", count(now.getParameters(), StatsSetupConst.TOTAL_SIZE))
                        .put("files", count(now.getParameters(), StatsSetupConst.NUM_FILES));
                }
            }
        } catch (HiveException | RuntimeException e) { // the run is kept without its keys
            Trouble.trace(e);
        }
    }

    private static long count(Map<String, String> statistics, String name) {
        return statistics == null ? 0 : Math.max(NumberUtils.toLong(statistics.get(name)), 0);
    }
}
