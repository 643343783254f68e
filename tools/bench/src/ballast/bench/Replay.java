package ballast.bench;

import ballast.sandbox.TaskRecord;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;

/**
 * Simulates a cluster: each task takes as long as it did, on the first free slot, once its inputs
 * have ended. Seconds throughout.
 *
 * @param perTask what a slot loses between two tasks
 * @param perJob  what a job takes besides its tasks
 */
public record Replay(double perTask, double perJob) {
    /** {@code tasks} has each vertex after its inputs. An input that is not there has ended already. */
    public double seconds(List<TaskRecord> tasks, int jobs, int slots) {
        PriorityQueue<Double> free = new PriorityQueue<>(Collections.nCopies(slots, 0.0));
        Map<String, Double> ends = new HashMap<>(Map.of("", 0.0));
        for (TaskRecord task : tasks) {
            double ready = task.inputs().stream().mapToDouble(input -> ends.getOrDefault(input, 0.0)).max()
                .orElse(0);
            double end = Math.max(free.remove(), ready) + perTask + task.millis() / 1e3;
            free.add(end);
            ends.merge(task.vertex(), end, Math::max);
        }
        return Collections.max(ends.values()) + jobs * perJob;
    }
}
