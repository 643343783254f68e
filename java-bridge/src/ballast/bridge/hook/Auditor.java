package ballast.bridge.hook;

import ballast.bridge.base.Json;
import ballast.bridge.base.KernelFaults;
import ballast.bridge.base.Trouble;
import ballast.bridge.dialect.Dialect;
import ballast.bridge.host.Decider;
import ballast.bridge.host.Host;
import ballast.bridge.read.Outcome;
import ballast.bridge.read.Traces;
import ballast.task.TallyOperator;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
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

/** The hooks that follow a statement: they log what happened, and have the library remember it. */
final class Auditor {
    /** A timer that Hive 3 does not have. */
    private static final String LOADING = "LoadDynamicPartitions";

    private Auditor() {
    }

    static void afterRunning(HookContext context, Statement statement) throws IOException {
        double ended = Outcome.seconds(context);
        ArrayNode records = Json.MAPPER.createArrayNode();
        for (JsonNode insert : statement.audits) {
            ObjectNode record = records.addObject()
                .put("query_id", context.getConf().get("hive.query.id"))
                .put("table", insert.get("table").asText()).put("cause", insert.get("cause").asText());
            if (insert.has("writers_cause")) {
                record.set("writers_cause", insert.get("writers_cause"));
            }
            record.set("predicted", insert.get("predicted"));
            ObjectNode actual = record.putObject("actual");
            if (records.size() == 1) {
                actual.put("seconds", ended);
            }
            if (insert.has("counter")) {
                measure(actual, insert, context);
            }
            if (insert.has("tallies")) {
                addTallies(actual, new Path(statement.scratch, insert.get("tallies").asText()),
                    insert.path("laned").asBoolean(), context.getConf());
            }
        }
        JsonNode reply = remember(context, statement, records, ended);
        (reply.has("records") ? reply.get("records") : records).forEach(one -> Log.record((ObjectNode) one));
        if (statement.faults != null && KernelFaults.notice(statement.faults, context.getConf())) {
            Log.line(KernelFaults.LINE);
        }
    }

    /** A statement that its user cancelled says nothing against its plan. */
    static void afterFailing(HookContext context, Statement statement) {
        if (!Dialect.isCancelled()) {
            remember(context, statement, null, 0);
        }
        statement.run = MissingNode.getInstance();
    }

    /**
     * Has the library add the run to its history, and returns its reply, if there is one. {@code records} is
     * null after a failure. {@code ended} is the statement's time when this hook was called.
     */
    private static JsonNode remember(HookContext context, Statement statement, ArrayNode records,
                                     double ended) {
        if (statement.run.isMissingNode()) {
            return statement.run;
        }
        try {
            Settings settings = new Settings(context.getConf());
            ObjectNode request = settings.newRequest("post-execution");
            request.set("run", statement.run);
            if (records != null) {
                request.set("records", records);
                request.set("measured", Outcome.measure(context, statement.launched));
            } else {
                request.set("traces", Traces.describe(context));
            }
            JsonNode reply = Decider.ask(new Host(context.getConf(), null, true), settings.timeoutMillis,
                () -> {
                for (int i = 0; records != null && i < records.size(); i++) {
                    ArrayNode partitions = request.withArray("written").addArray();
                    if (statement.run.path("inserts").path(i).has("keys")) {
                        Outcome.listWritten(partitions, context, records.get(i).get("table").asText());
                    }
                }
                if (records != null) { // the user has waited for that listing too
                    double seconds = Outcome.seconds(context);
                    ((ObjectNode) request.get("measured")).put("seconds", seconds)
                        .put("hook_seconds", Math.round(statement.hookNanos / 1e6 + (seconds - ended) * 1e3)
                            / 1e3);
                }
                return request;
            });
            reply.path("lines").forEach(line -> Log.line(line.asText()));
            reply.path("counters").fields()
                .forEachRemaining(counter -> Meter.add(counter.getKey(), counter.getValue().asLong()));
            return reply;
        } catch (Exception | LinkageError e) {
            Trouble.trace(e);
            return MissingNode.getInstance();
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
        // An UPDATE or a MERGE lists a partition once for each kind of write.
        actual.put("partitions", context.getOutputs().stream().filter(output -> output.getPartition()
            != null && output.getTable().getFullyQualifiedName().equals(table))
            .map(output -> output.getPartition().getValues()).distinct().count());
        // Hive times only the last load of a statement.
        if (context.getPerfLogger().endTimeHasMethod(LOADING)) {
            actual.put("load_millis", context.getPerfLogger().getDuration(LOADING));
        }
    }

    /**
     * Adds the counts that writers left in the names of files. A task that ran twice counts once, since both
     * attempts' names begin alike.
     */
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
