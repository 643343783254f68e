package ballast.hive;

import ballast.host.Host;
import ballast.plan.Insert;
import ballast.version.Vars;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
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

    /** What is kept of an insert while it runs. */
    static final class Expected {
        private final String table;
        private final String counter;
        private final JsonNode predicted;
        private final Path tallies;

        /** {@code tallies} is null if the writers leave none. */
        Expected(Insert insert, JsonNode predicted, Path tallies) {
            table = insert.table().getFullyQualifiedName();
            counter = "RECORDS_OUT_" + insert.desc().getDestTableId() + "_" + table;
            this.predicted = predicted;
            this.tallies = tallies;
        }
    }

    private Auditor() {
    }

    static void afterRunning(HookContext context) throws IOException {
        Statement statement = Statement.find(context.getConf());
        if (statement == null) {
            return;
        }
        Statement.end(context.getConf());
        for (Expected insert : statement.expected) {
            ObjectNode record = Host.JSON.createObjectNode()
                .put("query_id", context.getConf().getVar(Vars.QUERY_ID))
                .put("table", insert.table).set("predicted", insert.predicted);
            ObjectNode actual = record.putObject("actual");
            measure(actual, insert, context);
            if (insert.tallies != null) {
                addTallies(actual, insert.tallies, context.getConf());
            }
            Log.record(record);
        }
    }

    private static void measure(ObjectNode actual, Expected insert, HookContext context) {
        String group = context.getConf().getVar(Vars.COUNTER_GROUP);
        for (TezTask task : Utilities.getTezTasks(context.getQueryPlan().getRootTasks())) {
            TezCounter rows = task.getTezCounters() == null ? null
                : task.getTezCounters().getGroup(group).findCounter(insert.counter, false);
            if (rows != null) {
                actual.put("rows", rows.getValue());
            }
        }
        actual.put("partitions", context.getOutputs().stream().filter(output -> output.getPartition()
            != null && output.getTable().getFullyQualifiedName().equals(insert.table)).count());
        // Hive times only the last load of a statement.
        if (context.getPerfLogger().endTimeHasMethod(LOADING)) {
            actual.put("load_millis", context.getPerfLogger().getDuration(LOADING));
        }
    }

    /** Two attempts of one task leave the same name. */
    private static void addTallies(ObjectNode actual, Path folder, HiveConf conf) throws IOException {
        FileSystem files = folder.getFileSystem(conf);
        Map<String, String[]> tasks = new TreeMap<>();
        for (FileStatus tally : files.exists(folder) ? files.listStatus(folder) : new FileStatus[0]) {
            String[] fields = tally.getPath().getName().split("_");
            tasks.put(fields[0], fields);
        }
        List<Long> rows = tasks.values().stream().map(fields -> Long.valueOf(fields[1]))
            .sorted(Collections.reverseOrder()).collect(Collectors.toList());
        ArrayNode list = actual.put("reducers", rows.size())
            .put("busiest_rows", rows.isEmpty() ? 0 : rows.get(0))
            .put("files", tasks.values().stream().mapToLong(fields -> Long.parseLong(fields[2])).sum())
            .putArray("rows_per_reducer");
        rows.forEach(list::add);
    }
}
