package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.TaskRecord;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * One run of one plan.
 *
 * @param cpu seconds of the whole sandbox, or of the tasks on another server; 0 if Tez counts none
 */
record Lap(Run run, Instant start, double cpu, long files, long bytes) {
    static final int[] SLOTS = {8, Plan.CLUSTER, 256};

    /** Spark has none. */
    boolean hasLog() {
        return !run.log().isEmpty();
    }

    Clock clock() {
        return new Clock(run.log());
    }

    /** By the names that the JSON has. {@code replay} is null where nothing is simulated. */
    Map<String, Double> measures(Replay replay) {
        Clock clock = clock();
        double statement = run.millis() / 1e3;
        Map<String, Double> all = new LinkedHashMap<>();
        all.put("statement", statement);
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
        if (replay == null) {
            return all;
        }
        for (int slots : new int[] {1, 2, 8, Plan.CLUSTER, 256}) {
            double job = replay.seconds(run.tasks(), clock.jobs(), slots);
            all.put(simulated("write", slots), replay.seconds(writers, 0, slots));
            all.put(simulated("job", slots), job);
            all.put(simulated("statement", slots), statement - clock.job() + job);
        }
        return all;
    }

    static String simulated(String measure, int slots) {
        return "simulated_" + measure + "_" + slots;
    }
}
