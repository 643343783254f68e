package ballast.sandbox;

import com.fasterxml.jackson.databind.JsonNode;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/**
 * What one statement did.
 *
 * @param failure  Hive's error, or null
 * @param affected what JDBC and Beeline give as its "rows affected", or -1
 * @param records  its lines of the decision log
 * @param log      what Beeline shows while it runs
 */
public record Run(SQLException failure, long millis, int affected, List<TaskRecord> tasks,
                  List<JsonNode> records, List<String> log) {
    /** Ballast's plain lines. */
    public List<String> lines() {
        return log.stream().filter(line -> line.contains(": Ballast: "))
            .map(line -> line.substring(line.indexOf("Ballast: "))).toList();
    }

    public List<JsonNode> decisions() {
        return records.stream().filter(line -> line.has("outcome")).toList();
    }

    /** The statement's only decision. */
    public JsonNode decision() {
        if (decisions().size() != 1) {
            throw new AssertionError("expected one decision, not " + decisions());
        }
        return decisions().get(0);
    }

    /** The rows that each writer of the table read, by the engine's counters. */
    public long[] writers(String table) {
        return tasks.stream().filter(task -> task.table().equals("default." + table))
            .mapToLong(TaskRecord::rows).toArray();
    }

    public long busiest(String table) {
        return Arrays.stream(writers(table)).max().orElseThrow();
    }
}
