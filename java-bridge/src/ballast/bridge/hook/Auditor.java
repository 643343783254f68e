package ballast.bridge.hook;

import ballast.bridge.base.Json;
import ballast.task.TallyOperator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.ql.exec.Utilities;
import org.apache.hadoop.hive.ql.exec.tez.TezTask;
import org.apache.hadoop.hive.ql.hooks.HookContext;
import org.apache.tez.common.counters.TezCounter;

/** The post-execution hook: logs what happened beside what was predicted. */
final class Auditor {
    /** A timer that Hive 3 does not have. */
    private static final String LOADING = "LoadDynamicPartitions";

    private Auditor() {
    }

    static void afterRunning(HookContext context, Statement statement) throws IOException {
        for (JsonNode insert : statement.audits) {
            ObjectNode record = Json.MAPPER.createObjectNode()
                .put("query_id", context.getConf().get("hive.query.id"))
                .put("table", insert.get("table").asText());
            record.set("predicted", insert.get("predicted"));
            ObjectNode actual = record.putObject("actual");
            measure(actual, insert, context);
            if (insert.has("tallies")) {
                addTallies(actual, new Path(statement.scratch, insert.get("tallies").asText()),
                    insert.path("laned").asBoolean(), context.getConf());
            }
            if (insert.path("merged").asBoolean()) { // the writers counted the files before the merge
                actual.remove("files");
            }
            Log.record(record);
        }
    }

    private static void measure(ObjectNode actual, JsonNode insert, HookContext context) {
        String table = insert.get("table").asText();
        String group = context.getConf().get("hive.counters.group.name");
        for (TezTask task : Utilities.getTezTasks(context.getQueryPlan().getRootTasks())) {
            TezCounter rows = task.getTezCounters() == null ? null
                : task.getTezCounters().getGroup(group).findCounter(insert.get("counter").asText(), false);
            if (rows != null) {
                actual.put("rows", rows.getValue());
            }
        }
        actual.put("partitions", context.getOutputs().stream().filter(output -> output.getPartition()
            != null && output.getTable().getFullyQualifiedName().equals(table)).count());
        // Hive times only the last load of a statement.
        if (context.getPerfLogger().endTimeHasMethod(LOADING)) {
            actual.put("load_millis", context.getPerfLogger().getDuration(LOADING));
        }
    }

    /** Two attempts of one task leave the same name. */
    private static void addTallies(ObjectNode actual, Path folder, boolean laned, HiveConf conf)
        throws IOException {
        FileSystem files = folder.getFileSystem(conf);
        Map<String, String[]> tasks = new TreeMap<>();
        for (FileStatus tally : files.exists(folder) ? files.listStatus(folder) : new FileStatus[0]) {
            String[] fields = tally.getPath().getName().split("_");
            tasks.put(fields[0], fields);
        }
        Map<Boolean, List<Long>> byLane = tasks.values().stream().collect(Collectors.partitioningBy(
            fields -> fields[0].startsWith(TallyOperator.LANE),
            Collectors.mapping(fields -> Long.valueOf(fields[1]), Collectors.toCollection(ArrayList::new))));
        List<Long> rows = byLane.get(false);
        rows.sort(Collections.reverseOrder());
        if (laned) {
            actual.put("lane_rows", byLane.get(true).stream().mapToLong(Long::longValue).sum());
        }
        ArrayNode list = actual.put("reducers", rows.size())
            .put("busiest_rows", rows.isEmpty() ? 0 : rows.get(0))
            .put("files", tasks.values().stream().mapToLong(fields -> Long.parseLong(fields[2])).sum())
            .putArray("rows_per_reducer");
        rows.forEach(list::add);
    }
}
