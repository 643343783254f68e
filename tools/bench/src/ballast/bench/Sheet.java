package ballast.bench;

import java.util.ArrayList;
import java.util.List;

/** Gathers figures, and prints them as a Markdown table. */
final class Sheet {
    private static final String MISSED = "MISSED";

    /** One figure. {@code verdict} is empty if it has no limit. */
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
}
