package ballast.bench;

import ballast.sandbox.Run;
import java.util.ArrayList;
import java.util.List;

/** Gathers figures, and prints them as a Markdown table. */
final class Sheet {
    private static final String MISSED = "MISSED";

    /** {@code verdict} is empty for a figure that has no limit. */
    record Row(String what, String measured, String verdict) {
    }

    private final List<Row> rows = new ArrayList<>();

    void check(String what, boolean met, String format, Object... values) {
        add(new Row(what, String.format(format, values), met ? "met" : MISSED));
    }

    void note(String what, String format, Object... values) {
        add(new Row(what, String.format(format, values), ""));
    }

    private void add(Row row) {
        rows.add(row);
        Bench.say("%s: %s", row.what, row.measured);
    }

    List<Row> rows() {
        return rows;
    }

    void print() {
        System.out.println("| what | measured | |\n| --- | --- | --- |");
        rows.forEach(row -> System.out.printf("| %s | %s | %s |%n", row.what, row.measured, row.verdict));
    }

    /** From the engine's counters and the table's own contents, not from what Ballast says. */
    void checkBalance(String what, Run run, String table, Contents written, int buckets, double most) {
        int reducers = run.writers(table).length;
        double ratio = run.busiest(table) / written.bound(reducers, buckets > 0);
        boolean fewFiles = written.files() <= (buckets > 0 ? written.partitions() * buckets
            : written.partitions() + reducers);
        check(what + ", " + reducers + " reducers", ratio <= most && fewFiles
                && run.decision().get("outcome").asText().equals("applied"),
            "%.3fx the bound; %d files in %d partitions; %s; %.1f s", ratio, written.files(),
            written.partitions(), run.decision().get("evidence").asText(), run.millis() / 1e3);
    }

    boolean missed() {
        return rows.stream().anyMatch(row -> row.verdict.equals(MISSED));
    }
}
