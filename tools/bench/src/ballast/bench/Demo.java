package ballast.bench;

import ballast.sandbox.Run;
import ballast.sandbox.Sandbox;
import ballast.sandbox.Session;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

/** {@code ./dev demo}: skewed inserts on real Hive, with Ballast off and on. */
public final class Demo {
    private static final int REDUCERS = 16;
    private static final int BAR = 28;
    private static final String SMALL = "ballast.min.bytes=0 and ballast.file.cost.bytes=8KB";

    private Demo() {
    }

    public static void main(String[] args) throws Exception {
        System.exit(run(Arguments.parse(args, 600_000).rows()) ? 0 : 1);
    }

    /** Whether Ballast routed every insert, and each table equals stock Hive's. */
    static boolean run(int rows) throws Exception {
        System.err.println("dev: starting Hive " + Sandbox.HIVE_VERSION);
        boolean good = true;
        try (Sandbox sandbox = new Sandbox(Map.of()).start(); Session hive = sandbox.connect()) {
            System.out.printf("Each insert writes %,d rows on %d reducers. The sandbox runs two at a time, "
                + "so the bars%n"
                + "show what a cluster would wait for. They are Tez's own counters.%n", rows, REDUCERS);
            System.out.println("These tables are small, so Ballast runs with " + SMALL + ".");
            hive.sql("set mapreduce.job.reduces=" + REDUCERS
                + "; set " + SMALL.replace(" and", "; set") + "; set ballast.split=off");
            for (Workload workload : List.of(Workload.HOT, Workload.BUCKETS)) {
                good &= show(hive, workload, rows);
            }
        }
        return good;
    }

    private static boolean show(Session hive, Workload workload, int rows) throws Exception {
        String source = workload + "_source";
        String stock = workload + "_stock";
        String table = workload.toString();
        boolean bucketed = workload.buckets() > 0;
        workload.createSource(hive, source, rows, false);
        workload.createTarget(hive, stock, source);
        workload.createTarget(hive, table, source);
        hive.sql("set ballast.mode=off");
        System.out.printf("%n== %s: %s%n", workload, workload.query(source));
        long[] off = hive.with(Plan.OFF,
            () -> hive.run("insert overwrite table " + stock + " " + workload.query(source))).writers(stock);
        Contents expected = Contents.of(hive, stock, bucketed);

        boolean good = true;
        for (String occasion : List.of("A first load, with no statistics", "A reload")) {
            hive.sql("set ballast.mode=apply");
            Run on = hive.run("insert overwrite table " + table + " " + workload.query(source));
            hive.sql("set ballast.mode=off; analyze table " + source + " compute statistics");
            System.out.printf("%n%s. Outcome: %s. Evidence: %s.%n", occasion,
                on.decision().get("outcome").asText(), on.decision().get("evidence").asText());
            on.lines().forEach(System.out::println);
            draw(off, on.writers(table));
            Contents written = Contents.of(hive, table, bucketed);
            boolean same = written.cells().equals(expected.cells());
            System.out.printf("%s: %,d rows, checksums of %,d %s. Files: %,d off, %,d on.%n",
                same ? "The tables are equal" : "THE TABLES DIFFER", written.rows(), written.cells().size(),
                bucketed ? "bucket files" : "partitions", expected.files(), written.files());
            good &= same && on.decision().get("outcome").asText().equals("applied");
        }
        return good;
    }

    private static void draw(long[] off, long[] on) {
        long most = Math.max(Arrays.stream(off).max().orElse(1), Arrays.stream(on).max().orElse(1));
        System.out.printf("%nreducer  %-" + (BAR + 11) + "s  %s%n", "Ballast off", "Ballast on");
        for (int i = 0; i < Math.max(off.length, on.length); i++) {
            System.out.printf("%7d  %s  %s%n", i, bar(off, i, most), bar(on, i, most).stripTrailing());
        }
    }

    private static String bar(long[] rows, int reducer, long most) {
        if (reducer >= rows.length) {
            return " ".repeat(BAR + 11);
        }
        int eighths = (int) Math.ceil(8.0 * BAR * rows[reducer] / most);
        return String.format("%,10d %-" + BAR + "s", rows[reducer],
            "█".repeat(eighths / 8) + (eighths % 8 == 0 ? "" : "▏▎▍▌▋▊▉".charAt(eighths % 8 - 1)));
    }
}
