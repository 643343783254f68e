package ballast.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.tez.common.counters.TaskCounter;
import org.apache.tez.common.counters.TezCounter;
import org.apache.tez.common.counters.TezCounters;
import org.apache.tez.dag.api.oldrecords.TaskAttemptState;
import org.apache.tez.dag.api.records.DAGProtos.DAGPlan;
import org.apache.tez.dag.api.records.DAGProtos.EdgePlan;
import org.apache.tez.dag.api.records.DAGProtos.VertexPlan;
import org.apache.tez.dag.app.AppContext;
import org.apache.tez.dag.history.DAGHistoryEvent;
import org.apache.tez.dag.history.events.DAGSubmittedEvent;
import org.apache.tez.dag.history.events.TaskAttemptFinishedEvent;
import org.apache.tez.dag.history.events.VertexFinishedEvent;
import org.apache.tez.dag.history.recovery.RecoveryService;
import org.apache.tez.dag.records.TezTaskID;
import org.apache.tez.dag.records.TezVertexID;

/**
 * Writes tasks.tsv from Tez's history events, so that no figure rests on Ballast's own word. It
 * listens as the recovery service: local mode fixes the history service, whose file lags behind.
 */
public final class TaskRecorder extends RecoveryService {
    private static final Pattern WRITTEN = Pattern.compile("RECORDS_OUT_\\d+_(.+\\..+)");

    private final Map<TezVertexID, Map<Integer, TaskAttemptFinishedEvent>> attempts =
        new HashMap<>();
    private final Map<String, Long> lastFinish = new HashMap<>();
    private final Map<String, List<String>> vertices = new HashMap<>();
    private DAGPlan plan;

    public TaskRecorder(AppContext context) {
        super(context);
    }

    @Override
    public synchronized void handle(DAGHistoryEvent event) {
        Object what = event.getHistoryEvent();
        if (what instanceof DAGSubmittedEvent) {
            plan = ((DAGSubmittedEvent) what).getDAGPlan();
            attempts.clear();
            lastFinish.clear();
            writeEdges();
        } else if (what instanceof TaskAttemptFinishedEvent
            && ((TaskAttemptFinishedEvent) what).getState() == TaskAttemptState.SUCCEEDED) {
            TezTaskID task = ((TaskAttemptFinishedEvent) what).getTaskAttemptID().getTaskID();
            attempts.computeIfAbsent(task.getVertexID(), id -> new TreeMap<>())
                .put(task.getId(), (TaskAttemptFinishedEvent) what);
        } else if (what instanceof VertexFinishedEvent) {
            VertexFinishedEvent vertex = (VertexFinishedEvent) what;
            write(vertex.getVertexName(),
                attempts.getOrDefault(vertex.getVertexID(), Collections.emptyMap()));
        }
    }

    private String queryId() {
        return plan.getCallerContext().getCallerId().replaceFirst("_User:.*", "");
    }

    /** Each vertex's inputs, as properties. A later job of one statement waits for all of the earlier. */
    private void writeEdges() {
        List<String> earlier = vertices.computeIfAbsent(queryId(), id -> new ArrayList<>());
        List<String> lines = new ArrayList<>();
        for (VertexPlan vertex : plan.getVertexList()) {
            List<String> inputs = new ArrayList<>(earlier);
            inputs.addAll(inputs(vertex.getName()));
            lines.add(vertex.getName().replace(" ", "\\ ") + "=" + String.join(",", inputs));
        }
        plan.getVertexList().forEach(vertex -> earlier.add(vertex.getName()));
        append("." + queryId(), lines);
    }

    private List<String> inputs(String vertex) {
        return plan.getEdgeList().stream().filter(edge -> edge.getOutputVertexName().equals(vertex))
            .map(EdgePlan::getInputVertexName).collect(Collectors.toList());
    }

    private void append(String suffix, List<String> lines) {
        try {
            Files.write(Paths.get(getConfig().get("tez.am.sandbox.tasks") + suffix), lines,
                StandardOpenOption.CREATE, StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void write(String vertex, Map<Integer, TaskAttemptFinishedEvent> tasks) {
        tasks.values().forEach(task -> lastFinish.merge(vertex, task.getFinishTime(), Math::max));
        long inputsReady = inputs(vertex).stream().mapToLong(input -> lastFinish.getOrDefault(input, 0L))
            .max().orElse(0);
        TreeSet<String> tables = new TreeSet<>();
        for (TaskAttemptFinishedEvent attempt : tasks.values()) {
            for (TezCounter counter : attempt.getCounters().getGroup("HIVE")) {
                Matcher written = WRITTEN.matcher(counter.getName());
                if (written.matches()) {
                    tables.add(written.group(1));
                }
            }
        }
        List<String> lines = new ArrayList<>();
        tasks.forEach((task, attempt) -> lines.add(String.join("\t", queryId(), vertex, "" + task,
            String.join(",", tables), "" + rowsRead(vertex, attempt.getCounters()),
            "" + Math.max(0, attempt.getFinishTime() - Math.max(attempt.getStartTime(), inputsReady)))));
        append("", lines);
    }

    private static long rowsRead(String vertex, TezCounters counters) {
        if (vertex.startsWith("Map")) {
            return counters.findCounter("HIVE", "RECORDS_IN_" + vertex.replace(' ', '_'))
                .getValue();
        }
        long rows = counters.findCounter(TaskCounter.REDUCE_INPUT_RECORDS).getValue()
            + counters.findCounter(TaskCounter.INPUT_RECORDS_PROCESSED).getValue();
        // Tez counts a block of rows as one record. Hive counts the rows that the reducer then writes.
        for (TezCounter counter : counters.getGroup("HIVE")) {
            rows = WRITTEN.matcher(counter.getName()).matches() ? Math.max(rows, counter.getValue()) : rows;
        }
        return rows;
    }
}
