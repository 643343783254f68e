package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.TaskRecord;
import com.fasterxml.jackson.databind.JsonNode;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of one plan.
 *
 * @param cpu CPU seconds of the whole sandbox, or of Spark. With --url or --yarn they are the tasks', and 0
 *            if Tez counts none
 */
record Lap(Run run, double cpu, long files, long bytes) {
    /** Whether the run has HiveServer2's log. A run of Spark has none. */
    boolean hasLog() {
        return !run.log().isEmpty();
    }

    Clock clock() {
        return new Clock(run.log());
    }

    /** The run's measures, by their names in bench.json. Times are in seconds. */
    Map<String, Double> measures() {
        Clock clock = clock();
        Map<String, Double> all = new LinkedHashMap<>();
        all.put("statement", run.millis() / 1e3);
        if (hasLog()) {
            all.put("hook", clock.hook());
            all.put("job", clock.job());
            all.put("loading", clock.loading());
        }
        if (cpu > 0) {
            all.put("cpu", cpu);
        }
        all.put("files", (double) files);
        all.put("bytes", (double) bytes);
        run.decisions().stream().filter(decision -> decision.has("predicted_gain"))
            .forEach(decision -> all.put("predicted_gain", decision.get("predicted_gain").asDouble()));
        run.decisions().stream().map(decision -> decision.at("/candidates/0/seconds"))
            .filter(JsonNode::isNumber).forEach(seconds -> all.put("predicted", seconds.asDouble()));
        List<TaskRecord> writers = run.tasks().stream().filter(task -> !task.table().isEmpty()).toList();
        if (writers.isEmpty()) {
            return all;
        }
        all.put("writers", (double) writers.size());
        all.put("slowest_writer", writers.stream().mapToLong(TaskRecord::millis).max().orElseThrow() / 1e3);
        return all;
    }
}
